; What is counted and where, and that a second run adds nothing.
; RUN: %opt -passes='pagelane-lower<machine=scima>' -S %s -o %t.once
; RUN: FileCheck %s < %t.once
; RUN: %opt -passes='pagelane-lower<machine=scima>,pagelane-lower<machine=scima>' -S %s | diff %t.once -

; CHECK: @llvm.global_ctors = {{.*}} @early, {{.*}} i32 1, ptr @pagelane.register
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @early, ptr null }]

declare void @early()

; CHECK-LABEL: define void @shift(
; CHECK: [[CALLERS:%.*]] = load ptr, ptr @__pagelane_model_nest
define void @shift(ptr %x, i64 %n) {
entry:
  br label %loop

; The phi, the index and the addresses are free, and the compare goes with its branch.
; CHECK: loop:
; CHECK: call void @__pagelane_model_enter(ptr @pagelane.nest)
; CHECK: call void @__pagelane_model_read(ptr %from, i64 4, i64 1,
; CHECK: call void @__pagelane_model_write(ptr %to, i64 4, i64 2,
; CHECK: [[OPERATIONS:%.*]] = load i64, ptr @__pagelane_model_operations
; CHECK-NEXT: add i64 [[OPERATIONS]], 2
; CHECK: [[FLOPS:%.*]] = load i64, ptr @__pagelane_model_flops
; CHECK-NEXT: add i64 [[FLOPS]], 1
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %ahead = add i64 %i, 3
  %from = getelementptr float, ptr %x, i64 %ahead
  %value = load float, ptr %from
  %twice = fadd float %value, %value
  %to = getelementptr float, ptr %x, i64 %i
  store float %twice, ptr %to
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

; CHECK: exit:
; CHECK-NEXT: call void @__pagelane_model_enter(ptr [[CALLERS]])
exit:
  ret void
}

; An address that is kept costs an operation, and so does a compare without a branch.
; CHECK-LABEL: define i1 @keep(
; CHECK: call void @__pagelane_model_write(ptr %slot, i64 8, i64 3,
define i1 @keep(ptr %slot, ptr %x, i64 %i) {
  %element = getelementptr float, ptr %x, i64 %i
  %is_first = icmp eq i64 %i, 0
  store ptr %element, ptr %slot
  ret i1 %is_first
}

; CHECK-LABEL: define void @forward(
; CHECK: musttail call void @early()
; CHECK-NEXT: ret void
define void @forward() {
  musttail call void @early()
  ret void
}

; It now writes the counters, so it loses memory(none).
; CHECK: define internal i32 @main.modelled() {
; CHECK: define i32 @main(
; CHECK-NEXT: call void @__pagelane_model_main(ptr @main.modelled,
define i32 @main() memory(none) {
  ret i32 0
}
