// Writes a copy of a file in which statements of ours stand for its directives.
#ifndef PAGELANE_FRONTEND_FORTRAN_COPY_H
#define PAGELANE_FRONTEND_FORTRAN_COPY_H

#include "frontend/fortran/fortran.h"

typedef struct Copy {
  FortranFile *file;
  Arena *arena;
  VEC(char) text;
} Copy;

// Writes what stands for a piece that is no line, in free form.
typedef void PieceWriter(Copy *copy, const Piece *piece, void *data);
const char *copy_write(FortranFile *file, PieceWriter *write_piece, void *data);

__attribute__((format(printf, 2, 3))) void copy_append(Copy *copy, const char *format, ...);
// A statement that counts as standing at `place`.
__attribute__((format(printf, 3, 4))) void copy_statement(Copy *copy, Place place,
                                                          const char *format, ...);
// The tokens from `first` to `last`, as they were spelt.
const char *copy_spelling(const Copy *copy, int first, int last);
const char *copy_operand(const Copy *copy, const Directive *directive, int index);

// Keywords are spelt as no macro of the user's would be.
#define OPEN_BLOCK "bLoCk"
#define CLOSE_BLOCK "eNdbLoCk"
#define OPEN_MARKERS OPEN_BLOCK "; uSe pagelane_markers"
#define CALL "cAlL "

#endif
