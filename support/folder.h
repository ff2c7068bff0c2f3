#ifndef PAGELANE_SUPPORT_FOLDER_H
#define PAGELANE_SUPPORT_FOLDER_H

// Removes the folder and all in it, as far as it can. Links are not followed.
void folder_remove(const char *path);

#endif
