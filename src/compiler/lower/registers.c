/* take_ticket: in a kernel whose blocks wait on one another, numbers the blocks in the order that
 * they start, so that a block only ever waits on one that has started.
 *
 * lower_registers: derives CUDA's built-in variables from what Metal provides.
 *
 * fold_launch_constants: does the same for the few that the optimiser gains by knowing.
 */
#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

static LLVMValueRef header_axis(Compilation *compilation, size_t field, unsigned axis)
{
    return launch_field(compilation, field + sizeof(uint32_t) * axis, compilation->i32);
}

static LLVMValueRef primitive_axis(Compilation *compilation, const char *stem, unsigned axis)
{
    return build_primitive(compilation,
                           arena_format(compilation->scratch, "__msl_%s_%c", stem, "xyz"[axis]),
                           compilation->i32, NULL, 0);
}

/* Leaves the builder at the start of what was the entry block. */
static LLVMValueRef build_ticket(Compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef cell =
        LLVMAddGlobalInAddressSpace(compilation->module, compilation->i32, "ticket", NVPTX_SHARED);
    LLVMSetInitializer(cell, LLVMGetPoison(compilation->i32));

    LLVMBasicBlockRef rest = LLVMGetEntryBasicBlock(compilation->kernel);
    LLVMBasicBlockRef entry = ir_block_before(rest), draw = ir_block_before(rest);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef thread =
        build_primitive(compilation, "__msl_thread_index", compilation->i32, NULL, 0);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, thread, ""), draw, rest);

    LLVMPositionBuilderAtEnd(builder, draw);
    LLVMValueRef counter = launch_control_field(compilation, offsetof(LaunchControl, ticket));
    LLVMBuildStore(builder,
                   LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, counter,
                                      constant_i32(compilation, 1), LLVMAtomicOrderingMonotonic,
                                      false),
                   cell);
    LLVMBuildBr(builder, rest);

    ir_position(builder, LLVMGetFirstInstruction(rest));
    build_convergent(compilation, "__msl_threadgroup_barrier", compilation->void_type, NULL, 0);
    return LLVMBuildLoad2(builder, compilation->i32, cell, "");
}

void take_ticket(Compilation *compilation)
{
    /* Each pass of a kernel that pauses must find its block's state again, so it keeps its index.
     */
    if ((compilation->translation.features & (KERNEL_WAITS_ON_BLOCKS | KERNEL_PAUSES)) !=
        KERNEL_WAITS_ON_BLOCKS)
        return;
    ValueList reads = {0},
              instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (call, instructions)
        if (intrinsic_of(*call) >= INTRINSIC_BLOCK_X && intrinsic_of(*call) <= INTRINSIC_BLOCK_Z)
            LIST_PUSH(compilation->scratch, &reads, *call);
    if (!reads.count)
        return;

    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef ticket = build_ticket(compilation);
    LLVMValueRef width = header_axis(compilation, offsetof(LaunchHeader, grid), 0);
    LLVMValueRef height = header_axis(compilation, offsetof(LaunchHeader, grid), 1);
    LLVMValueRef row = LLVMBuildUDiv(builder, ticket, width, ""), index[3];
    index[0] = LLVMBuildURem(builder, ticket, width, "");
    index[1] = LLVMBuildURem(builder, row, height, "");
    index[2] = LLVMBuildUDiv(builder, row, height, "");
    FOR_EACH (call, reads)
        ir_replace(*call, index[intrinsic_of(*call) - INTRINSIC_BLOCK_X]);
}

static LLVMValueRef lower_register(Compilation *compilation, LLVMValueRef call)
{
    Intrinsic intrinsic = intrinsic_of(call);
    unsigned axis = (intrinsic - INTRINSIC_THREAD_X) % 3;
    if (intrinsic >= INTRINSIC_THREAD_X && intrinsic <= INTRINSIC_THREAD_Z)
        return primitive_axis(compilation, "thread", axis);
    if (intrinsic >= INTRINSIC_BLOCK_SIZE_X && intrinsic <= INTRINSIC_BLOCK_SIZE_Z)
        return primitive_axis(compilation, "block_size", axis);
    if (intrinsic >= INTRINSIC_GRID_SIZE_X && intrinsic <= INTRINSIC_GRID_SIZE_Z)
        return header_axis(compilation, offsetof(LaunchHeader, grid), axis);
    if (intrinsic >= INTRINSIC_BLOCK_X && intrinsic <= INTRINSIC_BLOCK_Z) {
        LLVMValueRef group = primitive_axis(compilation, "group", axis);
        return LLVMBuildAdd(compilation->builder, group,
                            header_axis(compilation, offsetof(LaunchHeader, block_origin), axis),
                            "");
    }
    if (intrinsic == INTRINSIC_LANE)
        return build_primitive(compilation, "__msl_lane", compilation->i32, NULL, 0);
    if (intrinsic == INTRINSIC_REQUIRE) {
        compilation->translation.features |=
            (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
        return call;
    }
    return NULL;
}

void lower_registers(Compilation *compilation)
{
    replace_instructions(compilation, lower_register);
}

static LLVMValueRef lower_early(Compilation *compilation, LLVMValueRef call)
{
    switch (intrinsic_of(call)) {
    case INTRINSIC_WARP_SIZE: return constant_i32(compilation, WARP_SIZE);
    case INTRINSIC_LAUNCH_HEADER:
        return LLVMConstAddrSpaceCast(launch_address(compilation, 0), compilation->pointer);
    default: return NULL;
    }
}

void fold_launch_constants(Compilation *compilation)
{
    replace_instructions(compilation, lower_early);
}
