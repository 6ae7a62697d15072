/* Recognising and making calls to the functions of mslc/builtins.def. */
#ifndef CUPEL_MSLC_BUILTINS_H
#define CUPEL_MSLC_BUILTINS_H

#include <llvm-c/Core.h>

typedef enum {
    MSLC_NOT_BUILTIN,
#define BUILTIN(ID, name, kind, signature) MSLC_BUILTIN_##ID,
#include "mslc/builtins.def"
#undef BUILTIN
    MSLC_BUILTIN_COUNT,
} MslcBuiltin;

typedef enum {
    MSLC_KIND_NONE,
    MSLC_KIND_POSITION,
    MSLC_KIND_PURE,
    MSLC_KIND_SIMD,
    MSLC_KIND_ORDERING,
} MslcBuiltinKind;

typedef enum {
    MSLC_MEMORY_DEVICE = 1 << 0,
    MSLC_MEMORY_THREADGROUP = 1 << 1,
    MSLC_MEMORY_TEXTURE = 1 << 2,
} MslcMemory;

typedef enum {
    MSLC_SCOPE_THREAD,
    MSLC_SCOPE_SIMDGROUP,
    MSLC_SCOPE_THREADGROUP,
    MSLC_SCOPE_DEVICE,
} MslcScope;

typedef enum {
    MSLC_MATRIX_FLOAT,
    MSLC_MATRIX_HALF,
    MSLC_MATRIX_BFLOAT,
    MSLC_MATRIX_CHAR,
    MSLC_MATRIX_UCHAR,
} MslcMatrixInput;

enum { MSLC_MAX_BUILTIN_ARGUMENTS = 11 };

/* The built-in that a value calls. Any other value gives MSLC_NOT_BUILTIN. */
MslcBuiltin mslc_builtin_called(LLVMValueRef value);
MslcBuiltinKind mslc_builtin_kind(MslcBuiltin builtin);
/* The built-in's declaration in the module, or NULL. */
LLVMValueRef mslc_builtin_find(LLVMModuleRef module, MslcBuiltin builtin);
/* The same, but one that is missing is added. */
LLVMValueRef mslc_builtin_declare(LLVMModuleRef module, MslcBuiltin builtin);

#endif
