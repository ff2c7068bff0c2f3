// The µVP's instructions, which the compiler emits and lists, and the model executes.
#ifndef PAGELANE_CONFIG_UVP_H
#define PAGELANE_CONFIG_UVP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The scalar processor does a control instruction by itself. A copy uses the memory pipe.
typedef enum UvpPipe {
  PIPE_ADD,
  PIPE_MULTIPLY,
  PIPE_DIVIDE,
  PIPE_LOGIC,
  PIPE_MASK,
  PIPE_MEMORY,
  PIPE_CONTROL,
} UvpPipe;

// Name, pipe, and flops for each floating element. docs/uvp.md says what each does.
#define UVP_OPCODES(X)                                                                             \
  X(OPEN, CONTROL, 0)                                                                              \
  X(CLOSE, CONTROL, 0)                                                                             \
  X(VLEN, CONTROL, 0)                                                                              \
  X(SSET, CONTROL, 0)                                                                              \
  X(SGET, CONTROL, 0)                                                                              \
  X(VGET, CONTROL, 0)                                                                              \
  X(VPUT, CONTROL, 0)                                                                              \
  X(VLD, MEMORY, 0)                                                                                \
  X(VST, MEMORY, 0)                                                                                \
  X(VLDX, MEMORY, 0)                                                                               \
  X(VSTX, MEMORY, 0)                                                                               \
  X(SPILL, MEMORY, 0)                                                                              \
  X(RELOAD, MEMORY, 0)                                                                             \
  X(VCOPY, MEMORY, 0)                                                                              \
  X(VFILL, MEMORY, 0)                                                                              \
  X(VADD, ADD, 1)                                                                                  \
  X(VSUB, ADD, 1)                                                                                  \
  X(VMIN, ADD, 0)                                                                                  \
  X(VMAX, ADD, 0)                                                                                  \
  X(VMINU, ADD, 0)                                                                                 \
  X(VMAXU, ADD, 0)                                                                                 \
  X(VCMP, ADD, 0)                                                                                  \
  X(VCMPU, ADD, 0)                                                                                 \
  X(VCVT, ADD, 0)                                                                                  \
  X(VCVTU, ADD, 0)                                                                                 \
  X(VSUM, ADD, 1)                                                                                  \
  X(VMUL, MULTIPLY, 1)                                                                             \
  X(VFMA, MULTIPLY, 2)                                                                             \
  X(VDIV, DIVIDE, 1)                                                                               \
  X(VDIVU, DIVIDE, 0)                                                                              \
  X(VREM, DIVIDE, 0)                                                                               \
  X(VREMU, DIVIDE, 0)                                                                              \
  X(VSQRT, DIVIDE, 1)                                                                              \
  X(VAND, LOGIC, 0)                                                                                \
  X(VOR, LOGIC, 0)                                                                                 \
  X(VXOR, LOGIC, 0)                                                                                \
  X(VSHL, LOGIC, 0)                                                                                \
  X(VSHR, LOGIC, 0)                                                                                \
  X(VSAR, LOGIC, 0)                                                                                \
  X(VMOV, LOGIC, 0)                                                                                \
  X(VMRG, LOGIC, 0)                                                                                \
  X(VSEQ, LOGIC, 0)                                                                                \
  X(MAND, MASK, 0)                                                                                 \
  X(MOR, MASK, 0)                                                                                  \
  X(MEQV, MASK, 0)                                                                                 \
  X(MNOT, MASK, 0)                                                                                 \
  X(MMOV, MASK, 0)                                                                                 \
  X(MANY, MASK, 0)                                                                                 \
  X(SMOV, MASK, 0)

#define UVP_ENUMERATE(name, pipe, flops) UVP_##name,
typedef enum UvpOpcode { UVP_NO_OPCODE, UVP_OPCODES(UVP_ENUMERATE) UVP_OPCODE_COUNT } UvpOpcode;
#undef UVP_ENUMERATE

typedef struct UvpOpcodeFacts {
  const char *name;
  UvpPipe pipe;
  int flops;
} UvpOpcodeFacts;

static inline const UvpOpcodeFacts *uvp_facts(int opcode) {
#define UVP_DESCRIBE(name, pipe, flops) [UVP_##name] = {#name, PIPE_##pipe, flops},
  static const UvpOpcodeFacts facts[UVP_OPCODE_COUNT] = {UVP_OPCODES(UVP_DESCRIBE)};
#undef UVP_DESCRIBE
  return &facts[opcode];
}

// The bits of an element, from 1 to 64, with a flag for floating point.
typedef uint8_t UvpType;
enum { UVP_REAL = 0x80, UVP_SINGLE = UVP_REAL | 32, UVP_DOUBLE = UVP_REAL | 64, UVP_MASK_BIT = 1 };

static inline int uvp_bits(UvpType type) { return type & ~UVP_REAL; }
static inline int uvp_bytes(UvpType type) { return (uvp_bits(type) + 7) / 8; }

// A comparison holds for a set of these. The numbers are those of LLVM's floating predicates.
enum { UVP_EQUAL = 1, UVP_GREATER = 2, UVP_LESS = 4, UVP_UNORDERED = 8 };

typedef enum UvpFile { FILE_NONE, FILE_VECTOR, FILE_MASK, FILE_SCALAR, FILE_COUNT } UvpFile;

typedef struct UvpRegister {
  uint8_t file, index;
} UvpRegister;

enum { UVP_OPERANDS = 3, UVP_MOST_IN_FILE = UINT8_MAX };

typedef struct UvpInstruction {
  uint8_t opcode;
  UvpType type; // of the result, or of what is stored or compared
  UvpType from; // of what is converted, or of an index
  // A comparison's outcomes, an index's scale, or the opcode that a sum applies. For MANY, whether
  // it finds the lanes that stay in a loop, which only the report needs to know.
  uint8_t detail;
  UvpRegister result, operands[UVP_OPERANDS], mask;
  // For OPEN, the length of a register; its operands give the number of registers in each file.
  // For SPILL and RELOAD, a place on the stack. Else the scalar processor's cycles for an element.
  uint16_t number;
} UvpInstruction;

// A program passes an instruction as two words.
typedef union UvpWords {
  UvpInstruction instruction;
  uint64_t words[2];
} UvpWords;

// The model holds each element, and each bit of a mask, in a word.
static inline size_t uvp_register_bytes(int file, int length) {
  return sizeof(uint64_t) * (file == FILE_SCALAR ? 1 : length);
}

// The room in which OPEN saves the registers, for a loop that runs in a call from another.
static inline size_t uvp_saved_bytes(const UvpInstruction *open) {
  size_t bytes = sizeof(uint64_t); // the other loop's length
  for (int i = 0; i < UVP_OPERANDS; i++)
    bytes += open->operands[i].index * uvp_register_bytes(open->operands[i].file, open->number);
  return bytes;
}

#endif
