! Where the source shows no call, a missed remark says what flang has made one for.
! RUN: pagelane-fc -O2 -c %s -o %t.o -Rpass-missed=pagelane-stage 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not=remark
subroutine reasons(a, n)
  real(8) :: a(n, n)
  ! CHECK: f90:[[@LINE+1]]:3: remark: nest not staged: it has input or output
  do j = 1, n
    do i = 1, n
      print *, a(i, j)
    end do
  end do
  ! CHECK: f90:[[@LINE+1]]:3: remark: nest not staged: it allocates an array
  do j = 1, n
    a(:, j) = a(n:1:-1, j) + a(nint(a(1, j)), :)
  end do
  ! CHECK: f90:[[@LINE+1]]:3: remark: nest not staged: flang's library does an intrinsic
  do j = 1, n
    do i = 1, n
      a(i, j) = norm2(a(:, j))
    end do
  end do
  a = 2 * a
end subroutine
