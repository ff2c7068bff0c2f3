! Directives become C's markers: slowest dimension first, and counted from 0.
! RUN: %flang_ir | %opt -S -passes='pagelane-fortran,function(instcombine<no-verify-fixpoint>)' \
! RUN:   | FileCheck %s --implicit-check-not=__pagelane_fortran --implicit-check-not='call {{.*}}stacksave'
subroutine f(a, x)
  real(8) :: a(-1:8, 3:22)
  real :: x(100)
  ! CHECK: @__pagelane_directive_begin4(i32 0, ptr {{.*}}, i64 8, i64 2, i64 -1, i64 6, i64 0, i64 80, i64 20, i64 4, i64 0, i64 8, i64 10)
  !$scm begin (a, 4, 6, 0, 0) buffers(2)
  ! CHECK: @__pagelane_directive_begin2(i32 1, ptr {{.*}}, i64 4, i64 1, i64 400, i64 16, i64 2, i64 4, i64 -1)
  !$scm begin (x, 16, 2)
  ! CHECK: @__pagelane_directive_load4(i32 0, ptr %0, i64 7, i64 5, i64 2, i64 3)
  !$scm load (a, 1, 10, 3, 5)
  ! CHECK: @__pagelane_directive_load2(i32 1, ptr %1, i64 8, i64 16)
  !$scm load (x, 9, 16)
  ! CHECK: @__pagelane_directive_tile2(i64 32, i64 8)
  !$scm tile (32, 8)
  a = 0
  ! CHECK: @__pagelane_directive_store(i32 0)
  !$scm store (a)
  ! CHECK: @__pagelane_directive_end(i32 0)
  !$scm end (a)
  !$scm end (x)
end subroutine

subroutine g(x, n)
  use scm
  real(8) :: x(*)
  type(c_ptr) :: buffer
  ! CHECK: [[BYTES:%.*]] = sext i32
  ! CHECK: @__pagelane_scm_alloc(i64 [[BYTES]])
  buffer = scm_alloc(n)
  ! CHECK: @__pagelane_scm_load(ptr
  call scm_page_load(buffer, x(2), 64_8, 8_2, 0)
end subroutine
