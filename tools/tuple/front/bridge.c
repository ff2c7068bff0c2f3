// The calls between Lisp and the PEs. Floating-point traps are on in Lisp, and off on the PEs.
#include "tools/tuple/front/data.h"

#include <fenv.h>

static int traps;
static struct sigaction lisp_interrupt;
static volatile sig_atomic_t are_pes_occupied;

static void set_traps(bool are_on) {
  if (are_on) {
    (void)feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
  } else {
    fedisableexcept(FE_ALL_EXCEPT);
  }
}

// Lisp's handler would leave in the middle of a change to the heap.
static void interrupt(int signal, siginfo_t *information, void *context) {
  if (are_pes_occupied)
    pes_are_interrupted = true;
  else
    lisp_interrupt.sa_sigaction(signal, information, context);
}

static cl_object list_of(const Datum *data, int count) {
  cl_object list = ECL_NIL;
  while (count--)
    list = ecl_cons(object_of(data[count]), list);
  return list;
}

static Datum serve(cl_object server, long pe, Datum subject, const Datum *arguments, int count) {
  return datum_of(
      cl_funcall(4, server, ecl_make_fixnum(pe), object_of(subject), list_of(arguments, count)));
}

static Datum call(Datum function, long pe, const Datum *arguments, int count) {
  return serve(OURS("SERVE-CALL"), pe, function, arguments, count);
}

static Datum value_of(Datum symbol, long pe) {
  return serve(OURS("SERVE-VALUE"), pe, symbol, NULL, 0);
}

static Datum function_of(Datum symbol, long pe) {
  return serve(OURS("SERVE-FUNCTION"), pe, symbol, NULL, 0);
}

static void fail(Failure failure, long pe, Datum culprit, long detail) {
#define AS_NAME(name) #name,
  static const char *const names[] = {EACH_FAILURE(AS_NAME)};
#undef AS_NAME
  cl_funcall(5, OURS("SERVE-FAILURE"), ecl_make_fixnum(pe), keyword_of(names[failure]),
             object_of(culprit), ecl_make_integer(detail));
}

static void list_held(bool is_urgent) {
  cl_object held = cl_funcall(2, OURS("HELD-HANDLES"), ecl_make_bool(is_urgent));
  for (; held != ECL_NIL; held = ecl_cdr(held))
    pes_hold(datum_of(ecl_car(held)));
}

static long object_count(void) { return ecl_fixnum(cl_funcall(1, OURS("FRONT-COUNT"))); }

static void keep_only(const uint8_t *marks) {
  for (long number = object_count(); number--;)
    if (!marks[number])
      cl_funcall(2, OURS("FORGET-FRONT-OBJECT"), ecl_make_fixnum(number));
}

#define GIVE(object)                                                                               \
  cl_object given = (object);                                                                      \
  ecl_process_env()->nvalues = 1;                                                                  \
  return given

static cl_object start(cl_object count, cl_object cells) {
  static const Front front = {set_traps,   call,      fail,         value_of,
                              function_of, list_held, object_count, keep_only};
  sigaction(SIGINT, NULL, &lisp_interrupt);
  struct sigaction ours = lisp_interrupt;
  ours.sa_sigaction = interrupt;
  sigaction(SIGINT, &ours, NULL);
  GIVE(ecl_make_bool(pes_start(&front, ecl_fixnum(count), ecl_fixnum(cells))));
}

static cl_object primitive_name(cl_object index) {
  const char *name = pes_primitive_name((int)ecl_fixnum(index));
  GIVE(name ? ecl_make_simple_base_string(name, -1) : ECL_NIL);
}

static cl_object make_primitive(cl_object index, cl_object name, cl_object fallback) {
  GIVE(object_of(pes_make_primitive((int)ecl_fixnum(index), datum_of(name), datum_of(fallback))));
}

static cl_object make_function(cl_object tree) { GIVE(object_of(download(tree))); }

static cl_object function_name(cl_object function) {
  GIVE(object_of(pes_function_name(datum_of(function))));
}

static cl_object occupy(void) {
  are_pes_occupied = true;
  traps = fedisableexcept(FE_ALL_EXCEPT);
  GIVE(ECL_NIL);
}

static cl_object reset(void) {
  pes_reset();
  set_traps(true);
  are_pes_occupied = false;
  GIVE(ECL_NIL);
}

static cl_object run(cl_object function, cl_object list) {
  Datum arguments[MOST_ARGUMENTS];
  int count = 0;
  for (; list != ECL_NIL && count < MOST_ARGUMENTS; list = ecl_cdr(list))
    arguments[count++] = datum_of(ecl_car(list));
  pes_run(datum_of(function), arguments, count);
  GIVE(ECL_NIL);
}

static cl_object result(cl_object pe) { GIVE(object_of(pes_result(ecl_fixnum(pe)))); }
static cl_object car(cl_object cons) { GIVE(object_of(pes_car(datum_of(cons)))); }
static cl_object cdr(cl_object cons) { GIVE(object_of(pes_cdr(datum_of(cons)))); }

static cl_object length(cl_object vector) {
  GIVE(ecl_make_fixnum(pes_vector_length(datum_of(vector))));
}

static cl_object element(cl_object vector, cl_object index) {
  GIVE(object_of(pes_vector_element(datum_of(vector), ecl_fixnum(index))));
}

static cl_object note_allocation(cl_object bytes) {
  pes_note_allocation(ecl_fixnum(bytes));
  GIVE(ECL_NIL);
}

void define_bridge(void) {
#define DEFINE(name, function, arguments)                                                          \
  ecl_def_c_function(ecl_make_symbol("PES-" name, "TUPLE"), (cl_objectfn_fixed)(function),         \
                     arguments)
  DEFINE("START", start, 2);
  DEFINE("PRIMITIVE-NAME", primitive_name, 1);
  DEFINE("MAKE-PRIMITIVE", make_primitive, 3);
  DEFINE("MAKE-FUNCTION", make_function, 1);
  DEFINE("FUNCTION-NAME", function_name, 1);
  DEFINE("OCCUPY", occupy, 0);
  DEFINE("RESET", reset, 0);
  DEFINE("RUN", run, 2);
  DEFINE("RESULT", result, 1);
  DEFINE("CAR", car, 1);
  DEFINE("CDR", cdr, 1);
  DEFINE("LENGTH", length, 1);
  DEFINE("ELEMENT", element, 2);
  DEFINE("NOTE-ALLOCATION", note_allocation, 1);
#undef DEFINE
}
