! Simd and concurrent loops with any body run in lanes, and keep flang's bits.
! RUN: %same_output %s %t O2:host O1:host O2:ap1000 -- -fopenmp-simd
! RUN: FileCheck %s < %t.O2.host.txt --implicit-check-not='left to LLVM'
! RUN: %same_output %s %t.threads O2:host -- -fopenmp
! RUN: grep 'remark: vectorized loop' %t.threads.O2.host.txt | count 6
module lanes
  implicit none
contains
  pure real function escape(x, y)
    real, intent(in) :: x, y
    real :: a, b, t
    integer :: i
    a = 0; b = 0
    do i = 1, 50
      t = a * a - b * b + x
      b = 2 * a * b + y
      a = t
      if (a * a + b * b > 4) exit
    end do
    escape = i
  end function

  subroutine picture(image)
    real :: image(:, :)
    integer :: i, j
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: vectorized loop
    do concurrent (j = 1:size(image, 2), i = 1:size(image, 1))
      image(i, j) = escape(i * 0.05 - 2, j * 0.05 - 1)
    end do
  end subroutine

  subroutine masked(n, a, pick)
    integer :: n, pick(n), i, j
    real :: a(n, n), t, w(3)
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: vectorized loop
    do concurrent (i = n:1:-2, j = 1:n, a(i, j) > 2) local(t, w)
      t = a(i, j)
      w = t + [1, 2, 3]
      do
        t = t * t + 1
        if (t > 300) exit
      end do
      a(i, j) = t + w(pick(i))
    end do
  end subroutine

  ! Each iteration reads what it has written itself, so these are valid, and wrong in lanes.
  subroutine in_turn(n, x, pick, work)
    integer :: n, pick(n), i, k
    real :: x(n), work(n + 9)
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: concurrent loop left to LLVM: an iteration may touch
    do concurrent (i = 1:n)
      work(pick(i)) = x(i)
      if (x(i) > 3) x(i) = work(pick(i) + pick(1) - 2)
    end do
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: concurrent loop left to LLVM: iterations may use the same element
    do concurrent (i = 1:n)
      do k = 0, pick(i)
        work(i + k) = x(i) + k
      end do
      do k = 0, pick(i)
        x(i) = x(i) + work(i + k)
      end do
    end do
  end subroutine

  subroutine totalled(n, x, total)
    integer :: n, i
    real :: x(n), total, t
    real :: own
    own = 0
    ! CHECK-DAG: f90:[[@LINE+1]]:5: remark: concurrent loop left to LLVM: another order might change
    do concurrent (i = 1:n) reduce(+:own)
      t = x(i)
      do while (t > 1)
        t = t / 3
      end do
      own = own + t
    end do
    total = own
  end subroutine

  subroutine steps(n, x, total, last)
    integer :: n, total, last, i, count
    integer(8) :: v
    real :: x(n)
    total = 0; count = -1
    ! CHECK-DAG: f90:[[@LINE+1]]:11: remark: vectorized loop
    !$omp simd private(v) reduction(+:total) lastprivate(count)
    do i = 1, n
      v = i; count = 0
      do while (v > 1)
        v = merge(3 * v + 1, v / 2, btest(v, 0)); count = count + 1
      end do
      x(i) = count; total = total + count
    end do
    last = count
  end subroutine

  subroutine collapsed(n, a, most)
    integer :: n, i, j, k
    real :: a(n, n), w(4), most
    most = 0
    ! CHECK-DAG: f90:[[@LINE+1]]:11: remark: vectorized loop
    !$omp simd collapse(2) private(w, k) reduction(max:most)
    do j = 1, n
      do i = 1, n
        do k = 1, 4
          w(k) = a(i, j) * k
        end do
        a(i, j) = w(1 + mod(int(a(i, j)), 4))
        most = max(most, a(i, j))
      end do
    end do
  end subroutine

  subroutine on_threads(n, x)
    integer :: n, i
    real :: x(n), t
    ! CHECK-DAG: f90:[[@LINE+1]]:11: remark: vectorized loop
    !$omp parallel do simd private(t)
    do i = 1, n
      t = x(i)
      do while (t > 2)
        t = sqrt(t)
      end do
      x(i) = t
    end do
  end subroutine

  subroutine spaced(n, x)
    integer :: n, i
    real :: x(n)
    ! CHECK-DAG: f90:[[@LINE+1]]:11: remark: vectorized loop: 4 lanes
    !$omp simd safelen(4)
    do i = 5, n
      if (x(i) > 1) x(i) = x(i - 4) + 1
    end do
  end subroutine
end module

subroutine try(n)
  use lanes
  real :: a(n, n), x(n), work(n + 9), most, total
  integer :: pick(n), sum, last
  pick = [(1 + mod(i, 3), i=1, n)]
  call picture(a)
  call picture(a(::2, :))
  call masked(n, a, pick)
  call collapsed(n, a, most)
  call steps(n, x, sum, last)
  call in_turn(n, x, pick, work)
  call totalled(n, x, total)
  call on_threads(n, x)
  call spaced(n, x)
  print *, a, x, most, sum, last, total
end subroutine

call try(0)
call try(3)
call try(53)
end
