! What pagelane-fortran makes of flang's IR.
! RUN: %flang_ir | %opt -S -passes=pagelane-fortran | FileCheck %s

! CHECK-LABEL: define void @scale_(
! CHECK: [[EXCESS:%.*]] = sub i64 {{%.*}}, 4
! CHECK: icmp ne i64 [[EXCESS]], 0
! CHECK: br i1 {{%.*}}, label %strided
! CHECK: mul nsw i64 {{%.*}}, 4{{$}}
! CHECK: call void @scale_.strided(ptr %0)
subroutine scale(x)
  real :: x(:)
  do i = 1, size(x)
    x(i) = 2 * x(i)
  end do
end subroutine

! CHECK-LABEL: define void @first_(
! CHECK-NOT: strided
subroutine first(x)
  real :: x(:)
  x(2) = 0
end subroutine

! CHECK-LABEL: define void @shifted_(
! CHECK-NOT: {{call.*(malloc|free|memcpy)}}
! CHECK: ret void
subroutine shifted(p, s)
  real, allocatable :: p(:, :)
  real :: s(3)
  do j = 1, size(p, 2)
    s = s + p(1, j) * [p(2, j), 1., 2.]
  end do
end subroutine

! CHECK-LABEL: define void @marked_(
! CHECK-NOT: call
! CHECK: br label {{.*}} !llvm.loop
subroutine marked(n, x)
  real :: x(n)
  named: do concurrent (i = 1:n, &
      x(i) >= 0) local(t)
    t = x(i)
    x(i) = t * t
  end do named
end subroutine

! CHECK-LABEL: define internal void @scale_.strided(
! CHECK: !{!"pagelane.fortran.concurrent", i32 1}
