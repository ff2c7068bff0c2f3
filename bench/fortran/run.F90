! Makes the arrays of the kernel that the macro KERNEL names, as its twin does, and calls it.
#define MEASURE(statement) do while (wants_call()); call statement; end do

subroutine run(n) bind(c)
  use driver
  use kernels
  implicit none
  integer(c_int), value :: n
  real(8), pointer, contiguous :: a(:, :), b(:, :), c(:, :)
  real, pointer, contiguous :: p(:, :), q(:, :), r(:, :)
  type(membrane) :: skin

  select case (KERNEL)
  case ('product')
    c => doubles(n, n); a => doubles(n, n); b => doubles(n, n)
    MEASURE(product(n, c, a, b))
  case ('syrk')
    c => doubles(n, n); a => doubles(n, n)
    MEASURE(syrk(n, c, a))
  case ('cholesky')
    a => dominant(n)
    MEASURE(cholesky(a))
  case ('lu')
    a => dominant(n)
    MEASURE(lu(n, a))
  case ('solve')
    a => dominant(n); b => doubles(n + 4, n)
    MEASURE(solve(a, b))
  case ('min-plus')
    r => floats(n, n); p => floats(n, n); q => floats(n, n)
    MEASURE(min_plus(r, p, q))
  case ('distances')
    r => floats(n, n); p => floats(n / 8 + 3, n); q => floats(n / 8 + 3, n)
    MEASURE(distances(r, p, q))
  case ('matvec')
    c => doubles(n, 1); matrix => doubles(n, n); b => doubles(n, 1)
    image => c(:, 1); vector => b(:, 1)
    MEASURE(matvec())
  case ('transpose')
    c => doubles(n, n + 30); a => doubles(n + 30, n)
    MEASURE(transposed(n, n + 30, c, a))
  case ('wave')
    skin%height => doubles(n, n); skin%speed => doubles(n, n)
    MEASURE(wave(21, n, skin))
  case ('fir')
    r => floats(n, 1); p => floats(n + 21, 1); q => floats(21, 1)
    MEASURE(fir(n, 21, r, p, q))
  case default
    error stop 'no such kernel'
  end select
end subroutine
