#include "compiler/observe/recorder.h"

#include "compiler/lower/launch.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The user's own lines, from the innermost outwards. */
static const char *place_of(Arena *arena, LLVMValueRef instruction)
{
    Text place = {.arena = arena};
    for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction); at;
         at = LLVMDILocationGetInlinedAt(at)) {
        LLVMMetadataRef scope = LLVMDILocationGetScope(at), file = LLVMDIScopeGetFile(scope);
        bool is_last_resort = !place.size && !LLVMDILocationGetInlinedAt(at);
        if (!file || !LLVMDILocationGetLine(at) ||
            (ir_is_toolkit_scope(arena, scope) && !is_last_resort))
            continue;
        text_format(&place, "%s%s:%u", place.size ? "\n  called from " : "",
                    ir_scope_path(arena, scope), LLVMDILocationGetLine(at));
    }
    /* An access that was merged from two lines has neither, but its address may have one. */
    LLVMValueRef address = ir_accessed_address(instruction);
    if (!place.size && address && LLVMIsAInstruction(address))
        return place_of(arena, address);
    return text_string(&place);
}

LLVMValueRef build_observed_word(Recorder *recorder, LLVMValueRef value)
{
    Compilation *compilation = recorder->compilation;
    if (!value)
        return constant_i64(compilation, 0);
    if (ir_kind(value) == LLVMPointerTypeKind)
        value = LLVMBuildPointerCast(recorder->builder, value, compilation->pointer, "");
    return LLVMBuildIntCast2(recorder->builder, ir_to_bits(recorder->builder, value),
                             compilation->i64, false, "");
}

uint32_t record_site(Recorder *recorder, Site site, LLVMValueRef source, LLVMValueRef a,
                     LLVMValueRef b)
{
    Compilation *compilation = recorder->compilation;
    uint32_t number = (uint32_t)recorder->observation.sites.count;
    if (number == UINT32_MAX >> OBSERVED_THREAD_BITS)
        diagnose_error(compilation->diagnostics, NO_LOCATION, "the kernel is too large to observe");
    site.place = source ? place_of(recorder->arena, source) : "";
    if (source && map_get(&recorder->looping, LLVMGetInstructionParent(source)))
        site.flags |= SITE_IN_LOOP;
    LIST_PUSH(recorder->arena, &recorder->observation.sites, site);

    LLVMValueRef thread =
        build_primitive(compilation, "__msl_thread_index", compilation->i32, NULL, 0);
    LLVMValueRef word = LLVMBuildOr(recorder->builder, thread,
                                    constant_i32(compilation, number << OBSERVED_THREAD_BITS), "");
    a = build_observed_word(recorder, a);
    b = build_observed_word(recorder, b);
    LLVMValueRef call = ir_call(recorder->builder, "__msl_observe", compilation->void_type,
                                IR_ARGUMENTS(word, a, b));
    ir_add_attribute(ir_callee(call), "nounwind");
    return number;
}

/* `tile` for `f(int)::tile`, and for an alloca that inlining has named `tile.i3`. */
static const char *source_name(Arena *arena, LLVMValueRef object)
{
    const char *name = compiler_demangle(arena, ir_name(object)), *colon = strrchr(name, ':');
    name = colon ? colon + 1 : name;
    return arena_copy(arena, name, strcspn(name, "."));
}

static bool describe_object(Recorder *recorder, LLVMValueRef value, ObservedObject *object)
{
    Compilation *compilation = recorder->compilation;
    if (LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)))
        object->kind = OBJECT_LOCAL;
    else if (!LLVMIsAGlobalVariable(value))
        return false;
    else if (ir_space(value) == NVPTX_SHARED)
        object->kind = LLVMIsDeclaration(value) ? OBJECT_DYNAMIC_SHARED : OBJECT_SHARED;
    else if (image_find_variable(compilation->image, ir_name(value)))
        object->kind = ir_space(value) == NVPTX_CONSTANT ? OBJECT_CONSTANT : OBJECT_GLOBAL;
    else
        return false;
    object->name = source_name(recorder->arena, value);
    object->size = ir_object_size(compilation->module, value);
    return true;
}

uint32_t record_object(Recorder *recorder, LLVMValueRef value)
{
    ObservedObject object;
    if (!map_get_number(&recorder->object_numbers, value) &&
        describe_object(recorder, value, &object)) {
        LIST_PUSH(recorder->arena, &recorder->observation.objects, object);
        LIST_PUSH(recorder->arena, &recorder->objects, (RecordedObject){.value = value});
        map_put_number(&recorder->object_numbers, value, recorder->objects.count);
    }
    return (uint32_t)map_get_number(&recorder->object_numbers, value);
}
