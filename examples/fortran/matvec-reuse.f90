! The product of matvec-stream.f90 with a second window. Every row meets the same strip of the
! vector, so that stays on chip while the rows stream past it.
module products
  implicit none
contains
  subroutine multiply(matrix, vector, product)
    integer, parameter :: width = 2048, page = 512
    real(8), intent(in) :: matrix(:, :), vector(:)
    real(8), intent(inout) :: product(:)
    integer :: strip, row, first, column

    !$scm begin (matrix, 1, page, 0, 0)
    !$scm begin (vector, width, 0)
    do strip = 1, size(vector), width
      !$scm load (vector, strip, width)
      do row = 1, size(product)
        do first = strip, min(strip + width - 1, size(vector)), page
          !$scm load (matrix, row, first, 1, page)
          do column = first, min(first + page - 1, size(vector))
            product(row) = product(row) + matrix(row, column) * vector(column)
          end do
        end do
      end do
    end do
    !$scm end (matrix)
    !$scm end (vector)
  end subroutine
end module

program matvec
  use products
  implicit none
  integer, parameter :: rows = 200, columns = 5000
  real(8), allocatable :: matrix(:, :), vector(:), product(:)
  integer :: round, row, column

  allocate (matrix(rows, columns), vector(columns), product(rows))
  do column = 1, columns
    vector(column) = mod(column, 7) - 2
    do row = 1, rows
      matrix(row, column) = iand(row + 3 * column, 15)
    end do
  end do
  product = 0
  do round = 1, 4
    call multiply(matrix, vector, product)
    vector(round) = vector(round) + 1
  end do
  print '(a, f0.1)', 'sum of the product: ', sum(product)
end program
