; Options reach the passes through their names, and a bad one is an error.
; RUN: %opt -passes='pagelane<vectorize=off;stage=off>' -S %s | FileCheck %s
; RUN: %opt -pagelane-option=vectorize=off -passes='default<O2>' -S %s | FileCheck %s
; RUN: not %opt -passes='pagelane<vectorise=off>' -S %s 2>&1 | FileCheck %s --check-prefix=OPTION
; RUN: not %opt -pagelane-option=vectorise=off -passes=pagelane -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OPTION
; RUN: not %opt -passes='pagelane<machine=nowhere>' -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MACHINE

; OPTION: {{error|ERROR}}: {{.*}}vectorise
; MACHINE: error: {{.*}}nowhere

; CHECK-LABEL: define void @fill
; CHECK-NOT: __pagelane_vp_loop
target triple = "x86_64-pc-linux-gnu"

define void @fill(ptr %a, i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @__pagelane_vp_loop()
  %at = getelementptr i64, ptr %a, i64 %i
  store i64 %i, ptr %at
  %next = add nsw i64 %i, 1
  br label %test
done:
  ret void
}

declare void @__pagelane_vp_loop()
