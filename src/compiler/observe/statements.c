/* A site before each line of the source. The thread's variables move to the pool, which on the cpu
 * device is plain host memory, so a debugger reads and writes them where they are. */
#include "compiler/lower/launch.h"
#include "compiler/lower/slots.h"
#include "compiler/observe/observe.h"
#include "compiler/observe/recorder.h"
#include "compiler/stored.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    ValueList allocas;
    Map offsets; /* plus one */
    uint64_t size;
} Frame;

static Frame lay_out_frame(Recorder *recorder)
{
    Compilation *compilation = recorder->compilation;
    Frame frame = {.offsets.arena = recorder->arena};
    FOR_EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(compilation->kernel)) {
        if (!LLVMIsAAllocaInst(variable))
            continue;
        uint64_t offset = align_up(frame.size, LLVMGetAlignment(variable));
        frame.size = offset + ir_object_size(compilation->module, variable);
        LIST_PUSH(recorder->arena, &frame.allocas, variable);
        map_put_number(&frame.offsets, variable, offset + 1);
        if (LLVMGetAllocatedType(variable) == compilation->pointer)
            LIST_PUSH(recorder->arena, &recorder->observation.pointers, (uint32_t)offset);
    }
    return frame;
}

/* A result that is built in place may be part of the caller's variable. */
static bool find_in_frame(Recorder *recorder, const Frame *frame, LLVMValueRef address,
                          uint64_t *offset)
{
    for (*offset = 0; LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0)) {
        ElementAddress sum =
            ir_element_address(recorder->arena, recorder->compilation->module, address);
        if (sum.terms.count)
            return false;
        *offset += (uint64_t)sum.offset;
    }
    *offset += map_get_number(&frame->offsets, address) - 1;
    return map_get_number(&frame->offsets, address);
}

static void show_variable(Recorder *recorder, const Frame *frame, LLVMValueRef marker, Shown *shown)
{
    LLVMValueRef description = ir_metadata(marker, VARIABLE_METADATA);
    ShownVariable variable = {.location = LLVMInstructionGetDebugLoc(marker)};
    if (!description || !variable.location ||
        !find_in_frame(recorder, frame, LLVMGetOperand(marker, 0), &variable.offset))
        return;
    variable.description = LLVMValueAsMetadata(description);
    LIST_PUSH(recorder->arena, &shown->variables, variable);
}

void observe_statements(Recorder *recorder)
{
    Compilation *compilation = recorder->compilation;
    LLVMBuilderRef builder = recorder->builder;
    Frame frame = lay_out_frame(recorder);
    ir_position(builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(compilation->kernel)));
    LLVMValueRef variables = LLVMBuildAddrSpaceCast(
        builder,
        build_thread_pool_address(compilation, reserve_thread_pool(compilation, frame.size + 1)),
        compilation->pointer, "");

    Shown shown = {0};
    ValueList instructions = ir_instructions(recorder->arena, compilation->kernel);
    FOR_EACH (call, instructions) {
        if (string_equals(ir_callee_name(*call), VARIABLE_MARKER))
            show_variable(recorder, &frame, *call, &shown);
        if (!string_equals(ir_callee_name(*call), STATEMENT_MARKER) || !LLVMGetDebugLocLine(*call))
            continue;
        ir_position(builder, *call);
        uint32_t site =
            record_site(recorder, (Site){.kind = SITE_STATEMENT}, NULL, variables, NULL);
        LIST_PUSH(recorder->arena, &shown.lines,
                  (ShownLine){site, LLVMInstructionGetDebugLoc(*call)});
    }
    remove_debug_markers(compilation);

    ir_position(builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(compilation->kernel)));
    FOR_EACH (variable, frame.allocas) {
        uint64_t offset = map_get_number(&frame.offsets, *variable) - 1;
        drop_lifetime_markers(recorder->arena, *variable);
        ir_replace(*variable, ir_offset(builder, variables, constant_i64(compilation, offset)));
    }
    if (shown.lines.count)
        build_symbols(recorder, &shown);
}
