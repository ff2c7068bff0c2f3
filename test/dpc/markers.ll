; pagelane-dpc runs the outlined block on a team, and turns the frontend's notes into remarks.
; RUN: %opt -passes=pagelane-dpc,verify -pass-remarks-analysis=pagelane -pass-remarks-missed=pagelane \
; RUN:   -S %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

@cut = private constant [12 x i8] c"cut: reason\00"
@slow = private constant [8 x i8] c"in turn\00"

declare void @__pagelane_team(i32)
declare void @__pagelane_remark(i32, ptr)
declare void @__pagelane_fold(i32, i32, i32, ptr, i64)

define internal void @__captured_stmt(ptr %context) {
  ret void
}

; CHECK-LABEL: define void @block(
; CHECK-NEXT: call void @__dpc_fork(ptr @__captured_stmt, ptr %context, i32 %threads)
; CHECK-NEXT: ret void
; REMARK: remark: {{.*}} cut: reason
; REMARK: remark: {{.*}} in turn
define void @block(ptr %context, i32 %threads) {
  call void @__pagelane_remark(i32 0, ptr @cut)
  call void @__pagelane_remark(i32 1, ptr @slow)
  call void @__pagelane_team(i32 %threads)
  call void @__captured_stmt(ptr %context)
  ret void
}

; CHECK-LABEL: define void @least(
; CHECK-NEXT: [[PART:%.*]] = trunc i64 %part to i16
; CHECK-NEXT: call void @__pagelane_vp_fold.5.i16.element(ptr %total, i16 [[PART]], i1 true)
define void @least(ptr %total, i64 %part) {
  call void @__pagelane_fold(i32 60, i32 16, i32 1, ptr %total, i64 %part)
  ret void
}
