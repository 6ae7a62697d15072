/* Variables in memory, and their initialisers. */
#include "compiler/ptx/operation.h"
#include "compiler/stored.h"

LLVMLinkage ptx_llvm_linkage(PtxLinkage linkage, bool is_defined)
{
    if (!is_defined || linkage == LINKAGE_VISIBLE || linkage == LINKAGE_EXTERN)
        return LLVMExternalLinkage;
    return linkage == LINKAGE_WEAK ? LLVMWeakODRLinkage : LLVMInternalLinkage;
}

static unsigned element_size(const PtxVariable *variable)
{
    return ptx_types[variable->type].bits / 8;
}

LLVMTypeRef ptx_storage_type(const PtxLowering *lowering, const PtxVariable *variable)
{
    /* Bytes that are passed to or from a function travel as words where they can. */
    bool in_words = variable->space == PTX_PARAM && element_size(variable) == 1 &&
                    variable->size % 4 == 0 && variable->alignment >= 4;
    unsigned size = in_words ? 4 : element_size(variable);
    LLVMTypeRef element = LLVMIntTypeInContext(lowering->context, 8 * size);
    if (!variable->dimensions.count && variable->lanes == 1)
        return element;
    return LLVMArrayType2(element, variable->size / size);
}

LLVMValueRef ptx_declare_global(PtxLowering *lowering, const PtxVariable *variable)
{
    bool is_defined = variable->linkage != LINKAGE_EXTERN;
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(
        lowering->module, ptx_storage_type(lowering, variable), variable->name, variable->space);
    LLVMSetAlignment(global, variable->alignment);
    LLVMSetLinkage(global, ptx_llvm_linkage(variable->linkage, is_defined));
    if (variable->managed)
        LLVMSetSection(global, MANAGED_SECTION);
    /* The host may read and write it by name. */
    LLVMSetExternallyInitialized(global, is_defined && variable->space != PTX_SHARED);
    return global;
}

static LLVMValueRef constant_address(PtxLowering *lowering, const PtxOperand *operand,
                                     LLVMTypeRef type)
{
    const PtxSymbol *symbol = ptx_lookup(lowering, operand->name);
    LLVMValueRef target = symbol && symbol->kind == SYMBOL_VARIABLE ? symbol->storage[0] : NULL;
    if (!target || !LLVMIsAGlobalValue(target) || symbol->space == PTX_SHARED ||
        ir_scalar_bits(type) != 64) {
        ptx_fail(lowering, "the address of '%s' cannot initialise this variable", operand->name);
        return LLVMConstNull(type);
    }
    return ptx_read(lowering, operand, PTX_U64);
}

/* Fills `count` elements from an initialiser of dimension `level`. Vector lanes are a last
 * dimension, and inner braces may be left out. */
static void initialise(PtxLowering *lowering, const PtxVariable *variable,
                       const PtxOperand *initialiser, size_t level, LLVMValueRef *elements,
                       uint64_t count)
{
    LLVMTypeRef type = LLVMIntTypeInContext(lowering->context, 8 * element_size(variable));
    bool is_nested = initialiser->kind == OPERAND_VECTOR && initialiser->items.count &&
                     initialiser->items.items[0].kind == OPERAND_VECTOR;
    uint64_t length =
        is_nested && level < variable->dimensions.count ? variable->dimensions.items[level] : count;
    if (count == 0 || initialiser->items.count > length ||
        (is_nested && level >= variable->dimensions.count)) {
        ptx_fail(lowering, "the initialiser of '%s' has too many elements", variable->name);
    } else if (initialiser->kind == OPERAND_VECTOR) {
        uint64_t stride = count / length;
        for (size_t i = 0; i < initialiser->items.count && !lowering->failed; i++)
            initialise(lowering, variable, &initialiser->items.items[i], level + 1,
                       elements + i * stride, stride);
    } else if (initialiser->kind == OPERAND_NAME) {
        *elements = constant_address(lowering, initialiser, type);
    } else {
        *elements = LLVMConstBitCast(ptx_constant(lowering, initialiser, variable->type), type);
    }
}

static LLVMValueRef initial_value(PtxLowering *lowering, const PtxVariable *variable,
                                  LLVMTypeRef type)
{
    bool is_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    LLVMTypeRef element = is_array ? LLVMGetElementType(type) : type;
    uint64_t count = variable->size / element_size(variable);
    Arena scratch = {0};
    LLVMValueRef *elements = ARENA_NEW(&scratch, LLVMValueRef, count + 1),
                 zero = LLVMConstNull(element);
    for (uint64_t i = 0; i <= count; i++)
        elements[i] = zero;
    initialise(lowering, variable, &variable->initialiser, 0, elements, count);
    LLVMValueRef value = is_array ? LLVMConstArray2(element, elements, count) : *elements;
    arena_free(&scratch);
    return value;
}

void ptx_define_global(PtxLowering *lowering, const PtxVariable *variable, LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (variable->linkage == LINKAGE_EXTERN)
        return;
    if (variable->initialiser.kind != OPERAND_NONE)
        LLVMSetInitializer(global, initial_value(lowering, variable, type));
    else
        LLVMSetInitializer(global, variable->space == PTX_SHARED ? LLVMGetUndef(type)
                                                                 : LLVMConstNull(type));
}
