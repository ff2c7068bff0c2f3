! A concurrent loop over columns leaves the lanes to the loop along each.
! RUN: %same_output %s %t O2:host
! RUN: FileCheck %s --implicit-check-not='vectorized loop' < %t.O2.host.txt
subroutine columns(a, b, n)
  real(8) :: a(n, n), b(n, n)
  ! CHECK-DAG: f90:[[@LINE+1]]:3: remark: concurrent loop left to LLVM: an inner loop writes adjacent
  do concurrent (j=1:n)
    do i = 2, n
      a(i, j) = b(i, j) - b(i - 1, j)
    end do
  end do
  ! CHECK-DAG: f90:[[@LINE+1]]:3: remark: concurrent loop left to LLVM: an inner loop writes adjacent
  do concurrent (j=1:n)
    b(:, j) = 2 * a(:, j) + 1
  end do
  ! CHECK-DAG: f90:[[@LINE+1]]:3: remark: vectorized loop
  do concurrent (i=1:n)
    do j = 2, n
      a(i, j) = b(i, j) - b(i, j - 1)
    end do
  end do
end subroutine

real(8) :: a(21, 21) = 0, b(21, 21)
call random_init(.true., .true.)
call random_number(b)
call columns(a, b, 21)
print *, a, b
end
