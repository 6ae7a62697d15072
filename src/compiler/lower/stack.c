/* lower_stack: puts each alloca that is not made once, at a fixed size, on the explicit stack, and
 * gives the kernel that stack if anything uses it.
 *
 * Requires: everything that uses the stack has been inlined.
 */
#include "compiler/lower/stack.h"

#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/slots.h"

#define BASE_MARKER "cupel.stack_base"
#define TOP_MARKER "cupel.stack_top"

/* Our frames are not NVIDIA's, so a program gets twice what it asked for. Apple's compiler has
 * been reported to refuse a thread much more than the largest. */
enum { SMALLEST_STACK = 4 << 10, LARGEST_STACK = 64 << 10, STACK_ALIGNMENT = 16 };

static uint64_t stack_size(const Compilation *compilation)
{
    uint64_t size = align_up(2ULL * compilation->variant.stack_bytes, STACK_ALIGNMENT);
    return size < SMALLEST_STACK ? SMALLEST_STACK : size < LARGEST_STACK ? size : LARGEST_STACK;
}

static LLVMValueRef marker(Compilation *compilation, const char *name)
{
    return build_primitive(compilation, name, compilation->pointer, NULL, 0);
}

static LLVMValueRef build_top(Compilation *compilation)
{
    return LLVMBuildLoad2(compilation->builder, compilation->i32, marker(compilation, TOP_MARKER),
                          "");
}

void build_stack_pop_to(Compilation *compilation, LLVMValueRef offset)
{
    LLVMBuildStore(compilation->builder, offset, marker(compilation, TOP_MARKER));
}

LLVMValueRef build_stack_push(Compilation *compilation, LLVMValueRef before, LLVMValueRef size)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef top = build_top(compilation);
    LLVMValueRef room = LLVMBuildSub(
        builder, constant_i32(compilation, (uint32_t)stack_size(compilation)), top, "");
    build_fault_if(compilation, before,
                   LLVMBuildICmp(builder, LLVMIntUGT, size,
                                 LLVMBuildZExt(builder, room, compilation->i64, ""), ""),
                   FAULT_STACK_OVERFLOW);
    size = LLVMBuildAdd(builder, LLVMBuildTrunc(builder, size, compilation->i32, ""),
                        constant_i32(compilation, STACK_ALIGNMENT - 1), "");
    size = LLVMBuildAnd(builder, size, constant_i32(compilation, -(uint32_t)STACK_ALIGNMENT), "");
    build_stack_pop_to(compilation, LLVMBuildAdd(builder, top, size, ""));
    return top;
}

LLVMValueRef build_stack_address(Compilation *compilation, LLVMValueRef offset)
{
    LLVMValueRef base = marker(compilation, BASE_MARKER);
    return ir_offset(compilation->builder, base,
                     LLVMBuildZExt(compilation->builder, offset, compilation->i64, ""));
}

static LLVMValueRef build_allocation(Compilation *compilation, LLVMValueRef variable)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef count = LLVMBuildZExt(builder, LLVMGetOperand(variable, 0), compilation->i64, "");
    LLVMValueRef element =
        constant_i64(compilation, ir_size_of(compilation->module, LLVMGetAllocatedType(variable)));
    uint64_t alignment = LLVMGetAlignment(variable),
             slack = alignment > STACK_ALIGNMENT ? alignment - STACK_ALIGNMENT : 0;
    LLVMValueRef size = LLVMBuildAdd(builder, LLVMBuildMul(builder, count, element, ""),
                                     constant_i64(compilation, slack), "");
    LLVMValueRef address =
        build_stack_address(compilation, build_stack_push(compilation, variable, size));
    if (!slack)
        return address;
    LLVMValueRef missing = LLVMBuildNeg(builder, ir_to_bits(builder, address), "");
    return ir_offset(builder, address,
                     LLVMBuildAnd(builder, missing, constant_i64(compilation, alignment - 1), ""));
}

static void lower(Compilation *compilation, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = compilation->builder;
    ir_position(builder, instruction);
    if (LLVMIsAAllocaInst(instruction)) {
        ir_replace(instruction, build_allocation(compilation, instruction));
    } else if (intrinsic_of(instruction) == INTRINSIC_STACK_SAVE) {
        ir_replace(instruction,
                   ir_from_bits(builder, build_top(compilation), LLVMTypeOf(instruction)));
    } else if (intrinsic_of(instruction) == INTRINSIC_STACK_RESTORE) {
        build_stack_pop_to(compilation, LLVMBuildPtrToInt(builder, LLVMGetOperand(instruction, 0),
                                                          compilation->i32, ""));
        LLVMInstructionEraseFromParent(instruction);
    }
}

static LLVMValueRef replace_marker(Compilation *compilation, const char *name, LLVMTypeRef type)
{
    LLVMValueRef variable = ir_entry_alloca(compilation->kernel, type);
    LLVMSetAlignment(variable, STACK_ALIGNMENT);
    ValueList calls = ir_calls_to(compilation->scratch, compilation->module, name);
    FOR_EACH (call, calls)
        ir_replace(*call, variable);
    return variable;
}

void lower_stack(Compilation *compilation)
{
    LLVMValueRef start = gather_allocas(compilation, compilation->kernel);
    ValueList affected = {0},
              instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions) {
        Intrinsic intrinsic = intrinsic_of(*instruction);
        bool is_variable =
            LLVMIsAAllocaInst(*instruction) &&
            LLVMGetInstructionParent(*instruction) != LLVMGetInstructionParent(start);
        if (is_variable || intrinsic == INTRINSIC_STACK_SAVE ||
            intrinsic == INTRINSIC_STACK_RESTORE)
            LIST_PUSH(compilation->scratch, &affected, *instruction);
    }
    FOR_EACH (instruction, affected) {
        drop_lifetime_markers(compilation->scratch, *instruction);
        lower(compilation, *instruction);
    }

    if (!LLVMGetNamedFunction(compilation->module, TOP_MARKER))
        return;
    compilation->translation.features |= KERNEL_USES_STACK;
    replace_marker(compilation, BASE_MARKER,
                   LLVMArrayType2(compilation->i8, stack_size(compilation)));
    LLVMValueRef top = replace_marker(compilation, TOP_MARKER, compilation->i32);
    ir_position(compilation->builder, start);
    LLVMBuildStore(compilation->builder, constant_i32(compilation, 0), top);
}
