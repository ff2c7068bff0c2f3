; A loop that tests last, with a narrow counter and an inclusive bound, is a VP loop too.
; RUN: %opt -passes=pagelane-vectorize -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=__pagelane < %t.ll
; RUN: clang %t.ll -o %t && %t | FileCheck %s --check-prefix=SUMS

; SUMS: 3 3 7 9 700
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@format = constant [16 x i8] c"%d %d %d %d %d\0A\00"

; CHECK-LABEL: @fill(
; CHECK: store <4 x i32>
define void @fill(ptr %a, i32 %last) {
entry:
  br label %body
body:
  %i = phi i32 [ 3, %entry ], [ %next, %body ]
  call void @__pagelane_vp_loop()
  %at = getelementptr i32, ptr %a, i32 %i
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %stop = icmp sgt i32 %next, %last
  br i1 %stop, label %done, label %body
done:
  ret void
}

; CHECK-LABEL: @fill_testing_the_counter(
; CHECK: store <4 x i32>
define void @fill_testing_the_counter(ptr %a, i64 %last) {
entry:
  br label %body
body:
  %i = phi i64 [ 4, %entry ], [ %next, %body ]
  call void @__pagelane_vp_loop()
  %at = getelementptr i32, ptr %a, i64 %i
  %narrow = trunc i64 %i to i32
  store i32 %narrow, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp ugt i64 %last, %i
  br i1 %more, label %body, label %done
done:
  ret void
}

define i32 @sum_after(ptr %fill, i64 %last) {
  %a = call ptr @calloc(i64 64, i64 4)
  call void %fill(ptr %a, i64 %last)
  %all = load <64 x i32>, ptr %a, align 4
  %sum = call i32 @llvm.vector.reduce.add(<64 x i32> %all)
  ret i32 %sum
}

define void @fill_to(ptr %a, i64 %last) {
  %narrow = trunc i64 %last to i32
  call void @fill(ptr %a, i32 %narrow)
  ret void
}

define i32 @main() {
  %below = call i32 @sum_after(ptr @fill_to, i64 -5)
  %one = call i32 @sum_after(ptr @fill_to, i64 3)
  %two = call i32 @sum_after(ptr @fill_to, i64 4)
  %other = call i32 @sum_after(ptr @fill_testing_the_counter, i64 5)
  %many = call i32 @sum_after(ptr @fill_to, i64 37)
  call i32 (ptr, ...) @printf(ptr @format, i32 %below, i32 %one, i32 %two, i32 %other, i32 %many)
  ret i32 0
}

declare void @__pagelane_vp_loop()
declare ptr @calloc(i64, i64)
declare i32 @printf(ptr, ...)
