! The kernels, in the many ways in which Fortran is written.
module kernels
  implicit none
  real(8), pointer, contiguous :: matrix(:, :), vector(:), image(:)

  type :: membrane
    real(8), pointer, contiguous :: height(:, :), speed(:, :)
  end type
contains
  ! Assumed size, and a sum in a scalar.
  subroutine product(n, c, a, b)
    integer :: n, i, j, k
    real(8) :: c(n, *), a(n, *), b(n, *), total
    do j = 1, n
      do i = 1, n
        total = 0
        do k = 1, n
          total = total + a(k, j) * b(i, k)
        end do
        c(i, j) = total
      end do
    end do
  end subroutine

  ! Explicit shape, from 0.
  subroutine syrk(n, c, a)
    integer :: n, i, j, k
    real(8) :: c(0:n - 1, 0:n - 1), a(0:n - 1, 0:n - 1)
    do j = 0, n - 1
      do i = 0, j
        do k = 0, n - 1
          c(i, j) = c(i, j) + a(k, j) * a(k, i)
        end do
      end do
    end do
  end subroutine

  ! Assumed shape.
  subroutine cholesky(a)
    real(8), intent(inout) :: a(:, :)
    integer :: i, j, k
    do i = 1, size(a, 1)
      do j = i, size(a, 1)
        do k = 1, i - 1
          a(i, j) = a(i, j) - a(k, j) * a(k, i)
        end do
      end do
      a(i, i) = sqrt(a(i, i))
      do j = i + 1, size(a, 1)
        a(i, j) = a(i, j) / a(i, i)
      end do
    end do
  end subroutine

  ! Sections.
  subroutine lu(n, a)
    integer :: n, j, k
    real(8) :: a(n, n), factor
    do k = 1, n
      do j = k + 1, n
        a(k, j) = a(k, j) / a(k, k)
        factor = a(k, j)
        a(k + 1:n, j) = a(k + 1:n, j) - factor * a(k + 1:n, k)
      end do
    end do
  end subroutine

  ! A loop that counts down.
  subroutine solve(u, x)
    real(8), intent(in) :: u(:, :)
    real(8), intent(inout) :: x(:, :)
    real(8) :: rest
    integer :: i, j, k
    do j = size(u, 1), 1, -1
      do i = 1, size(x, 1)
        rest = x(i, j)
        do k = j + 1, size(u, 1)
          rest = rest - u(k, j) * x(i, k)
        end do
        x(i, j) = rest / u(j, j)
      end do
    end do
  end subroutine

  ! Concurrent, around a plain loop.
  subroutine min_plus(best, first, second)
    real, intent(out) :: best(:, :)
    real, intent(in) :: first(:, :), second(:, :)
    real :: least, length
    integer :: i, j, k
    do concurrent (j = 1:size(best, 2), i = 1:size(best, 1))
      least = 1e30
      do k = 1, size(first, 1)
        length = first(k, j) + second(i, k)
        if (length < least) least = length
      end do
      best(i, j) = least
    end do
  end subroutine

  ! An intrinsic sum of an array expression.
  subroutine distances(out, p, q)
    real, intent(out) :: out(:, :)
    real, intent(in) :: p(:, :), q(:, :)
    integer :: i, j
    do j = 1, size(out, 2)
      do i = 1, size(out, 1)
        out(i, j) = sqrt(sum((p(:, j) - q(:, i)) * (p(:, j) - q(:, i))))
      end do
    end do
  end subroutine

  ! The arrays of a module.
  subroutine matvec()
    real(8) :: total
    integer :: i, j
    do j = 1, size(matrix, 2)
      total = 0
      do i = 1, size(matrix, 1)
        total = total + matrix(i, j) * vector(i)
      end do
      image(j) = total
    end do
  end subroutine

  ! Concurrent alone.
  subroutine transposed(n, m, to, from)
    integer :: n, m, i, j
    real(8) :: to(n, m), from(m, n)
    do concurrent (i = 1:n, j = 1:m)
      to(i, j) = from(j, i)
    end do
  end subroutine

  ! The components of a type.
  subroutine wave(steps, n, m)
    integer :: steps, n, step, i, j
    type(membrane) :: m
    do step = 1, steps
      do j = 2, n - 1
        do i = 2, n - 1
          m%speed(i, j) = m%speed(i, j) + 0.1d0 * (m%height(i, j - 1) + m%height(i, j + 1) + &
            m%height(i - 1, j) + m%height(i + 1, j) - 4 * m%height(i, j))
        end do
      end do
      do j = 2, n - 1
        do i = 2, n - 1
          m%height(i, j) = m%height(i, j) + 0.5d0 * m%speed(i, j)
        end do
      end do
    end do
  end subroutine

  ! A lower bound below 0.
  subroutine fir(n, taps, out, in, weights)
    integer :: n, taps, i, k
    real :: out(n), in(1 - taps:n), weights(-taps:-1), total
    do i = 1, n
      total = 0
      do k = -taps, -1
        total = total + weights(k) * in(i + k)
      end do
      out(i) = total
    end do
  end subroutine
end module
