! Nests are staged whatever their arrays and counters are, and remarks use the program's names.
! RUN: %same_output %s %t O2:host O3:host O2:small O2:threads O2:ap1000
! RUN: FileCheck %s --check-prefixes=CHECK,CLASS --implicit-check-not='not staged' < %t.O2.host.txt
! RUN: FileCheck %s --check-prefixes=CHECK,CLASS --implicit-check-not='not staged' < %t.O3.host.txt
! RUN: %holds 'a.page_loads > 100 and b.vector_flops > 0.6 * b.flops' %t.O2.small.json %t.O2.ap1000.json
!
! Flang with the passes alone stages them too.
! RUN: flang-22 -O3 -fpass-plugin=%build/lib/libPagelanePasses.so -Rpass=pagelane-stage \
! RUN:   -module-dir %t.modules -c %s -o %t.o 2>&1 | FileCheck %s
module nests
  implicit none
  integer :: row, column, term
  real(8), allocatable :: left(:, :), right(:, :)
contains
  subroutine shaped(c, a, b)
    real(8) :: c(:, :), a(:, :), b(0:, 0:)
    integer :: i, j, k
    ! CLASS-DAG: f90:[[@LINE+3]]:5: remark: a: stride, reuse
    ! CLASS-DAG: f90:[[@LINE+2]]:5: remark: b: stream, reuse
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: staged nest: tiles over j, i, k; a in buffers; i in lanes
    do j = 1, size(c, 2)
      do i = 1, size(c, 1)
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * b(k - 1, j - 1)
        end do
      end do
    end do
  end subroutine

  ! The counters outlive the nest.
  subroutine of_module(c, n)
    real(8), pointer :: c(:, :)
    integer :: n
    ! CLASS-DAG: f90:[[@LINE+2]]:5: remark: c: stream, reuse
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: staged nest: tiles over column, row, term; left in buffers
    do column = 1, n
      do row = 1, n
        do term = -3, n - 4
          c(row, column) = c(row, column) - left(row, term) * right(term, column)
        end do
      end do
    end do
  end subroutine

  ! Its counters and its sum are arguments elsewhere, and it is blocked by hand.
  subroutine blocked(n, c, a, report)
    integer :: n, i, j, k, first
    real(8) :: c(n, n), a(n, n), total
    external :: report
    i = 0; k = 0; total = 0
    call report(i, k, total)
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: staged nest: tiles over {{.*}}i in lanes
    do first = 1, n, 16
      do j = first, min(first + 15, n)
        do i = 1, n
          do k = 1, n
            c(i, j) = c(i, j) + a(i, k) * a(k, j)
          end do
        end do
      end do
    end do
    i = 1; k = 2
    call report(i, k, total)
  end subroutine

  ! A counter may end at the limit of its kind.
  subroutine at_limit(first, last, a, b)
    integer :: first, last, i, j
    real(8) :: a(40, first:last), b(first:last, 40)
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: staged nest
    do i = 1, 40
      do j = first, last
        a(i, j) = b(j, i) + (j - first)
      end do
    end do
  end subroutine

  subroutine by_rows(c, n)
    integer :: n, i, j
    real(8) :: c(n, n)
    ! CLASS-DAG: f90:[[@LINE+2]]:5: remark: left: stride
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: staged nest: tiles over j, i,
    do j = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + dot_product(left(i, :), right(:, j))
      end do
    end do
  end subroutine
end module

subroutine report(i, k, total)
  real(8) :: total
  print *, i, k, total
end subroutine

subroutine fill(x, n)
  real(8) :: x(n)
  x = [(mod(37 * i, 101) / 101d0, i=1, n)]
end subroutine

subroutine try(n)
  use nests
  real(8), target :: c(2 * n, n)
  real(8), pointer :: part(:, :)
  external :: report
  allocate (left(n, -3:n - 4), right(-3:n - 4, n))
  call fill(c, size(c)); call fill(left, size(left)); call fill(right, size(right))
  call shaped(c(:n, :), left, right)
  call shaped(c(:n, n:1:-1), left, right)
  call shaped(c(:n:2, :), left(::2, :), right)
  row = -1; term = -2
  part => c(:n, :)
  call of_module(part, n)
  part => c(::2, :)
  if (n < 9) call of_module(part, n)
  call by_rows(c, n)
  call blocked(n, right, left, report)
  if (n > 40) call at_limit(huge(1) - n + 1, huge(1), c, right)
  print *, row, column, term, c, right
  deallocate (left, right)
end subroutine

call try(0)
call try(7)
call try(61)
end
