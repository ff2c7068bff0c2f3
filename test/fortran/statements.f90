! A directive holds for all that flang makes of its statement: several nests, a parallel region, or
! two versions of a loop.
! RUN: %same_output %s %t O3:host O3:scima -- -fopenmp
! RUN: FileCheck %s --implicit-check-not='staged nest' < %t.O3.host.txt
! RUN: %holds 'a.page_loads >= 8' %t.O3.scima.json
module statements
contains
  subroutine kept_away(a, b, n)
    real :: a(n, n), b(n, n)
    !$scm off
    a = matmul(b, b)
    !$scm off
    forall (i=1:n, j=1:n) a(i, j) = a(j, i)
    !$scm off
    !$omp parallel do
    do j = 1, n
      do i = 1, n
        b(i, j) = a(j, i)
      end do
    end do
    ! CHECK: f90:[[@LINE+1]]:5: remark: staged nest
    a = a + transpose(b)
  end subroutine

  subroutine versioned(a, n)
    real :: a(:)
    !$scm begin (a, 16, 0)
    do j = 1, n, 16
      !$scm load (a, j, 16)
      a(j) = 0
      !$scm off
      do i = j + 1, j + 15
        a(i) = a(i) + i
      end do
      !$scm store (a)
    end do
    !$scm end (a)
  end subroutine
end module

use statements
real :: a(64, 64), b(64, 64)
integer, volatile :: n = 64
call random_init(.true., .true.)
call random_number(b)
call kept_away(a, b, n)
call versioned(a(:, 1), n)
call versioned(a(2, :), n)
print *, a, b
end
