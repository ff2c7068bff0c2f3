! A dot product with the functions of the module scm. The program owns the on-chip buffers, starts
! each transfer, waits for it, and computes on the buffers in place of its arrays.
program dot_functions
  use scm
  implicit none
  integer, parameter :: n = 100003, page = 512, bytes = storage_size(0d0) / 8
  real(8), save :: x(n), y(n)
  real(8), pointer, contiguous :: x_page(:), y_page(:)
  real(8) :: total
  integer :: round, first, count, i

  do i = 1, n
    x(i) = mod(i, 7) - 3
    y(i) = 0.5d0 * mod(i, 5)
  end do

  call c_f_pointer(scm_alloc(page * bytes), x_page, [page])
  call c_f_pointer(scm_alloc(page * bytes), y_page, [page])
  total = 0
  do round = 1, 20
    do first = 1, n, page
      count = min(page, n - first + 1)
      call scm_page_load(x_page, x(first), count * bytes, count * bytes, 0)
      call scm_page_load(y_page, y(first), count * bytes, count * bytes, 0)
      call scm_wait(x_page)
      call scm_wait(y_page)
      do i = 1, count
        total = total + x_page(i) * y_page(i)
      end do
    end do
  end do
  call scm_free(x_page)
  call scm_free(y_page)
  print '(a, f0.1)', 'dot product: ', total
end program
