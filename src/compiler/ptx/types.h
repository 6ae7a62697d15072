/* PTX's types and state spaces. */
#ifndef CUPEL_COMPILER_PTX_TYPES_H
#define CUPEL_COMPILER_PTX_TYPES_H

#include "support/arena.h"

typedef enum { KIND_BITS, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT } PtxKind;

/* X(name, spelling, kind, bits, the type of each element of a packed pair or else itself) */
#define PTX_TYPES(X)                          \
    X(PRED, "pred", KIND_BITS, 1, PRED)       \
    X(B1, "b1", KIND_BITS, 1, B1)             \
    X(B8, "b8", KIND_BITS, 8, B8)             \
    X(B16, "b16", KIND_BITS, 16, B16)         \
    X(B32, "b32", KIND_BITS, 32, B32)         \
    X(B64, "b64", KIND_BITS, 64, B64)         \
    X(B128, "b128", KIND_BITS, 128, B128)     \
    X(U2, "u2", KIND_UNSIGNED, 2, U2)         \
    X(U4, "u4", KIND_UNSIGNED, 4, U4)         \
    X(U8, "u8", KIND_UNSIGNED, 8, U8)         \
    X(U16, "u16", KIND_UNSIGNED, 16, U16)     \
    X(U32, "u32", KIND_UNSIGNED, 32, U32)     \
    X(U64, "u64", KIND_UNSIGNED, 64, U64)     \
    X(S2, "s2", KIND_SIGNED, 2, S2)           \
    X(S4, "s4", KIND_SIGNED, 4, S4)           \
    X(S8, "s8", KIND_SIGNED, 8, S8)           \
    X(S16, "s16", KIND_SIGNED, 16, S16)       \
    X(S32, "s32", KIND_SIGNED, 32, S32)       \
    X(S64, "s64", KIND_SIGNED, 64, S64)       \
    X(E4M3, "e4m3", KIND_FLOAT, 8, E4M3)      \
    X(E5M2, "e5m2", KIND_FLOAT, 8, E5M2)      \
    X(F16, "f16", KIND_FLOAT, 16, F16)        \
    X(BF16, "bf16", KIND_FLOAT, 16, BF16)     \
    X(TF32, "tf32", KIND_FLOAT, 32, TF32)     \
    X(F32, "f32", KIND_FLOAT, 32, F32)        \
    X(F64, "f64", KIND_FLOAT, 64, F64)        \
    X(U16X2, "u16x2", KIND_UNSIGNED, 32, U16) \
    X(S16X2, "s16x2", KIND_SIGNED, 32, S16)   \
    X(E4M3X2, "e4m3x2", KIND_FLOAT, 16, E4M3) \
    X(E5M2X2, "e5m2x2", KIND_FLOAT, 16, E5M2) \
    X(F16X2, "f16x2", KIND_FLOAT, 32, F16)    \
    X(BF16X2, "bf16x2", KIND_FLOAT, 32, BF16)

typedef enum {
    PTX_UNTYPED,
#define AS_ENUMERATOR(name, spelling, kind, bits, element) PTX_##name,
    PTX_TYPES(AS_ENUMERATOR)
#undef AS_ENUMERATOR
        PTX_TYPE_COUNT
} PtxType;

typedef struct {
    const char *name;
    PtxKind kind;
    unsigned bits;
    PtxType element;
} PtxTypeInfo;

extern const PtxTypeInfo ptx_types[PTX_TYPE_COUNT];

/* The memory spaces have NVPTX's numbers. */
typedef enum {
    PTX_GENERIC = 0,
    PTX_GLOBAL = 1,
    PTX_SHARED = 3,
    PTX_CONST = 4,
    PTX_LOCAL = 5,
    PTX_PARAM,
    PTX_REG,
} PtxSpace;

/* Both take a word without its dot, and answer PTX_UNTYPED or PTX_GENERIC if it is not one. */
PtxType ptx_type_named(const char *word);
PtxSpace ptx_space_named(const char *word);

static inline bool ptx_is_packed(PtxType type)
{
    return ptx_types[type].element != type;
}

static inline bool ptx_is_signed(PtxType type)
{
    return ptx_types[type].kind == KIND_SIGNED;
}

static inline bool ptx_is_float(PtxType type)
{
    return ptx_types[type].kind == KIND_FLOAT;
}

#endif
