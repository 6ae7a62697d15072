#include "mslc/cpu/access.h"

enum { MAX_PEELING_DEPTH = 8, MAX_DISPLACEMENT = 1 << 24 };

static bool keeps_alignment(Widener *widener, LLVMValueRef address, unsigned alignment)
{
    ElementAddress sum = ir_element_address(widener->arena, widener->backend->module, address);
    FOR_EACH (term, sum.terms)
        if (low_bit(term->stride) +
                shape_low_zeros(analysis_shape(widener->analysis, term->index)) <
            low_bit(alignment))
            return false;
    return sum.offset % alignment == 0;
}

/* A CPU performs a misaligned access, so it is enough to notice it by the time the warp ends. The
 * test moves to the pointer that the address derives from, which is often uniform. */
static void test_alignment(Widener *widener, LLVMValueRef address, unsigned alignment)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef i32 = widener->backend->i32;
    while (ir_opcode(address) == LLVMGetElementPtr && keeps_alignment(widener, address, alignment))
        address = LLVMGetOperand(address, 0);
    const Shape *shape = analysis_shape(widener->analysis, address);
    if (shape_low_zeros(shape) >= low_bit(alignment) ||
        map_get_number(&widener->alignment_tested, address) >= alignment)
        return;
    map_put_number(&widener->alignment_tested, address, alignment);

    bool alike = shape->row == CPU_LANES;
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        alike &= shape_distance(shape, lane, CPU_LANES, 64) % alignment == 0;
    LLVMValueRef bits =
        wide_resize(widener, wide_part(widener, address, 0, alike ? 0 : EVERY_LANE), i32, false);
    bits = LLVMBuildAnd(builder, bits, wide_number(LLVMTypeOf(bits), alignment - 1), "");
    if (!alike) {
        LLVMValueRef wrong = LLVMBuildFreeze(builder, LLVMBuildIsNotNull(builder, bits, ""), "");
        bits = wide_mask_bits(widener, wide_both(widener, widener->mask, wrong));
    }
    LLVMValueRef so_far = LLVMBuildLoad2(builder, i32, widener->misaligned, "");
    LLVMBuildStore(builder, LLVMBuildOr(builder, so_far, bits, ""), widener->misaligned);
}

static bool is_atomic(LLVMValueRef instruction)
{
    return LLVMIsAAtomicCmpXchgInst(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
}

static unsigned access_flags(LLVMValueRef instruction)
{
    return (LLVMIsAStoreInst(instruction) ? 0 : CPU_ACCESS_READ) |
           (LLVMIsALoadInst(instruction) ? 0 : CPU_ACCESS_WRITE) |
           (is_atomic(instruction) ? CPU_ACCESS_ATOMIC : 0) |
           (ir_space(ir_accessed_address(instruction)) == MSLC_COHERENT ? CPU_ACCESS_COHERENT : 0);
}

/* <32 x i64> (ptr group, <32 x i64> addresses, i32 lanes, i32 size, i32 alignment, i32 flags) */
static void define_translation(Widener *widener, const char *name)
{
    Backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef vector = LLVMVectorType(backend->i64, CPU_LANES), i32 = backend->i32;
    LLVMTypeRef types[] = {backend->pointer, vector, i32, i32, i32, i32};
    LLVMValueRef function =
        lanes_add_function(backend, name, LLVMFunctionType(vector, types, COUNT_OF(types), false));
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(builder);
    LLVMPositionBuilderAtEnd(builder, LLVMGetEntryBasicBlock(function));

    LLVMValueRef arguments[COUNT_OF(types)], array = LLVMBuildAlloca(builder, vector, "");
    LLVMGetParams(function, arguments);
    LLVMBuildStore(builder, arguments[1], array);
    arguments[1] = array;
    types[1] = backend->pointer;
    LLVMValueRef hook =
        LLVMBuildLoad2(builder, backend->pointer,
                       cpu_offset(backend, arguments[0], offsetof(CpuGroup, translate)), "");
    LLVMBuildCall2(builder, LLVMFunctionType(backend->nothing, types, COUNT_OF(types), false), hook,
                   arguments, COUNT_OF(types), "");
    LLVMBuildRet(builder, LLVMBuildLoad2(builder, vector, array, ""));
    LLVMPositionBuilderAtEnd(builder, caller);
}

/* Lane 0 stands for all where they load or store at one address. */
static LLVMValueRef translate(Widener *widener, const Access *access, LLVMValueRef instruction,
                              LLVMTypeRef type)
{
    static const char name[] = "lanes.translate";
    const Backend *backend = widener->backend;
    if (!LLVMGetNamedFunction(backend->module, name))
        define_translation(widener, name);
    bool once = shape_is_uniform(access->shape) &&
                (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction));
    LLVMValueRef addresses = wide_part(widener, access->address, 0, EVERY_LANE);
    LLVMValueRef lanes = once ? cpu_int32(backend, 1) : wide_mask_bits(widener, widener->mask);
    uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(backend->module), type);
    return ir_call(widener->builder, name, LLVMTypeOf(addresses),
                   IR_ARGUMENTS(widener->group, addresses, lanes,
                                cpu_int32(backend, (uint32_t)size),
                                cpu_int32(backend, LLVMGetAlignment(instruction)),
                                cpu_int32(backend, access_flags(instruction))));
}

Access access_begin(Widener *widener, LLVMValueRef instruction, LLVMTypeRef type)
{
    Access access = {.address = ir_accessed_address(instruction)};
    unsigned space = ir_space(access.address);
    access.shape = analysis_shape(widener->analysis, access.address);
    access.local = space_is_local(space);
    access.shared = !access.local && (is_atomic(instruction) || LLVMGetVolatile(instruction));
    bool checked = widener->backend->kernel->request->flags & MSLC_CHECK_ACCESSES;
    if (checked && (space == MSLC_DEVICE || space == MSLC_COHERENT))
        access.translated = translate(widener, &access, instruction, type);
    else
        test_alignment(widener, access.address, LLVMGetAlignment(instruction));
    return access;
}

LLVMValueRef access_address(Widener *widener, const Access *access, unsigned lane, int64_t offset)
{
    LLVMValueRef address = access->translated;
    if (!address)
        address = wide_part(widener, access->address, 0, lane);
    else if (lane != EVERY_LANE)
        address = LLVMBuildExtractElement(widener->builder, address,
                                          cpu_int32(widener->backend, lane), "");
    if (offset == 0)
        return address;
    return LLVMBuildAdd(widener->builder, address,
                        wide_number(LLVMTypeOf(address), (uint64_t)offset), "");
}

LLVMValueRef access_pointer(Widener *widener, LLVMValueRef window, LLVMValueRef address)
{
    const Backend *backend = widener->backend;
    if (wide_element_type(address) == backend->i32)
        return LLVMBuildGEP2(widener->builder, backend->i8, window, &address, 1, "");
    return LLVMBuildIntToPtr(widener->builder, address, wide_like(backend->pointer, address), "");
}

/* Splits the low 32 bits of a value into a rest, which is returned, and a constant. LLVM cannot do
 * so through the extension to 64 bits, since it does not know that a valid offset is small. */
static LLVMValueRef peel_constant(Widener *widener, LLVMValueRef value, unsigned depth,
                                  uint32_t *constant)
{
    LLVMTypeRef i32 = widener->backend->i32;
    *constant = 0;
    if (LLVMIsAConstantInt(value) && ir_scalar_bits(LLVMTypeOf(value)) <= 64) {
        *constant = (uint32_t)LLVMConstIntGetZExtValue(value);
        return LLVMConstNull(i32);
    }
    LLVMOpcode opcode = depth < MAX_PEELING_DEPTH ? LLVMGetInstructionOpcode(value) : 0;
    bool resizes = opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt;
    if (resizes && ir_scalar_bits(LLVMTypeOf(LLVMGetOperand(value, 0))) >= 32)
        return peel_constant(widener, LLVMGetOperand(value, 0), depth + 1, constant);
    bool scales = (opcode == LLVMMul || opcode == LLVMShl) && LLVMTypeOf(value) == i32 &&
                  LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    if (opcode != LLVMAdd && !scales)
        return wide_resize(widener, value, i32, false);

    uint32_t other;
    LLVMValueRef left = peel_constant(widener, LLVMGetOperand(value, 0), depth + 1, constant);
    LLVMValueRef right = peel_constant(widener, LLVMGetOperand(value, 1), depth + 1, &other);
    if (scales) {
        *constant = opcode == LLVMMul ? *constant * other : *constant << other % 32;
        right = LLVMGetOperand(value, 1);
    } else {
        *constant += other;
    }
    return LLVMBuildBinOp(widener->builder, opcode, left, right, "");
}

LLVMValueRef access_lane_pointer(Widener *widener, const Access *access, unsigned lane,
                                 int64_t offset)
{
    LLVMValueRef address = access_address(widener, access, lane, offset);
    if (access->local) {
        uint32_t constant;
        LLVMValueRef rest = peel_constant(widener, address, 0, &constant);
        if (constant + MAX_DISPLACEMENT < 2U * MAX_DISPLACEMENT)
            return cpu_offset(widener->backend, access_pointer(widener, widener->window, rest),
                              (uint64_t)(int32_t)constant);
    }
    return access_pointer(widener, widener->window, address);
}

LLVMTypeRef access_stored_type(const Backend *backend, LLVMTypeRef type, unsigned part)
{
    if (LLVMGetTypeKind(wide_source_part(backend, type, part, NULL)) == LLVMPointerTypeKind)
        return backend->i64;
    LLVMTypeRef held = wide_part_type(backend, type, part, 0);
    if (LLVMGetTypeKind(held) == LLVMHalfTypeKind)
        return backend->i16;
    return held == backend->i1 ? backend->i8 : held;
}

LLVMValueRef access_convert(Widener *widener, LLVMValueRef value, LLVMTypeRef element)
{
    if (ir_scalar_bits(wide_element_type(value)) == ir_scalar_bits(element))
        return LLVMBuildBitCast(widener->builder, value, wide_like(element, value), "");
    return wide_resize(widener, value, element, false);
}
