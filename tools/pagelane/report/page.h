// The HTML page. It has no scripts and refers to no other file.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_PAGE_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_PAGE_H

#include "tools/pagelane/report/listings.h"

#include <stdio.h>

void page_write(FILE *out, const Comparison *all, Listings listings);

#endif
