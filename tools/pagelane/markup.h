// Users' text in HTML and SVG.
#ifndef PAGELANE_TOOLS_PAGELANE_MARKUP_H
#define PAGELANE_TOOLS_PAGELANE_MARKUP_H

#include <stdio.h>

// Writes text so that it stays text, in an element or in a quoted attribute. What XML forbids
// (control characters, and bytes that are not UTF-8) becomes U+FFFD.
void markup_text(FILE *out, const char *text);

#endif
