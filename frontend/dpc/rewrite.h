// The token-level rewrite that turns DPC into C that libclang can give types and names.
#ifndef PAGELANE_FRONTEND_DPC_REWRITE_H
#define PAGELANE_FRONTEND_DPC_REWRITE_H

#include "frontend/edits.h"
#include "support/map.h"

// `domain tag` becomes `struct __dpc_tag_tag`, and `tag::name` becomes `__dpc_tag_tag__name`.
#define TAG_PREFIX "__dpc_tag_"

// What a token of the rewritten text stands for.
typedef enum Mark {
  MARK_NONE,
  MARK_BLOCK,       // the brace before a block's stand-ins
  MARK_BODY,        // the same for a member function
  MARK_STAND_IN,    // the declared name of `this`, `ID` or a member
  MARK_OPEN_EXTENT, // the 1 put between empty brackets
  MARK_MINIMUM,     // a + or +=
  MARK_MAXIMUM,
  MARK_POLY_CAST,   // an __extension__
  MARK_HIDDEN,      // for libclang only
  MARK_INDEPENDENT, // the `if (0); else` that stands for the pragma
  MARK_SCAN,        // a unary +
  MARK_REDUCTION,   // a unary +; the mark is this plus an index into `reduction_operators`
} Mark;

extern const char *const reduction_operators[];

// Words of DPC that give way to a declaration of the user's.
typedef enum Word { WORD_ID, WORD_MONO, WORD_POLY, WORD_COUNT } Word;

typedef struct Rewrite {
  Translation *translation;
  const Tokens *tokens;
  Edits edits;
  Map type_names;
  int parallel_first, parallel_last; // the latest block's statement or member function
  int own_depth[WORD_COUNT]; // the user's own is visible from this depth of braces in; or -1
} Rewrite;

// Gives false after an error.
bool rewrite_dpc(Translation *translation);

// Each rewrites what starts at `index`, if anything, and gives the last token that it took or -1.
int rewrite_operator(Rewrite *rewrite, int index);
int rewrite_qualifier(Rewrite *rewrite, int index);

void rewrite_generic_selections(Edits *edits);

void rewrite_marked(Rewrite *rewrite, int first, int last, const char *text, int mark);
bool rewrite_in_parallel_code(const Rewrite *rewrite, int index);
bool rewrite_is_domain_keyword(const Rewrite *rewrite, int index);

#endif
