// The table of primitives, and those that belong to no kind of data. A name that starts with % is
// for the front end's own use.
#include "tools/tuple/pes/primitives.h"

#include "support/vec.h"
#include "tools/tuple/pes/branches.h"
#include "tools/tuple/pes/evaluate.h"
#include "tools/tuple/pes/heap.h"
#include "tools/tuple/pes/objects.h"

Value fall_back(const Call *call) {
  return call_front(call->fallback, call->arguments, call->count, true);
}

Value by_tags(const Call *call, unsigned tags, Value (*parallel)(const Call *call)) {
  if (!(tags_in(call->arguments[0]) & ~tags))
    return parallel(call);
  Split parts = split(machine.active, has_tags(call->arguments[0], tags));
  Branches branches = branches_open();
  // The others come first, so that an error leaves nothing half done.
  if (branch_enter(&branches, parts.no))
    branch_leave(&branches, fall_back(call));
  if (branch_enter(&branches, parts.yes))
    branch_leave(&branches, parallel(call));
  return branches_close(&branches);
}

Value as_index(Value value, Value limit) {
  Value wrong = split(machine.active, has_tags(value, TAG_BIT(FIXNUM))).no;
  Value number = view_as(value, TAG_FIXNUM);
  if (is_none(wrong))
    wrong = split(machine.active, is_outside(number, limit)).yes;
  if (!is_none(wrong))
    fail_at(first_of(wrong), FAILURE_INDEX, value, datum_at(limit, first_of(wrong)).word);
  return number;
}

static Value run_tag_test(const Call *call) {
  return has_tags(call->arguments[0], call->primitive->datum);
}

static Value run_type_test(const Call *call) {
  return by_tags(call, ~TAG_BIT(FRONT), run_tag_test);
}

static Value run_eql(const Call *call) { return are_eql(call->arguments[0], call->arguments[1]); }

static Value run_funcall(const Call *own) {
  return call(own->arguments[0], own->arguments + 1, own->count - 1);
}

// The PEs whose lists have ended call first.
static Value apply_to(const Call *own, Value *arguments, int count, Value list) {
  if (count == MOST_ARGUMENTS)
    fail(FAILURE_ARGUMENTS, own->arguments[0], count);
  Split parts = split(machine.active, list);
  Branches branches = branches_open();
  if (branch_enter(&branches, parts.no))
    branch_leave(&branches, call(own->arguments[0], arguments, count));
  if (branch_enter(&branches, parts.yes)) {
    const Value *rest = push(list);
    arguments[count] = *push(call(own->arguments[1], rest, 1));
    branch_leave(&branches,
                 apply_to(own, arguments, count + 1, *push(call(own->arguments[2], rest, 1))));
  }
  return branches_close(&branches);
}

// (%apply function #'car #'cdr list)
static Value run_apply(const Call *own) {
  Value arguments[MOST_ARGUMENTS];
  return apply_to(own, arguments, 0, own->arguments[3]);
}

static Value run_box(const Call *call) {
  Value box = make_object(OBJECT_BOX, 1, 0);
  assign(object_of(box)->values, call->arguments[0]);
  return box;
}

static Value run_unbox(const Call *call) { return *object_of(call->arguments[0])->values; }

static Value run_set_box(const Call *call) {
  Value *place = object_of(call->arguments[0])->values;
  assign(place, choose(machine.active, call->arguments[1], *place));
  return call->arguments[1];
}

static Value run_numbers(const Call *call) { return (void)call, pe_numbers(); }
static Value run_collect(const Call *call) { return (void)call, collect(true), NIL; }

#define ANY MOST_ARGUMENTS
#define FLOAT_TAGS (TAG_BIT(SINGLE) | TAG_BIT(DOUBLE))

static const Primitive primitives[] = {
    {"+", 0, ANY, run_fold, &ADD, 0, BY_SUM},
    {"*", 0, ANY, run_fold, &MULTIPLY, 1, BY_PRODUCT},
    {"LOGAND", 0, ANY, run_fold, &LOGAND, -1, BY_AND},
    {"LOGIOR", 0, ANY, run_fold, &LOGIOR, 0, BY_OR},
    {"LOGXOR", 0, ANY, run_fold, &LOGXOR, 0, BY_XOR},
    {"MAX", 1, ANY, run_extreme, &LESS, SWAPPED, BY_MAX},
    {"MIN", 1, ANY, run_extreme, &LESS, 0, BY_MIN},
    {"-", 1, ANY, run_inverse, .operation = &SUBTRACT},
    {"/", 1, ANY, run_inverse, .operation = &DIVIDE},
    {"1+", 1, 1, run_binary, .operation = &ADD},
    {"1-", 1, 1, run_binary, .operation = &SUBTRACT},
    {"FLOOR", 1, 2, run_binary, .operation = &FLOOR},
    {"CEILING", 1, 2, run_binary, .operation = &CEILING},
    {"TRUNCATE", 1, 2, run_binary, .operation = &TRUNCATE},
    {"ROUND", 1, 2, run_binary, .operation = &ROUND},
    {"MOD", 2, 2, run_binary, .operation = &MOD},
    {"REM", 2, 2, run_binary, .operation = &REM},
    {"ASH", 2, 2, run_binary, .operation = &SHIFT},
    {"ABS", 1, 1, run_binary, .operation = &ABSOLUTE},
    {"SQRT", 1, 1, run_binary, .operation = &SQUARE_ROOT},
    {"SIN", 1, 1, run_binary, .operation = &SINE},
    {"COS", 1, 1, run_binary, .operation = &COSINE},
    {"EXP", 1, 1, run_binary, .operation = &EXPONENTIAL},
    {"LOG", 1, 2, run_logarithm, .operation = &LOGARITHM},
    {"FLOAT", 1, 2, .run = run_to_float},
    {"=", 1, ANY, run_comparison, .operation = &EQUAL},
    {"<", 1, ANY, run_comparison, .operation = &LESS},
    {"<=", 1, ANY, run_comparison, .operation = &AT_MOST},
    {">", 1, ANY, run_comparison, &LESS, .datum = SWAPPED},
    {">=", 1, ANY, run_comparison, &AT_MOST, .datum = SWAPPED},

    {"EQ", 2, 2, .run = run_eql},
    {"EQL", 2, 2, .run = run_eql},
    {"NOT", 1, 1, run_tag_test, .datum = TAG_BIT(NIL)},
    {"NULL", 1, 1, run_tag_test, .datum = TAG_BIT(NIL)},
    {"SYMBOLP", 1, 1, run_tag_test, .datum = TAG_BIT(NIL) | TAG_BIT(T) | TAG_BIT(SYMBOL)},
    {"CHARACTERP", 1, 1, run_tag_test, .datum = TAG_BIT(CHARACTER)},
    {"%IS-FRONT", 1, 1, run_tag_test, .datum = TAG_BIT(FRONT)},
    {"%IS-MISSING", 1, 1, run_tag_test, .datum = TAG_BIT(UNBOUND)},
    {"CONSP", 1, 1, run_type_test, .datum = TAG_BIT(CONS)},
    {"ATOM", 1, 1, run_type_test, .datum = ~TAG_BIT(CONS)},
    {"LISTP", 1, 1, run_type_test, .datum = TAG_BIT(CONS) | TAG_BIT(NIL)},
    {"INTEGERP", 1, 1, run_type_test, .datum = TAG_BIT(FIXNUM)},
    {"FLOATP", 1, 1, run_type_test, .datum = FLOAT_TAGS},
    {"NUMBERP", 1, 1, run_type_test, .datum = TAG_BIT(FIXNUM) | FLOAT_TAGS},
    {"STRINGP", 1, 1, run_type_test, .datum = 0},
    {"VECTORP", 1, 1, run_type_test, .datum = TAG_BIT(VECTOR)},
    {"FUNCTIONP", 1, 1, run_type_test, .datum = TAG_BIT(FUNCTION)},

    {"CONS", 2, 2, run_list, .datum = 1},
    {"LIST*", 1, ANY, run_list, .datum = 1},
    {"LIST", 0, ANY, .run = run_list},
    {"CAR", 1, 1, run_read_field, .datum = CAR},
    {"CDR", 1, 1, run_read_field, .datum = CDR},
    {"RPLACA", 2, 2, run_write_field, .datum = CAR},
    {"RPLACD", 2, 2, run_write_field, .datum = CDR},
    {"%MAKE-VECTOR", 2, 2, .run = run_make_vector},
    {"%LENGTH", 1, 1, .run = run_length},
    {"AREF", 1, ANY, .run = run_read_element},
    {"%ASET", 2, ANY, .run = run_write_element},
    {"CHAR-CODE", 1, 1, .run = run_char_code},
    {"CODE-CHAR", 1, 1, .run = run_code_char},

    {"SOME-PE", 1, 1, .run = run_some},
    {"SOME-PENUMBER", 1, 1, .run = run_some_number},
    {"SOME-PEVALUE", 1, 1, .run = run_some_value},
    {"REDUCE", 2, 2, .run = run_reduce},
    {"%FETCH", 3, 3, .run = run_fetch},
    {"%ROTATE", 3, 3, .run = run_rotate},

    {"FUNCALL", 1, ANY, .run = run_funcall},
    {"%APPLY", 4, 4, .run = run_apply},
    {"%BOX", 1, 1, .run = run_box},
    {"%UNBOX", 1, 1, .run = run_unbox},
    {"%SET-BOX", 2, 2, .run = run_set_box},

    {"%NUMBERS", 0, 0, .run = run_numbers},
    {"PE-GC", 0, 0, .run = run_collect},
};

const char *pes_primitive_name(int index) {
  return index < COUNT_OF(primitives) ? primitives[index].name : NULL;
}

Datum pes_make_primitive(int index, Datum name, Datum fallback) {
  const Value *mark = machine.top;
  Value function = make_object(OBJECT_PRIMITIVE, PRIMITIVE_FALLBACK + 1, 0);
  Object *object = object_of(function);
  object->primitive = &primitives[index];
  object->values[FUNCTION_NAME] = same(name);
  object->values[PRIMITIVE_FALLBACK] = same(fallback);
  pop_to(mark);
  return datum_at(function, 0);
}
