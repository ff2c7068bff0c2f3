! What pagelane-fc writes in place of directives: see frontend/fortran/. Programs do not use it.
module pagelane_intrinsics
  intrinsic :: int, lbound, rank, size, storage_size
end module

module pagelane_markers
  ! A program may give the intrinsics' own names to its variables.
  use pagelane_intrinsics, only: pagelane_int => int, pagelane_lbound => lbound, &
    pagelane_rank => rank, pagelane_size => size, pagelane_storage_size => storage_size
  implicit none

  interface
    ! passes/fortran/directives.c describes the arguments.
    subroutine pagelane_directive(text, id, buffers, element, array_rank, count, &
        o1, o2, o3, o4, o5, o6, o7, o8, o9, o10, o11, o12, o13, o14, array) &
        bind(c, name='__pagelane_fortran_directive')
      !dir$ ignore_tkr(tk) array
      character, intent(in) :: text(*)
      integer(8), value :: id, buffers, element, array_rank, count
      integer(8), value :: o1, o2, o3, o4, o5, o6, o7, o8, o9, o10, o11, o12, o13, o14
      real, optional, intent(in) :: array(..)
    end subroutine

    ! Whether the array is present and allocated.
    integer(4) function pagelane_exists(array) bind(c, name='__pagelane_fortran_exists')
      !dir$ ignore_tkr(tk) array
      real, optional, intent(in) :: array(..)
    end function

    ! Starts the body of a `do concurrent`.
    pure subroutine pagelane_concurrent(indices) bind(c, name='__pagelane_fortran_concurrent')
      integer(8), value :: indices
    end subroutine

    ! These serve to ask flang about a directive, and are never compiled.
    subroutine pagelane_place(number)
      integer(8), value :: number
    end subroutine

    pure subroutine pagelane_any(operand)
      !dir$ ignore_tkr(tk) operand
      real, intent(in) :: operand(..)
    end subroutine

    pure subroutine pagelane_integer(operand)
      !dir$ ignore_tkr(k) operand
      integer, intent(in) :: operand
    end subroutine
  end interface
end module
