! Directives on every kind of array keep the results, and their references are served on chip.
! RUN: %same_output %s %t O0:scima O2:scima O2:copying O2:host
! RUN: count 0 < %t.O2.scima.errors
! RUN: %holds 'a.page_loads == b.page_loads == 49' %t.O0.scima.json %t.O2.scima.json
module windows
  implicit none
  type grid
    integer :: tag
    real(8), allocatable :: cells(:, :)
  end type
  type point
    real :: x, y, z
  end type
contains
  subroutine explicit_shape(n, a)
    integer :: n, i, j
    real(8) :: a(-2:n, 0:n)
    !$scm begin (a, 8, 2, 0, 0) buffers(2)
    do j = 0, n - 1, 2
      !$scm load (a, -2, j, 8, 2)
      !$scm prefetch (a, -2, j + 2, 8, 2)
      do i = -2, 5
        a(i, j) = a(i, j) + 2 * a(i, j + 1)
      end do
      !$scm store (a)
    end do
    !$scm end (a)
  end subroutine

  subroutine assumed_size(lead, n, a)
    integer :: lead, n, i, j
    real(8) :: a(lead, 3:*)
    !$scm begin (a, 1, n, 0, lead - 1)
    do i = 1, 4
      !$scm load (a, i, 3, 1, n)
      do j = 3, n + 2
        a(i, j) = a(i, j) * 3
      end do
      !$scm store (a)
    end do
    !$scm end (a)
  end subroutine

  ! The gap lays the window's second dimension over an array that has one.
  subroutine flat(lead, a)
    integer :: lead, i, j
    real(8) :: a(0:*)
    !$scm begin (a, 3, 4, 0, lead - 3)
    !$scm load (a, 2, 5, 3, 4)
    do j = 4, 7
      do i = 2, 4
        a(j * lead + i) = -a(j * lead + i)
      end do
    end do
    !$scm store (a)
    !$scm end (a)
  end subroutine

  ! The part is cut to the array's bounds.
  subroutine assumed_shape(a)
    real(8) :: a(5:, :)
    integer :: i, j
    !$scm begin (a, 64, 1, 0, 0)
    do j = 1, size(a, 2)
      !$scm load (a, 5, j, 64, 1)
      do i = 5, ubound(a, 1)
        a(i, j) = a(i, j) + i
      end do
      !$scm store (a)
    end do
    !$scm end (a)
  end subroutine

  subroutine components(g, points, extra)
    type(grid) :: g
    type(point) :: points(:)
    real, optional :: extra(-1:)
    integer :: i, lbound, int
    lbound = 2; int = 6
    !$scm begin (G%cells, int, 1, 0, 0)
    !$scm begin (points%y, 8, 0)
    !$scm load (g % Cells, lbound, lbound, int, 1)
    !$scm load (points%y, 1, 8)
    do i = 2, 7
      g%cells(i, 2) = points(i)%y
      points(i)%y = points(i)%y + 1
    end do
    !$scm store (g%cells)
    !$scm store (points%y)
    !$scm end (g%cells)
    !$scm end (points%y)
    !$scm begin (extra, 4, 0)
    !$scm load (extra, -1, 4)
    !$scm end (extra)
  end subroutine

  ! The part would lie outside the new array.
  subroutine allocated_anew
    real(8), allocatable :: a(:, :)
    allocate (a(400, 4000), source=1d0)
    !$scm begin (a, 8, 1, 0, 0)
    deallocate (a)
    allocate (a(8, 4000), source=2d0)
    !$scm load (a, 1, 4000, 8, 1)
    a(3, 4000) = 5
    !$scm store (a)
    !$scm end (a)
    print *, sum(a)
  end subroutine
end module

use windows
real(8) :: a(23, 21)
type(grid) :: g
type(point) :: points(8)
a = reshape([(i, i=1, size(a))], shape(a))
call explicit_shape(20, a)
call assumed_size(23, 21, a)
call flat(23, a)
call assumed_shape(a)
call assumed_shape(a(::3, 2::2))
call assumed_shape(a(23:1:-1, :))
print *, a
allocate (g%cells(0:9, 2:3), source=0d0)
points = [(point(i, 2 * i, 3 * i), i=1, 8)]
call components(g, points)
print *, g%cells, points
call allocated_anew
end
