! On the model, a product that may be fused with a sum counts as it does in C.
! RUN: %flang_ir | %opt -S -passes='pagelane-fortran<machine=scima>' | FileCheck %s
! RUN: flang-22 %s -o %t && %t > %t.expected
! RUN: pagelane-fc -O2 --machine=scima %s -o %t && %t | diff %t.expected -
! CHECK-LABEL: @forms_(
! CHECK-COUNT-3: call contract double @llvm.fmuladd
! CHECK: fmul contract
! CHECK: fadd contract
subroutine forms(x, y)
  real(8) :: x(3), y(4)
  y(1) = x(1) * x(2) + x(3)
  y(2) = x(1) * x(3) - x(2)
  y(3) = x(1) - x(2) * x(3)
  y(4) = (x(2) + x(1) * x(1)) * (x(1) * x(1))
end subroutine

real(8) :: x(3), y(4)
x = [0.1d0, 0.7d0, 1.3d0] + command_argument_count()
call forms(x, y)
print *, y
end
