! ../kernels/driver.h for Fortran. Each kernel here is the twin of the one of its name there: it does
! the same operations on the same bytes, so its subscripts come in the other order.
module driver
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    logical(c_bool) function wants_call() bind(c)
      import
    end function
    type(c_ptr) function new_doubles(count) bind(c, name='doubles')
      import
      integer(c_size_t), value :: count
    end function
    type(c_ptr) function new_floats(count) bind(c, name='floats')
      import
      integer(c_size_t), value :: count
    end function
    type(c_ptr) function new_dominant(n) bind(c, name='dominant')
      import
      integer(c_int), value :: n
    end function
  end interface
contains
  function doubles(rows, columns)
    integer, intent(in) :: rows, columns
    real(8), pointer, contiguous :: doubles(:, :)
    call c_f_pointer(new_doubles(int(rows, c_size_t) * columns), doubles, [rows, columns])
  end function

  function floats(rows, columns)
    integer, intent(in) :: rows, columns
    real, pointer, contiguous :: floats(:, :)
    call c_f_pointer(new_floats(int(rows, c_size_t) * columns), floats, [rows, columns])
  end function

  function dominant(n)
    integer, intent(in) :: n
    real(8), pointer, contiguous :: dominant(:, :)
    call c_f_pointer(new_dominant(n), dominant, [n, n])
  end function
end module
