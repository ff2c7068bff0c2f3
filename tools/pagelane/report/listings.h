// The text of the reports' source files, shown only if it is what was compiled.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_LISTINGS_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_LISTINGS_H

#include "support/source.h"
#include "tools/pagelane/report/comparison.h"

// One version of one file, which several reports may share.
typedef struct Listing {
  int number;
  const char *file;
  const char *note; // why there are no lines, or NULL
  SourceLines lines;
} Listing;
typedef VEC(Listing *) Listings;

// Gives each Source its listing. Files are also looked for under `folder`, unless that is NULL.
Listings listings_find(Comparison *all, const char *folder);

#endif
