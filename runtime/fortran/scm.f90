! On-chip memory by hand: the level below the scm directives, as in <scm.h>. Sizes are in bytes, and
! are integers of any kind. A place in memory is an array, the element that it starts at, or a
! type(c_ptr).
module scm
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  implicit none

  ! The compiler reads each argument's address and type from its descriptor.
  interface
    function scm_alloc(bytes) bind(c, name='__pagelane_fortran_scm_alloc')
      import :: c_ptr
      !dir$ ignore_tkr(k) bytes
      integer, intent(in) :: bytes(..)
      type(c_ptr) :: scm_alloc
    end function

    subroutine scm_free(onchip) bind(c, name='__pagelane_fortran_scm_free')
      type(*), target :: onchip(..)
    end subroutine

    subroutine scm_page_load(onchip, memory, size, block, stride) &
        bind(c, name='__pagelane_fortran_scm_load')
      !dir$ ignore_tkr (k) size, (k) block, (k) stride
      type(*), target :: onchip(..), memory(..)
      integer, intent(in) :: size(..), block(..), stride(..)
    end subroutine

    subroutine scm_page_store(memory, onchip, size, block, stride) &
        bind(c, name='__pagelane_fortran_scm_store')
      !dir$ ignore_tkr (k) size, (k) block, (k) stride
      type(*), target :: memory(..), onchip(..)
      integer, intent(in) :: size(..), block(..), stride(..)
    end subroutine

    subroutine scm_wait(onchip) bind(c, name='__pagelane_fortran_scm_wait')
      type(*), target :: onchip(..)
    end subroutine
  end interface
end module
