#include "mslc/builtins.h"

#include "support/text.h"

#include <string.h>

#define PREFIX "__mslc_"

static const struct {
    const char *symbol;
    MslcBuiltinKind kind;
    const char *signature;
} builtins[] = {
    {NULL, MSLC_KIND_NONE, NULL},
#define BUILTIN(ID, name, kind, signature) {PREFIX #name, MSLC_KIND_##kind, signature},
#include "mslc/builtins.def"
#undef BUILTIN
};

MslcBuiltin mslc_builtin_called(LLVMValueRef value)
{
    if (!LLVMIsACallInst(value))
        return MSLC_NOT_BUILTIN;
    size_t length;
    const char *symbol = LLVMGetValueName2(LLVMGetCalledValue(value), &length);
    if (!length || !string_starts_with(symbol, PREFIX))
        return MSLC_NOT_BUILTIN;
    for (MslcBuiltin builtin = MSLC_NOT_BUILTIN + 1; builtin < MSLC_BUILTIN_COUNT; builtin++)
        if (string_equals(symbol, builtins[builtin].symbol))
            return builtin;
    return MSLC_NOT_BUILTIN;
}

MslcBuiltinKind mslc_builtin_kind(MslcBuiltin builtin)
{
    return builtins[builtin].kind;
}

static LLVMTypeRef signature_type(LLVMContextRef context, char letter)
{
    switch (letter) {
    case 'b': return LLVMInt1TypeInContext(context);
    case 'i': return LLVMInt32TypeInContext(context);
    case 'f': return LLVMFloatTypeInContext(context);
    case 'F': return LLVMVectorType(LLVMFloatTypeInContext(context), 2);
    case 'I': return LLVMVectorType(LLVMInt32TypeInContext(context), 4);
    default: return LLVMVoidTypeInContext(context);
    }
}

LLVMValueRef mslc_builtin_find(LLVMModuleRef module, MslcBuiltin builtin)
{
    return LLVMGetNamedFunction(module, builtins[builtin].symbol);
}

LLVMValueRef mslc_builtin_declare(LLVMModuleRef module, MslcBuiltin builtin)
{
    LLVMValueRef function = mslc_builtin_find(module, builtin);
    if (function)
        return function;

    const char *signature = builtins[builtin].signature;
    LLVMTypeRef types[1 + MSLC_MAX_BUILTIN_ARGUMENTS] = {0};
    unsigned count = (unsigned)strlen(signature);
    for (unsigned i = 0; i < count; i++)
        types[i] = signature_type(LLVMGetModuleContext(module), signature[i]);
    return LLVMAddFunction(module, builtins[builtin].symbol,
                           LLVMFunctionType(types[0], types + 1, count - 1, false));
}
