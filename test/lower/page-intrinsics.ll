; The intrinsics become copies on host and model calls with their place on scima, optnone or not.
; RUN: %opt -passes=pagelane-lower -S %s \
; RUN:   | FileCheck %s --check-prefix=HOST --implicit-check-not=__pagelane_page
; RUN: %opt -passes='pagelane-lower<machine=scima>' -S %s \
; RUN:   | FileCheck %s --check-prefix=MODEL --implicit-check-not=__pagelane_page

; HOST-LABEL: define void @stage(
; HOST-NEXT: [[BUFFER:%.*]] = call ptr @__pagelane_native_alloc(i64 512)
; HOST-NEXT: call void @llvm.memcpy{{.*}}(ptr align 1 [[BUFFER]], ptr align 1 %x, i64 512,
; HOST-NEXT: call void @__pagelane_native_store(ptr %x, ptr [[BUFFER]], i64 512, i64 8, i64 %gap)
; HOST-NEXT: call void @__pagelane_native_free(ptr [[BUFFER]])
; HOST-NEXT: call void @scm_free(ptr %x)
; HOST-NEXT: ret void

; MODEL: [[AT:@.*]] = private constant {{.*}} c"stage.c: in stage\00"
; MODEL-LABEL: define void @stage(
; MODEL: [[BUFFER:%.*]] = call ptr @__pagelane_model_alloc(i64 512, ptr [[AT]])
; MODEL: @__pagelane_model_load(ptr [[BUFFER]], ptr %x, i64 512, i64 512, i64 0, ptr [[AT]])
; MODEL: @__pagelane_model_wait(ptr [[BUFFER]], ptr [[AT]])
; MODEL: @__pagelane_model_store(ptr %x, ptr [[BUFFER]], i64 512, i64 8, i64 %gap, ptr [[AT]])
; MODEL: @__pagelane_model_free(ptr [[BUFFER]], ptr [[AT]])
; MODEL: call void @scm_free(ptr %x)

source_filename = "stage.c"

define void @stage(ptr %x, i64 %gap) noinline optnone {
  %buffer = call ptr @__pagelane_onchip_alloc(i64 512)
  call void @__pagelane_page_load(ptr %buffer, ptr %x, i64 512, i64 512, i64 0)
  call void @__pagelane_page_wait(ptr %buffer)
  call void @__pagelane_page_store(ptr %x, ptr %buffer, i64 512, i64 8, i64 %gap)
  call void @__pagelane_onchip_free(ptr %buffer)
  ; A program's own function, not that of <scm.h>.
  call void @scm_free(ptr %x)
  ret void
}

declare ptr @__pagelane_onchip_alloc(i64)
declare void @__pagelane_onchip_free(ptr)
declare void @__pagelane_page_load(ptr, ptr, i64, i64, i64)
declare void @__pagelane_page_store(ptr, ptr, i64, i64, i64)
declare void @__pagelane_page_wait(ptr)
declare void @scm_free(ptr)
