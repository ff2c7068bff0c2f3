; RUN: %opt -passes='pagelane-stage<machine=scima>' -pass-remarks=pagelane \
; RUN:   -pass-remarks-missed=pagelane -S %s 2> %t | FileCheck %s --implicit-check-not=_directive_
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: %opt -passes='pagelane-stage<machine=scima;stage=off>' -S %s | not grep __pagelane
; RUN: %opt -passes=pagelane-stage -pass-remarks=pagelane -S %s 2>&1 | \
; RUN:   FileCheck %s --check-prefix=HOST --implicit-check-not=__pagelane
; HOST: x: used in place, since its parts are contiguous and host has only caches

@name = private constant [2 x i8] c"x\00"
@table = global [64 x i64] zeroinitializer
@other = global i64 0

declare void @__pagelane_directive_begin(i32, ...)
declare void @__pagelane_directive_load(i32, ...)
declare void @__pagelane_directive_store(i32)
declare void @__pagelane_directive_end(i32)
declare void @unknown()
declare void @reader(ptr) memory(argmem: read)
declare void @arithmetic() memory(none)

; REMARK: x: on chip in one buffer; references checked before their loop: 2, where they stand: 0
; CHECK-LABEL: @no_test_in_the_loop(
; CHECK: [[BYTES:%.*]] = call i64 @__pagelane_window_shape(
; CHECK: call ptr @__pagelane_onchip_alloc(i64 [[BYTES]])
; CHECK: call void @__pagelane_window_load(
; CHECK: call void @__pagelane_window_resolve({{.*}}, i64 1)
; CHECK: loop:
; CHECK-NEXT: %i = phi
; CHECK-NEXT: [[AT:%.*]] = getelementptr [8 x i8], ptr {{%.*}}, i64 %i
; CHECK-NOT: {{call|br}}
; CHECK: load i64, ptr [[AT]]
; CHECK-NOT: {{call|br}}
; CHECK: store i64 %new, ptr [[AT]]
; CHECK-NOT: {{call|br}}
; CHECK: br i1 %more
; CHECK: call void @__pagelane_window_wrote(
; CHECK: call void @__pagelane_window_store(
; CHECK: call void @__pagelane_window_end(
define void @no_test_in_the_loop(ptr %x, i64 %n) {
entry:
  call void (i32, ...) @__pagelane_directive_begin(i32 0, ptr @name, i64 8, i64 1, i64 -1, i64 64, i64 0, i64 8, i64 -1)
  call void (i32, ...) @__pagelane_directive_load(i32 0, ptr %x, i64 0, i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i64, ptr %x, i64 %i
  %old = load i64, ptr %at
  %new = add i64 %old, 1
  store i64 %new, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @__pagelane_directive_store(i32 0)
  call void @__pagelane_directive_end(i32 0)
  ret void
}

; REMARK: x: on chip in two buffers; references checked before their loop: 0, where they stand: 1
; CHECK-LABEL: @irregular(
; CHECK-COUNT-2: call ptr @__pagelane_onchip_alloc(
; CHECK: loop:
; CHECK: icmp ult
; CHECK: window.miss:
; CHECK-NEXT: call void @__pagelane_window_miss(
; CHECK: store i64 %next, ptr @other
define void @irregular() {
entry:
  call void (i32, ...) @__pagelane_directive_begin(i32 0, ptr @name, i64 8, i64 2, i64 512, i64 64, i64 0, i64 8, i64 -1)
  call void (i32, ...) @__pagelane_directive_load(i32 0, ptr @table, i64 0, i64 64)
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i64, ptr @table, i64 %i
  %next = load i64, ptr %at, align 8
  store i64 %next, ptr @other
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  call void @__pagelane_directive_end(i32 0)
  ret void
}

; REMARK: x: leaves the chip here, since the call of 'unknown' can reach it
; CHECK-LABEL: @calls_and_exits(
; CHECK: call void @__pagelane_window_load(
; CHECK-NEXT: call void @arithmetic()
; CHECK-NEXT: call void @reader(ptr @other)
; CHECK-NEXT: call void @__pagelane_window_yield({{.*}}, i64 0)
; CHECK-NEXT: call void @reader(ptr @table)
; CHECK-NEXT: call void @__pagelane_window_yield({{.*}}, i64 2)
; CHECK-NEXT: call void @unknown()
; CHECK: early:
; CHECK-NEXT: call void @__pagelane_window_end(
; CHECK-NEXT: call void @unknown()
define void @calls_and_exits(i1 %leave) {
  call void (i32, ...) @__pagelane_directive_begin(i32 0, ptr @name, i64 8, i64 1, i64 512, i64 64, i64 0, i64 8, i64 -1)
  call void (i32, ...) @__pagelane_directive_load(i32 0, ptr @table, i64 0, i64 64)
  call void @arithmetic()
  call void @reader(ptr @other)
  call void @reader(ptr @table)
  call void @unknown()
  br i1 %leave, label %early, label %late
early:
  call void @unknown()
  ret void
late:
  call void @__pagelane_directive_end(i32 0)
  ret void
}

; CHECK: call void @__pagelane_page_load(
; CHECK: call void @__pagelane_page_store(
; CHECK: call void @__pagelane_page_wait(
; CHECK: call void @__pagelane_onchip_free(
