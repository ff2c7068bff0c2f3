#include "tools/tuple/front/data.h"

#include <string.h>

_Static_assert(FIXNUM_BITS == ECL_FIXNUM_BITS - 2 && CHARACTER_LIMIT == ECL_CHAR_CODE_LIMIT,
               "the PEs must have ECL's fixnums and characters");

typedef union Bits {
  int64_t word;
  float single;
  double wide;
} Bits;

static Datum datum_of_reference(cl_object object) {
  if (ECL_INSTANCEP(object) && cl_funcall(2, OURS("PE-OBJECT-P"), object) != ECL_NIL)
    return (Datum){(Tag)ecl_fixnum(cl_funcall(2, OURS("PE-OBJECT-TAG"), object)),
                   ecl_fixnum(cl_funcall(2, OURS("PE-OBJECT-WORD"), object))};
  return (Datum){ECL_SYMBOLP(object) ? TAG_SYMBOL : TAG_FRONT,
                 ecl_fixnum(cl_funcall(2, OURS("FRONT-NUMBER"), object))};
}

Datum datum_of(cl_object object) {
  Bits bits = {0};
  if (object == ECL_NIL || object == ECL_T)
    return (Datum){object == ECL_T ? TAG_T : TAG_NIL, 0};
  switch (ecl_t_of(object)) {
  case t_fixnum:
    return (Datum){TAG_FIXNUM, ecl_fixnum(object)};
  case t_character:
    return (Datum){TAG_CHARACTER, ECL_CHAR_CODE(object)};
  case t_singlefloat:
    bits.single = ecl_single_float(object);
    return (Datum){TAG_SINGLE, (uint32_t)bits.word};
  case t_doublefloat:
    bits.wide = ecl_double_float(object);
    return (Datum){TAG_DOUBLE, bits.word};
  default:
    return datum_of_reference(object);
  }
}

static cl_object handle_of(const char *kind, Datum datum) {
  return cl_funcall(4, OURS("HANDLE"), keyword_of(kind), ecl_make_fixnum(datum.tag),
                    ecl_make_fixnum(datum.word));
}

cl_object object_of(Datum datum) {
  Bits bits = {datum.word};
  switch (datum.tag) {
  case TAG_NIL:
    return ECL_NIL;
  case TAG_T:
    return ECL_T;
  case TAG_FIXNUM:
    return ecl_make_fixnum(datum.word);
  case TAG_SINGLE:
    return ecl_make_single_float(bits.single);
  case TAG_DOUBLE:
    return ecl_make_double_float(bits.wide);
  case TAG_CHARACTER:
    return ECL_CODE_CHAR(datum.word);
  case TAG_SYMBOL:
  case TAG_FRONT:
    return cl_funcall(2, OURS("FRONT-OBJECT"), ecl_make_fixnum(datum.word));
  case TAG_CONS:
    return handle_of("CONS", datum);
  case TAG_VECTOR:
    return handle_of("VECTOR", datum);
  default:
    return handle_of("FUNCTION", datum);
  }
}

cl_object keyword_of(const char *name) {
  char spelling[32] = "";
  for (size_t i = 0; name[i] && i < sizeof spelling - 1; i++)
    spelling[i] = (char)(name[i] == '_' ? '-' : name[i]);
  return cl_intern(2, ecl_make_simple_base_string(spelling, -1), cl_core.keyword_package);
}
