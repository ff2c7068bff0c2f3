; Each function in turn becomes main. Cycles are checked as processor + latency + throughput.
; On scima a line holds the bus for 64 / 4 = 16 cycles, and a page for 1024, after a latency of 100.

; DEFINE: %{case} =
; DEFINE: %{options} =
; DEFINE: %{check} = %{case}
; DEFINE: %{run} = sed 's/@%{case}(/@main(/' %s \
; DEFINE:   | %opt -passes='pagelane-lower<machine=scima%{options}>' -o %t.bc \
; DEFINE:   && pagelane-cc %t.bc -o %t && pagelane run --report=%t.json %t \
; DEFINE:   && python3 %S/Inputs/counts.py < %t.json \
; DEFINE:   | FileCheck %s --match-full-lines --check-prefix=%{check}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@array = internal global [4096 x double] zeroinitializer, align 4096

; The entry branch and the return, and 1000 times a multiply-add, an add and a compare-and-branch.
; REDEFINE: %{case} = WORK
; RUN: %{run}
; WORK: 3002 cycles = 3002 + 0 + 0
; WORK: 2000 flops
define i32 @WORK() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi double [ 1.0, %entry ], [ %y, %loop ]
  %y = call double @llvm.fmuladd.f64(double %x, double 0.5, double 1.0)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

; 2 + 4096 * (load, add, branch) = 12290 operations. Each of 512 lines costs 100 + 16.
; REDEFINE: %{case} = READ
; RUN: %{run}
; READ: 71682 cycles = 12290 + 51200 + 8192
; READ: 4096 cache_accesses, 512 cache_misses, 32768 offchip_bytes
;
; At 0.75 bytes a cycle a line takes 85.3 cycles, which round up: 512 * 86 = 44032.
; REDEFINE: %{options} = ;set=memory.bandwidth=0.75
; REDEFINE: %{check} = SLOW
; RUN: %{run}
; SLOW: 107522 cycles = 12290 + 51200 + 44032
; REDEFINE: %{options} =
; REDEFINE: %{check} = %{case}
define i32 @READ() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr double, ptr @array, i64 %i
  %x = load double, ptr %element
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4096
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

; Every line comes in and goes out. A write-back hides in the latency of the miss that causes it.
; REDEFINE: %{case} = WRITE
; RUN: %{run}
; WRITE: 71682 cycles = 12290 + 51200 + 8192
; WRITE: 4096 cache_accesses, 512 cache_misses, 65536 offchip_bytes
;
; A latency of 10 cannot hide it. 256 misses fill the cache at 10 + 16, and 256 more take 16 + 16:
; 14848 cycles, of which 512 * 10 are latency.
; REDEFINE: %{options} = ;set=memory.latency=10
; REDEFINE: %{check} = EXPOSED
; RUN: %{run}
; EXPOSED: 27138 cycles = 12290 + 5120 + 9728
; REDEFINE: %{options} =
; REDEFINE: %{check} = %{case}
define i32 @WRITE() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr double, ptr @array, i64 %i
  store double 1.0, ptr %element
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4096
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

; Five lines of one set, used as A B C D A E A B. E displaces B, not A: six misses.
; REDEFINE: %{case} = LRU
; RUN: %{run}
; LRU: 705 cycles = 9 + 600 + 96
; LRU: 8 cache_accesses, 6 cache_misses, 384 offchip_bytes
define i32 @LRU() {
  load i8, ptr @array
  load i8, ptr getelementptr (i8, ptr @array, i64 4096)
  load i8, ptr getelementptr (i8, ptr @array, i64 8192)
  load i8, ptr getelementptr (i8, ptr @array, i64 12288)
  load i8, ptr @array
  load i8, ptr getelementptr (i8, ptr @array, i64 16384)
  load i8, ptr @array
  load i8, ptr getelementptr (i8, ptr @array, i64 4096)
  ret i32 0
}

; One load that touches two lines.
; REDEFINE: %{case} = STRADDLE
; RUN: %{run}
; STRADDLE: 234 cycles = 2 + 200 + 32
define i32 @STRADDLE() {
  load i64, ptr getelementptr (i8, ptr @array, i64 60), align 4
  ret i32 0
}

; 16 words read and 16 written, in four lines, of which two are left dirty.
; REDEFINE: %{case} = COPY
; RUN: %{run}
; COPY: 497 cycles = 33 + 400 + 64
; COPY: 32 cache_accesses, 4 cache_misses, 384 offchip_bytes
define i32 @COPY() {
  call void @llvm.memcpy(ptr getelementptr (i8, ptr @array, i64 128), ptr @array, i64 128, i1 false)
  ret i32 0
}

; Four lanes are four operations. Only the first and the last, both in one line, touch memory.
; REDEFINE: %{case} = MASKED
; RUN: %{run}
; MASKED: 121 cycles = 5 + 100 + 16
; MASKED: 2 cache_accesses, 1 cache_misses, 64 offchip_bytes
define i32 @MASKED() {
  call <4 x double> @llvm.masked.load(ptr @array, <4 x i1> <i1 1, i1 0, i1 0, i1 1>, <4 x double> poison)
  ret i32 0
}

; The load starts at cycle 2 and ends at 2 + 100 + 1024. The wait, at cycle 3, overlaps one cycle of
; the latency.
; REDEFINE: %{case} = PAGE
; RUN: %{run}
; PAGE: 1128 cycles = 5 + 99 + 1024
; PAGE: 1 page_loads, 4096 offchip_bytes
define i32 @PAGE() {
  %buffer = call ptr @__pagelane_onchip_alloc(i64 4096)
  call void @__pagelane_page_load(ptr %buffer, ptr @array, i64 4096, i64 8, i64 8)
  call void @__pagelane_page_wait(ptr %buffer)
  load double, ptr %buffer
  ret i32 0
}

; Two pages and 8 bytes are three transfers, whose latencies overlap: 2 + 100 + 2050.
; REDEFINE: %{case} = SPLIT
; RUN: %{run}
; SPLIT: 2153 cycles = 4 + 99 + 2050
; SPLIT: 3 page_loads, 8200 offchip_bytes
define i32 @SPLIT() {
  %buffer = call ptr @__pagelane_onchip_alloc(i64 8200)
  call void @__pagelane_page_load(ptr %buffer, ptr @array, i64 8200, i64 8200, i64 0)
  call void @__pagelane_page_wait(ptr %buffer)
  ret i32 0
}

; 3002 cycles of work and their call hide the whole transfer.
; REDEFINE: %{case} = HIDDEN
; RUN: %{run}
; HIDDEN: 3007 cycles = 3007 + 0 + 0
define i32 @HIDDEN() {
  %buffer = call ptr @__pagelane_onchip_alloc(i64 4096)
  call void @__pagelane_page_load(ptr %buffer, ptr @array, i64 4096, i64 4096, i64 0)
  call i32 @WORK()
  call void @__pagelane_page_wait(ptr %buffer)
  ret i32 0
}

; The miss at cycle 3 queues behind the page, which ends at 1126, so it ends at 1142. With infinite
; bandwidth it would take 100. The wait then finds the page there.
; REDEFINE: %{case} = BUS
; RUN: %{run}
; BUS: 1144 cycles = 5 + 100 + 1039
define i32 @BUS() {
  %buffer = call ptr @__pagelane_onchip_alloc(i64 4096)
  call void @__pagelane_page_load(ptr %buffer, ptr @array, i64 4096, i64 4096, i64 0)
  load double, ptr @array
  call void @__pagelane_page_wait(ptr %buffer)
  ret i32 0
}

; Five lines move: the store's miss, its write-back before the page load, the two transfers, and the
; last load's miss, as the page store invalidated the line. Stalls are 116, 115, 115 and 116.
; REDEFINE: %{case} = COHERENT
; RUN: %{run}
; COHERENT: 470 cycles = 8 + 398 + 64
; COHERENT: 2 cache_accesses, 2 cache_misses, 1 page_loads, 1 page_stores, 320 offchip_bytes
define i32 @COHERENT() {
  store double 1.0, ptr @array
  %buffer = call ptr @__pagelane_onchip_alloc(i64 64)
  call void @__pagelane_page_load(ptr %buffer, ptr @array, i64 64, i64 64, i64 0)
  call void @__pagelane_page_wait(ptr %buffer)
  call void @__pagelane_page_store(ptr @array, ptr %buffer, i64 64, i64 64, i64 0)
  call void @__pagelane_page_wait(ptr %buffer)
  load double, ptr @array
  ret i32 0
}

declare ptr @__pagelane_onchip_alloc(i64)
declare void @__pagelane_page_load(ptr, ptr, i64, i64, i64)
declare void @__pagelane_page_store(ptr, ptr, i64, i64, i64)
declare void @__pagelane_page_wait(ptr)
