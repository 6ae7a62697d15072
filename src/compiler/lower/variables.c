/* lower_variables: decides where each variable lives, and reaches it there.
 *
 * The module's variables lie in the segments that the launch header names. Shared variables are
 * threadgroup memory as far as they fit; the largest of the rest move to the pool. The device
 * library's tables become constant arrays.
 *
 * Ensures: the globals still in use are threadgroup variables, constant arrays and the arguments.
 */
#include "compiler/analysis/origins.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

enum { TICKET_BYTES = 16 };

typedef struct {
    Map pool_offsets; /* plus one */
    LLVMValueRef slot, pool, segments[SEGMENT_COUNT];
    bool pool_dynamic;
} Placement;

static uint64_t threadgroup_size(Compilation *compilation, LLVMValueRef variable)
{
    uint64_t size = ir_object_size(compilation->module, variable);
    return align_up(size ? size : 1,
                    align_up(ir_object_alignment(compilation->module, variable), 16));
}

static void place_shared_variables(Compilation *compilation, Placement *placement)
{
    Translation *translation = &compilation->translation;
    ValueList kept = {0};
    uint64_t total = 0, pooled = 0;
    bool has_dynamic = false;
    FOR_EACH_GLOBAL (variable, compilation->module) {
        has_dynamic |= ir_space(variable) == NVPTX_SHARED && LLVMIsDeclaration(variable) &&
                       ir_is_used(variable);
        if (ir_space(variable) == NVPTX_SHARED && !LLVMIsDeclaration(variable) &&
            ir_is_used(variable)) {
            LIST_PUSH(compilation->scratch, &kept, variable);
            total += threadgroup_size(compilation, variable);
        }
    }
    /* Threadgroup memory does not outlast a pause. */
    uint64_t ticket = translation->features & KERNEL_WAITS_ON_BLOCKS ? TICKET_BYTES : 0;
    uint64_t room = translation->features & KERNEL_PAUSES ? 0 : THREADGROUP_MEMORY_LIMIT - ticket;
    while (total > room && kept.count) {
        LLVMValueRef *largest = kept.items;
        FOR_EACH (variable, kept)
            if (threadgroup_size(compilation, *variable) > threadgroup_size(compilation, *largest))
                largest = variable;
        pooled = align_up(pooled, ir_object_alignment(compilation->module, *largest));
        map_put_number(&placement->pool_offsets, *largest, pooled + 1);
        pooled += threadgroup_size(compilation, *largest);
        total -= threadgroup_size(compilation, *largest);
        *largest = kept.items[--kept.count];
    }
    /* Tests at each access would break up a matrix kernel's loads, and dynamic arrays need room. */
    if (pooled && pooled <= 2 * (room - total) && !has_dynamic &&
        !(translation->features & KERNEL_USES_MATRICES) &&
        !(compilation->variant.flags & VARIANT_DEBUGGED)) {
        LLVMTypeRef type = LLVMArrayType2(compilation->i8, room - total);
        LLVMValueRef window =
            LLVMAddGlobalInAddressSpace(compilation->module, type, POOL_WINDOW, NVPTX_SHARED);
        LLVMSetInitializer(window, LLVMGetUndef(type));
        LLVMSetAlignment(window, 16);
        total = room;
    }
    translation->threadgroup_bytes = (uint32_t)(total + ticket);
    translation->pool_block_bytes = (uint32_t)align_up(pooled, 256);
}

static LLVMValueRef pool_slot(Compilation *compilation, Placement *placement)
{
    if (!placement->slot)
        placement->slot = build_pool_slot(compilation);
    return placement->slot;
}

/* The offset in a slot of the given thread's part. */
static LLVMValueRef thread_part(Compilation *compilation, LLVMValueRef thread)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef before = LLVMBuildMul(
        builder, thread, constant_i32(compilation, compilation->translation.pool_thread_bytes), "");
    LLVMValueRef offset = LLVMBuildAdd(
        builder, before, constant_i32(compilation, compilation->translation.pool_block_bytes), "");
    return LLVMBuildZExt(builder, offset, compilation->i64, "");
}

static LLVMValueRef shared_address(Compilation *compilation, Placement *placement,
                                   LLVMValueRef variable)
{
    LLVMBuilderRef builder = compilation->builder;
    size_t pool_offset = map_get_number(&placement->pool_offsets, variable);
    bool dynamic = LLVMIsDeclaration(variable);
    if (dynamic && !placement->pool_dynamic) {
        compilation->translation.features |= KERNEL_USES_DYNAMIC_SHARED;
        return build_primitive(compilation, "__msl_dynamic_shared", LLVMTypeOf(variable), NULL, 0);
    }
    if (!dynamic && !pool_offset)
        return variable;

    if (dynamic)
        compilation->translation.features |= KERNEL_POOLS_DYNAMIC;
    if (string_equals(compilation->translation.variant_name, "plain"))
        compilation->translation.variant_name = "pooled";
    if (!placement->pool)
        placement->pool = ir_call(builder, POOL_MARKER, LLVMTypeOf(variable),
                                  IR_ARGUMENTS(pool_slot(compilation, placement)));
    LLVMValueRef offset =
        dynamic ? thread_part(compilation, build_primitive(compilation, "__msl_padded_threads",
                                                           compilation->i32, NULL, 0))
                : constant_i64(compilation, pool_offset - 1);
    return ir_offset(builder, placement->pool, offset);
}

static LLVMValueRef address_of(Compilation *compilation, LLVMValueRef variable, void *context)
{
    Placement *placement = context;
    if (ir_space(variable) == NVPTX_SHARED)
        return shared_address(compilation, placement, variable);
    const ImageVariable *placed = image_find_variable(compilation->image, ir_name(variable));
    if (!placed)
        return variable;
    LLVMValueRef *segment = &placement->segments[placed->segment];
    if (!*segment)
        *segment = launch_pointer(compilation, offsetof(LaunchHeader, segments) +
                                                   sizeof(uint64_t) * placed->segment);
    LLVMValueRef address =
        ir_offset(compilation->builder, *segment, constant_i64(compilation, placed->offset));
    return LLVMBuildPointerCast(compilation->builder, address, LLVMTypeOf(variable), "");
}

static void move_table_to_constant_space(Compilation *compilation, LLVMValueRef table)
{
    if (!LLVMIsGlobalConstant(table) || LLVMIsDeclaration(table)) {
        diagnose_error(compilation->diagnostics, NO_LOCATION,
                       "the variable '%s' has no place in the module", ir_name(table));
        return;
    }
    LLVMValueRef moved = LLVMAddGlobalInAddressSpace(
        compilation->module, LLVMGlobalGetValueType(table), ir_name(table), NVPTX_CONSTANT);
    LLVMSetInitializer(moved, LLVMGetInitializer(table));
    LLVMSetGlobalConstant(moved, true);
    LLVMSetAlignment(moved, ir_object_alignment(compilation->module, table));
    LLVMReplaceAllUsesWith(table, LLVMConstAddrSpaceCast(moved, LLVMTypeOf(table)));
}

void lower_variables(Compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    Placement placement = {.pool_offsets = scratch_map(compilation),
                           .pool_dynamic = compilation->variant.flags & VARIANT_POOL_DYNAMIC};
    place_shared_variables(compilation, &placement);

    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    ir_position(builder, instructions.items[0]);
    replace_globals(compilation, instructions, address_of, &placement);

    ValueList markers = ir_calls_to(compilation->scratch, compilation->module, THREAD_POOL_MARKER);
    if (markers.count) {
        LLVMValueRef thread =
            build_primitive(compilation, "__msl_thread_index", compilation->i32, NULL, 0);
        LLVMValueRef offset = thread_part(compilation, thread);
        LLVMValueRef part = ir_offset(builder, pool_slot(compilation, &placement), offset);
        FOR_EACH (marker, markers)
            ir_replace(*marker, part);
    }

    ValueList globals = ir_globals(compilation->scratch, compilation->module);
    FOR_EACH (global, globals) {
        bool settled = ir_space(*global) == NVPTX_SHARED || ir_space(*global) == NVPTX_CONSTANT ||
                       image_find_variable(compilation->image, ir_name(*global));
        if (!settled && ir_is_used(*global))
            move_table_to_constant_space(compilation, *global);
    }
}
