// Writes cells as RFC 4180 quotes them.
#include "tools/pagelane/csv.h"

#include <math.h>
#include <string.h>

static void start_cell(Csv *csv) {
  if (csv->in_row)
    fputc(',', csv->out);
  csv->in_row = true;
}

void csv_text(Csv *csv, const char *text) {
  start_cell(csv);
  const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
  fprintf(csv->out, "%s%s", quote, *text && strchr("=+-@\t\r", *text) ? "'" : "");
  for (; *text; text++) {
    if (*text == '"')
      fputc('"', csv->out);
    fputc(*text, csv->out);
  }
  fputs(quote, csv->out);
}

void csv_number(Csv *csv, double number) {
  start_cell(csv);
  if (isfinite(number))
    fprintf(csv->out, "%.15g", number);
}

void csv_end_row(Csv *csv) {
  fputc('\n', csv->out);
  csv->in_row = false;
}
