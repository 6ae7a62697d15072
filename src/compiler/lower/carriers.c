#include "compiler/lower/carriers.h"

/* It is empty after the fork, and so not live on a path that does not fill it again. */
static Carrier add_carrier(Carriers *carriers, LLVMTypeRef type)
{
    Compilation *compilation = carriers->compilation;
    Carrier carrier = {.slot = ir_entry_alloca(compilation->kernel, type)};
    LLVMPositionBuilderBefore(compilation->builder, carriers->fork);
    carrier.unloaded = LLVMBuildLoad2(compilation->builder, type, carrier.slot, "");
    LLVMBuildStore(compilation->builder, LLVMGetPoison(type), carrier.slot);
    LIST_PUSH(compilation->scratch, &carriers->all, carrier);
    return carrier;
}

/* `passed` counts, by type, the carriers that this path has looked at. */
static Carrier free_carrier(Carriers *carriers, LLVMTypeRef type, Map *passed)
{
    size_t i = map_get_number(passed, type);
    while (i < carriers->all.count && LLVMTypeOf(carriers->all.items[i].unloaded) != type)
        i++;
    map_put_number(passed, type, i + 1);
    return i < carriers->all.count ? carriers->all.items[i] : add_carrier(carriers, type);
}

/* Where a pointer into shared memory comes from decides where that memory may lie. */
static bool can_share(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind
               ? LLVMGetPointerAddressSpace(type) <= NVPTX_GLOBAL
               : ir_scalar_bits(type) != 0;
}

void carry_slots(Carriers *carriers, ValueList slots, LLVMValueRef from, LLVMValueRef to)
{
    LLVMBuilderRef builder = carriers->compilation->builder;
    Map passed = scratch_map(carriers->compilation);
    FOR_EACH (slot, slots) {
        LLVMTypeRef type = LLVMGetAllocatedType(*slot);
        if (!can_share(type))
            continue;
        Carrier carrier = free_carrier(carriers, type, &passed);
        LLVMPositionBuilderBefore(builder, from);
        LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, *slot, ""), carrier.slot);
        LLVMPositionBuilderBefore(builder, to);
        LLVMBuildStore(builder, carrier.unloaded, *slot);
    }
}
