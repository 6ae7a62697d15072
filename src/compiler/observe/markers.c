/* add_debug_markers: under -G, puts a call before each line of the user's own source, and one that
 * takes the address of each variable. The optimiser can see through neither, so the unit keeps
 * both lines and variables.
 *
 * remove_debug_markers: takes them out again, so that a kernel that no debugger watches runs as
 * fast as without -G.
 */
#include "compiler/intrinsics.h"
#include "compiler/observe/observe.h"
#include "compiler/stored.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMValueRef build_marker(Compilation *compilation, const char *name, LLVMValueRef address)
{
    LLVMValueRef call =
        ir_call(compilation->builder, name, compilation->void_type, &address, address != NULL);
    ir_add_attribute(ir_callee(call), "nounwind");
    ir_add_attribute(ir_callee(call), "nomerge");
    return call;
}

static void mark_variable(Compilation *compilation, LLVMValueRef before, LLVMDbgRecordRef record)
{
    LLVMValueRef address = LLVMDbgVariableRecordGetValue(record, 0);
    if (!address || LLVMTypeOf(address) != compilation->pointer)
        return;
    LLVMPositionBuilderBefore(compilation->builder, before);
    LLVMSetCurrentDebugLocation2(compilation->builder, LLVMDbgRecordGetDebugLoc(record));
    LLVMSetMetadata(
        build_marker(compilation, VARIABLE_MARKER, address),
        LLVMGetMDKindIDInContext(compilation->context, VARIABLE_METADATA,
                                 strlen(VARIABLE_METADATA)),
        LLVMMetadataAsValue(compilation->context, LLVMDbgVariableRecordGetVariable(record)));
}

static void mark_variables(Compilation *compilation, ValueList instructions)
{
    FOR_EACH (instruction, instructions) {
        /* A marker takes over the records before it, so they are listed first. */
        LIST(LLVMDbgRecordRef) records = {0};
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(*instruction); record;
             record = LLVMGetNextDbgRecord(record))
            if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare)
                LIST_PUSH(compilation->scratch, &records, record);
        FOR_EACH (record, records)
            mark_variable(compilation, *instruction, *record);
    }
}

/* A plain jump stands for a line if nothing else does, as with `break`, or to show each turn of a
 * loop. */
static void mark_lines(Compilation *compilation, ValueList instructions, bool jumps, Map *marked)
{
    FOR_EACH (each, instructions) {
        LLVMValueRef instruction = *each;
        size_t line = LLVMGetDebugLocLine(instruction);
        bool is_jump = LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction);
        if (!line || is_jump != jumps || LLVMIsAPHINode(instruction) ||
            intrinsic_of(instruction) == INTRINSIC_LIFETIME)
            continue;
        const char *key = arena_format(compilation->scratch, "%zu", line);
        if (map_get(marked, key) && !(is_jump && ir_metadata(instruction, "llvm.loop")))
            continue;
        map_put(marked, key, instruction);
        ir_position(compilation->builder, instruction);
        build_marker(compilation, STATEMENT_MARKER, NULL);
    }
}

void add_debug_markers(Compilation *compilation)
{
    if (!compilation->options->debuggable)
        return;
    ValueList functions = ir_defined_functions(compilation->scratch, compilation->module);
    FOR_EACH (function, functions) {
        LLVMMetadataRef subprogram = LLVMGetSubprogram(*function);
        if (!subprogram || ir_is_toolkit_scope(compilation->scratch, subprogram))
            continue;
        ValueList instructions = ir_instructions(compilation->scratch, *function);
        Map marked = {.arena = compilation->scratch, .string_keys = true};
        mark_variables(compilation, instructions);
        mark_lines(compilation, instructions, false, &marked);
        mark_lines(compilation, instructions, true, &marked);
    }
}

void remove_debug_markers(Compilation *compilation)
{
    ir_erase_all(ir_calls_to(compilation->scratch, compilation->module, VARIABLE_MARKER));
    ir_erase_all(ir_calls_to(compilation->scratch, compilation->module, STATEMENT_MARKER));
}
