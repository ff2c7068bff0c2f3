! A reference that never runs may name an element that is not there. Its descriptor is not read.
! RUN: %same_output %s %t O2:host O3:small
! RUN: FileCheck %s < %t.O2.host.txt
module records
  type grid
    real(8), allocatable :: cells(:, :)
  end type
  type(grid) :: kept(2)
contains
  subroutine far(grids, x, n, none)
    type(grid) :: grids(*)
    real(8) :: x(n, n)
    do k = 1, 3
      do i = 1, none
        do j = 1, none
          x(i, j) = x(i, j) + grids(50000000)%cells(j, i)
        end do
      end do
      x(:, 1) = 2 * x(:, 1)
    end do
  end subroutine

  subroutine passes_on(grids, x, n, none)
    type(grid) :: grids(*)
    real(8) :: x(n, n)
    do k = 1, 2
      call far(grids, x, n, none)
      call far(kept, x, n, none)
    end do
  end subroutine

  subroutine scalar(one, x, n)
    type(grid) :: one
    real(8) :: x(n, n)
    ! CHECK: f90:[[@LINE+1]]:5: remark: staged nest
    do j = 1, n
      do i = 1, n
        x(i, j) = x(i, j) + one%cells(j, i) * kept(2)%cells(j, i)
      end do
    end do
  end subroutine
end module

use records
real(8) :: x(40, 40) = 1
integer, volatile :: none = 0
allocate (kept(2)%cells(40, 40), source=3d0)
call far(kept, x, 40, none)
call passes_on(kept, x, 40, none)
call scalar(kept(2), x, 40)
print *, sum(x)
end
