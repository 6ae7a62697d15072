/* lower_recursion: turns each set of functions that call one another into one function with a
 * loop, whose frames lie on the explicit stack. It can then be inlined like any other.
 *
 * The loop switches on a label: a function's start, or what follows a call. A call inside the set
 * saves the caller's live values and the label to return to. Arguments and results pass through a
 * record that sroa dissolves. Direct jumps would make loops with many entries, nested deeply.
 *
 * Requires: all other inlining has been done.
 */
#include "compiler/analysis/call_cycles.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/slots.h"
#include "compiler/lower/stack.h"

#include <string.h>

/* The record starts with where the innermost call's frame lies, and the label to go on from. A
 * frame starts with the label to return to. */
enum { LINK_FIELD, LABEL_FIELD };
/* The members' labels follow, and then the calls'. */
enum { OUTSIDE_LABEL };

typedef struct {
    LLVMValueRef function;
    unsigned first_field; /* its parameters, and then its result */
    LLVMValueRef label;
} Member;

typedef struct {
    Compilation *compilation;
    LLVMBuilderRef builder;
    LIST(Member) members;
    LLVMTypeRef record;
    LLVMValueRef merged, dispatch;
} Cycle;

static LLVMTypeRef result_type(const Member *member)
{
    return LLVMGetReturnType(LLVMGlobalGetValueType(member->function));
}

static bool has_result(const Member *member)
{
    return LLVMGetTypeKind(result_type(member)) != LLVMVoidTypeKind;
}

static unsigned result_field(const Member *member)
{
    return member->first_field + LLVMCountParams(member->function);
}

static void lay_out_record(Cycle *cycle, ValueList functions)
{
    Compilation *compilation = cycle->compilation;
    LIST(LLVMTypeRef) fields = {0};
    for (unsigned field = LINK_FIELD; field <= LABEL_FIELD; field++)
        LIST_PUSH(compilation->scratch, &fields, compilation->i32);
    FOR_EACH (function, functions) {
        Member member = {.function = *function, .first_field = (unsigned)fields.count};
        for (unsigned i = 0; i < LLVMCountParams(*function); i++)
            LIST_PUSH(compilation->scratch, &fields, LLVMTypeOf(LLVMGetParam(*function, i)));
        if (has_result(&member))
            LIST_PUSH(compilation->scratch, &fields, result_type(&member));
        LIST_PUSH(compilation->scratch, &cycle->members, member);
    }
    cycle->record =
        LLVMStructTypeInContext(compilation->context, fields.items, (unsigned)fields.count, false);
}

static void write_field(const Cycle *cycle, LLVMValueRef record, unsigned field, LLVMValueRef value)
{
    LLVMBuildStore(cycle->builder, value,
                   LLVMBuildStructGEP2(cycle->builder, cycle->record, record, field, ""));
}

static LLVMValueRef read_field(const Cycle *cycle, LLVMValueRef record, unsigned field)
{
    LLVMValueRef address = LLVMBuildStructGEP2(cycle->builder, cycle->record, record, field, "");
    return LLVMBuildLoad2(cycle->builder, ir_member_type(cycle->record, field), address, "");
}

/* Emptying the field keeps it from seeming live around the loop. */
static LLVMValueRef take_field(const Cycle *cycle, LLVMValueRef record, unsigned field)
{
    LLVMValueRef value = read_field(cycle, record, field);
    write_field(cycle, record, field, LLVMGetPoison(LLVMTypeOf(value)));
    return value;
}

static LLVMValueRef own_record(const Cycle *cycle)
{
    return LLVMGetParam(cycle->merged, 0);
}

static LLVMValueRef next_label(const Cycle *cycle)
{
    return constant_i32(cycle->compilation, LLVMGetNumSuccessors(cycle->dispatch));
}

static LLVMValueRef add_label(const Cycle *cycle, LLVMBasicBlockRef block)
{
    LLVMValueRef label = next_label(cycle);
    LLVMAddCase(cycle->dispatch, label, block);
    return label;
}

static void build_jump(const Cycle *cycle, LLVMValueRef label)
{
    write_field(cycle, own_record(cycle), LABEL_FIELD, label);
    LLVMBuildBr(cycle->builder, LLVMGetInstructionParent(cycle->dispatch));
}

static LLVMValueRef receive_argument(const Cycle *cycle, const Member *member, unsigned index)
{
    Compilation *compilation = cycle->compilation;
    LLVMValueRef argument = take_field(cycle, own_record(cycle), member->first_field + index);
    LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(
        member->function, index + 1, LLVMGetEnumAttributeKindForName("byval", strlen("byval")));
    if (!by_value)
        return argument;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
    LLVMValueRef copy = LLVMBuildAlloca(cycle->builder, type, "");
    unsigned alignment = LLVMGetAlignment(copy);
    LLVMBuildMemCpy(cycle->builder, copy, alignment, argument, alignment,
                    constant_i64(compilation, ir_size_of(compilation->module, type)));
    LLVMSetAlignment(copy, 16);
    return copy;
}

/* Its variables are no longer in an entry block, so lower_stack gives each call its own. */
static void move_body(Cycle *cycle, Member *member, LLVMBasicBlockRef finished)
{
    Compilation *compilation = cycle->compilation;
    LLVMBuilderRef builder = cycle->builder;
    ValueList instructions = ir_instructions(compilation->scratch, member->function);
    ValueList returns = {0}, variables = {0};
    FOR_EACH (instruction, instructions)
        if (LLVMIsAReturnInst(*instruction) || LLVMIsAAllocaInst(*instruction))
            LIST_PUSH(compilation->scratch, LLVMIsAReturnInst(*instruction) ? &returns : &variables,
                      *instruction);
    FOR_EACH (variable, variables)
        drop_lifetime_markers(compilation->scratch, *variable);

    LLVMPositionBuilderAtEnd(builder, ir_block_before(finished));
    member->label = add_label(cycle, LLVMGetInsertBlock(builder));
    LLVMValueRef link = take_field(cycle, own_record(cycle), LINK_FIELD);
    for (unsigned i = 0; i < LLVMCountParams(member->function); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(member->function, i),
                               receive_argument(cycle, member, i));
    LLVMBuildBr(builder, LLVMGetEntryBasicBlock(member->function));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(member->function));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(cycle->merged, block);
    }

    LLVMBasicBlockRef leave = ir_block_before(finished);
    FOR_EACH (exit, returns) {
        ir_position(builder, *exit);
        if (has_result(member))
            write_field(cycle, own_record(cycle), result_field(member), LLVMGetOperand(*exit, 0));
        LLVMBuildBr(builder, leave);
        LLVMInstructionEraseFromParent(*exit);
    }
    LLVMPositionBuilderAtEnd(builder, leave);
    write_field(cycle, own_record(cycle), LINK_FIELD, link);
    build_stack_pop_to(compilation, link);
    build_jump(cycle, LLVMBuildLoad2(builder, compilation->i32,
                                     build_stack_address(compilation, link), ""));
}

/* `saved` starts with a slot that holds the label to return to. */
static void build_frame(const Cycle *cycle, LLVMValueRef before, LLVMValueRef record,
                        ValueList saved)
{
    Compilation *compilation = cycle->compilation;
    LLVMValueRef link = build_stack_push(compilation, before,
                                         constant_i64(compilation, slots_size(compilation, saved)));
    build_slots_save(compilation, saved, build_stack_address(compilation, link));
    write_field(cycle, record, LINK_FIELD, link);
}

static ValueList frame_slots(const Cycle *cycle, LLVMValueRef function, LLVMValueRef label,
                             ValueList live)
{
    Compilation *compilation = cycle->compilation;
    ValueList saved = {0};
    LIST_PUSH(compilation->scratch, &saved, ir_entry_alloca(function, compilation->i32));
    LLVMBuildStore(cycle->builder, label, saved.items[0]);
    FOR_EACH (slot, live)
        LIST_PUSH(compilation->scratch, &saved, *slot);
    return saved;
}

static void call_by_jumping(const Cycle *cycle, const Member *callee, LLVMValueRef call,
                            ValueList live)
{
    Compilation *compilation = cycle->compilation;
    LLVMValueRef record = own_record(cycle);
    ir_position(cycle->builder, call);
    ValueList saved = frame_slots(cycle, cycle->merged, next_label(cycle), live);
    build_frame(cycle, call, record, saved);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        write_field(cycle, record, callee->first_field + i, LLVMGetOperand(call, i));
    ir_split_before(cycle->builder, call);
    build_jump(cycle, callee->label);

    add_label(cycle, LLVMGetInstructionParent(call));
    ir_position(cycle->builder, call);
    build_slots_restore(compilation, saved,
                        build_stack_address(compilation, take_field(cycle, record, LINK_FIELD)));
    ir_replace(call, has_result(callee) ? take_field(cycle, record, result_field(callee)) : NULL);
}

static const Member *member_for(const Cycle *cycle, LLVMValueRef function)
{
    FOR_EACH (member, cycle->members)
        if (member->function == function)
            return member;
    return NULL;
}

static void replace_inner_calls(const Cycle *cycle)
{
    Compilation *compilation = cycle->compilation;
    ValueList calls = {0}, instructions = ir_instructions(compilation->scratch, cycle->merged);
    FOR_EACH (call, instructions) {
        if (member_for(cycle, ir_callee(*call))) {
            isolate_instruction(compilation, *call);
            LIST_PUSH(compilation->scratch, &calls, *call);
        }
    }
    ValueList *live = slots_live_after(compilation->scratch, cycle->merged,
                                       demote_to_slots(compilation, cycle->merged), calls);
    for (uint32_t i = 0; i < calls.count; i++)
        call_by_jumping(cycle, member_for(cycle, ir_callee(calls.items[i])), calls.items[i],
                        live[i]);
}

/* What is left of a member enters the merged function on behalf of callers outside the set. */
static void build_gateway(const Cycle *cycle, const Member *member)
{
    Compilation *compilation = cycle->compilation;
    LLVMBuilderRef builder = cycle->builder;
    LLVMPositionBuilderAtEnd(
        builder, LLVMAppendBasicBlockInContext(compilation->context, member->function, ""));
    LLVMValueRef record = LLVMBuildAlloca(builder, cycle->record, "");
    ValueList saved = frame_slots(cycle, member->function, constant_i32(compilation, OUTSIDE_LABEL),
                                  (ValueList){0});
    for (unsigned i = 0; i < LLVMCountParams(member->function); i++)
        write_field(cycle, record, member->first_field + i, LLVMGetParam(member->function, i));
    write_field(cycle, record, LABEL_FIELD, member->label);
    LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(cycle->merged),
                                       cycle->merged, &record, 1, "");
    if (has_result(member))
        LLVMBuildRet(builder, read_field(cycle, record, result_field(member)));
    else
        LLVMBuildRetVoid(builder);
    ir_position(builder, call);
    build_frame(cycle, call, record, saved);
}

static void merge_cycle(Compilation *compilation, ValueList functions)
{
    LLVMBuilderRef builder = compilation->builder;
    Cycle cycle = {.compilation = compilation, .builder = builder};
    lay_out_record(&cycle, functions);
    cycle.merged =
        LLVMAddFunction(compilation->module, "recursion",
                        LLVMFunctionType(compilation->void_type, &compilation->pointer, 1, false));
    LLVMSetLinkage(cycle.merged, LLVMInternalLinkage);
    ir_add_attribute(cycle.merged, "alwaysinline");
    ir_add_attribute(cycle.merged, "convergent");

    LLVMBasicBlockRef finished =
        LLVMAppendBasicBlockInContext(compilation->context, cycle.merged, "");
    LLVMPositionBuilderAtEnd(builder, finished);
    LLVMBuildRetVoid(builder);
    LLVMBasicBlockRef entry = ir_block_before(finished), header = ir_block_before(finished);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMBuildBr(builder, header);
    LLVMPositionBuilderAtEnd(builder, header);
    cycle.dispatch =
        LLVMBuildSwitch(builder, read_field(&cycle, own_record(&cycle), LABEL_FIELD), finished, 0);
    FOR_EACH (member, cycle.members)
        move_body(&cycle, member, finished);
    replace_inner_calls(&cycle);
    FOR_EACH (member, cycle.members)
        build_gateway(&cycle, member);
}

void lower_recursion(Compilation *compilation)
{
    if (!find_call_cycles(compilation).count)
        return;
    compilation_run_llvm(compilation, "function(sroa,early-cse,simplifycfg,tailcallelim)");
    CallCycles cycles = find_call_cycles(compilation);
    FOR_EACH (cycle, cycles)
        merge_cycle(compilation, *cycle);
    compilation_run_llvm(compilation, "always-inline,globaldce");
}
