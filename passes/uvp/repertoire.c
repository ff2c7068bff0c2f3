// The tables from LLVM's operations to the µVP's.
#include "passes/uvp/repertoire.h"

#include "passes/ir/utilities.h"

typedef struct Named {
  const char *name;
  UvpOpcode opcode;
} Named;

static const Named intrinsics[] = {
    {"llvm.vp.gather", UVP_VLD},   {"llvm.vp.scatter", UVP_VST}, {"llvm.fmuladd", UVP_VFMA},
    {"llvm.fma", UVP_VFMA},        {"llvm.sqrt", UVP_VSQRT},     {"llvm.fabs", UVP_VAND},
    {"llvm.copysign", UVP_VOR},    {"llvm.abs", UVP_VMAX},       {"llvm.smin", UVP_VMIN},
    {"llvm.smax", UVP_VMAX},       {"llvm.umin", UVP_VMINU},     {"llvm.umax", UVP_VMAXU},
    {"llvm.minnum", UVP_VMIN},     {"llvm.maxnum", UVP_VMAX},    {"llvm.minimumnum", UVP_VMIN},
    {"llvm.maximumnum", UVP_VMAX}, {"llvm.fshl", UVP_VOR},       {"llvm.fshr", UVP_VOR},
    {"llvm.usub.sat", UVP_VSUB},   {"llvm.uadd.sat", UVP_VADD},  {"llvm.ssub.sat", UVP_VSUB},
    {"llvm.sadd.sat", UVP_VADD},   {"llvm.scmp", UVP_VCMP},      {"llvm.ucmp", UVP_VCMPU},
    {"llvm.stepvector", UVP_VSEQ}};

static const Named reductions[] = {
    {"llvm.vp.reduce.add", UVP_VADD},     {"llvm.vp.reduce.fadd", UVP_VADD},
    {"llvm.vp.reduce.mul", UVP_VMUL},     {"llvm.vp.reduce.fmul", UVP_VMUL},
    {"llvm.vp.reduce.and", UVP_VAND},     {"llvm.vp.reduce.or", UVP_VOR},
    {"llvm.vp.reduce.xor", UVP_VXOR},     {"llvm.vp.reduce.smin", UVP_VMIN},
    {"llvm.vp.reduce.smax", UVP_VMAX},    {"llvm.vp.reduce.umin", UVP_VMINU},
    {"llvm.vp.reduce.umax", UVP_VMAXU},   {"llvm.vp.reduce.fminimum", UVP_VMIN},
    {"llvm.vp.reduce.fmaximum", UVP_VMAX}};

static const UvpOpcode operations[] = {
    [LLVMAdd] = UVP_VADD,       [LLVMFAdd] = UVP_VADD,      [LLVMSub] = UVP_VSUB,
    [LLVMFSub] = UVP_VSUB,      [LLVMMul] = UVP_VMUL,       [LLVMFMul] = UVP_VMUL,
    [LLVMSDiv] = UVP_VDIV,      [LLVMFDiv] = UVP_VDIV,      [LLVMUDiv] = UVP_VDIVU,
    [LLVMSRem] = UVP_VREM,      [LLVMURem] = UVP_VREMU,     [LLVMShl] = UVP_VSHL,
    [LLVMLShr] = UVP_VSHR,      [LLVMAShr] = UVP_VSAR,      [LLVMAnd] = UVP_VAND,
    [LLVMOr] = UVP_VOR,         [LLVMXor] = UVP_VXOR,       [LLVMFNeg] = UVP_VXOR,
    [LLVMICmp] = UVP_VCMP,      [LLVMFCmp] = UVP_VCMP,      [LLVMSelect] = UVP_VMRG,
    [LLVMLoad] = UVP_VLD,       [LLVMStore] = UVP_VST,      [LLVMGetElementPtr] = UVP_VADD,
    [LLVMTrunc] = UVP_VCVTU,    [LLVMZExt] = UVP_VCVTU,     [LLVMSExt] = UVP_VCVT,
    [LLVMFPToUI] = UVP_VCVTU,   [LLVMFPToSI] = UVP_VCVT,    [LLVMUIToFP] = UVP_VCVTU,
    [LLVMSIToFP] = UVP_VCVT,    [LLVMFPTrunc] = UVP_VCVT,   [LLVMFPExt] = UVP_VCVT,
    [LLVMPtrToInt] = UVP_VCVTU, [LLVMIntToPtr] = UVP_VCVTU, [LLVMBitCast] = UVP_VMOV,
    [LLVMFreeze] = UVP_VMOV,    [LLVMPHI] = UVP_VMOV};

static UvpOpcode find_named(Value call, const Named *table, int count) {
  for (int i = 0; i < count; i++)
    if (ir_is_intrinsic(call, table[i].name))
      return table[i].opcode;
  return UVP_NO_OPCODE;
}

UvpType uvp_type_of(Type type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMScalableVectorTypeKind:
    return LLVMGetVectorSize(type) == 1 ? uvp_type_of(LLVMGetElementType(type)) : 0;
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
  case LLVMPointerTypeKind:
    return LLVMGetPointerAddressSpace(type) ? 0 : 64;
  case LLVMFloatTypeKind:
    return UVP_SINGLE;
  case LLVMDoubleTypeKind:
    return UVP_DOUBLE;
  default:
    return 0;
  }
}

UvpOpcode uvp_reduction_of(Value call) {
  return find_named(call, reductions, COUNT_OF(reductions));
}

UvpOpcode uvp_opcode_of(Value instruction) {
  int opcode = ir_opcode(instruction);
  if (opcode != LLVMCall)
    return opcode < COUNT_OF(operations) ? operations[opcode] : UVP_NO_OPCODE;
  bool is_funnel =
      ir_is_intrinsic(instruction, "llvm.fshl") || ir_is_intrinsic(instruction, "llvm.fshr");
  if (is_funnel && !LLVMIsConstant(LLVMGetOperand(instruction, 2)) &&
      __builtin_popcount(uvp_type_of(LLVMTypeOf(instruction))) != 1)
    return UVP_NO_OPCODE;
  return uvp_reduction_of(instruction) ? UVP_VSUM
                                       : find_named(instruction, intrinsics, COUNT_OF(intrinsics));
}

uint64_t uvp_easy_divisor(const Figures *figures, Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  if ((!is_signed && opcode != LLVMUDiv && opcode != LLVMURem) ||
      figures->vector.divide <= EASY_DIVISION_ADDS)
    return 0;
  Value right = LLVMGetOperand(instruction, 1);
  right = ir_is_vector(LLVMTypeOf(right)) ? llvm_splat_of(right) : right;
  int64_t divisor;
  if (!right || !ir_constant(right, &divisor) || divisor < 2)
    return 0;
  bool shifts = is_signed && !(divisor & (divisor - 1));
  return shifts || LLVMGetIntTypeWidth(LLVMTypeOf(right)) <= 32 ? divisor : 0;
}
