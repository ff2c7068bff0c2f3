// A PE that jumps becomes inactive, and waits at its target until the others have had their turn.
#include "tools/tuple/pes/evaluate.h"

#include "tools/tuple/pes/lanes.h"

// A closure may outlive a target that it names, so a slot holds the target's serial number.
typedef struct Target {
  const struct Target *outer;
  int64_t serial;
  Value *waiting; // a mask for each place to jump to
} Target;

static const Target *innermost;

void exits_reset(void) { innermost = NULL; }

static void open_target(Target *target, const Node *node, const Frame *frame, int places) {
  static int64_t serial;
  *target = (Target){innermost, ++serial, machine.top};
  while (places--)
    push(NIL);
  assign(frame->slots + node->numbers[0], same_fixnum(serial));
  innermost = target;
}

static Value *waiting_at(const Node *node, const Frame *frame) {
  for (const Target *target = innermost; target; target = target->outer)
    if (target->serial == frame->slots[node->numbers[0]].word)
      return target->waiting;
  fail(FAILURE_EXIT, NIL, 0);
}

static void wait_at(Value *waiting) {
  assign(waiting, either(*waiting, machine.active));
  assign(&machine.active, NIL);
}

// The place after a block's mask holds the values of the PEs that wait.
static void leave_block(Value *waiting, Value value) {
  if (is_none(machine.active))
    return;
  assign(waiting + 1, is_none(*waiting) ? value : choose(machine.active, value, waiting[1]));
  wait_at(waiting);
}

Value evaluate_block(const Node *node, const Frame *frame) {
  Target target;
  open_target(&target, node, frame, 2);
  leave_block(target.waiting, evaluate(node->children, frame));
  innermost = target.outer;
  assign(&machine.active, target.waiting[0]);
  return target.waiting[1];
}

Value evaluate_return(const Node *node, const Frame *frame) {
  Value *waiting = waiting_at(node, frame);
  leave_block(waiting, evaluate(node->children, frame));
  return NIL;
}

// The earliest segment that any PE waits for runs next, so those that leave a loop wait for the
// rest.
Value evaluate_tagbody(const Node *node, const Frame *frame) {
  Target target;
  open_target(&target, node, frame, node->count + 1);
  const Value *mark = machine.top;
  for (int segment = 0; segment < node->count;) {
    heed_interrupt();
    evaluate(node->children + segment, frame);
    wait_at(target.waiting + segment + 1);
    for (segment = 0; segment < node->count && is_none(target.waiting[segment]);)
      segment++;
    assign(&machine.active, target.waiting[segment]);
    assign(target.waiting + segment, NIL);
    pop_to(mark);
  }
  innermost = target.outer;
  return NIL;
}

Value evaluate_go(const Node *node, const Frame *frame) {
  wait_at(waiting_at(node, frame) + node->numbers[1]);
  return NIL;
}
