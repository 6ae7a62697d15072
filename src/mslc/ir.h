/* Small conveniences over LLVM's C API, for mslc's front end and back ends. */
#ifndef CUPEL_MSLC_IR_H
#define CUPEL_MSLC_IR_H

#include "support/diagnostics.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef LIST(LLVMValueRef) MslcValues;

/* The body may erase the current item, but not the next. */
#define MSLC_WALK(type, item, first, next)                                  \
    for (type item = (first), item##_next = item ? next(item) : NULL; item; \
         item = item##_next, item##_next = item ? next(item) : NULL)
#define MSLC_EACH_FUNCTION(function, module) \
    MSLC_WALK(LLVMValueRef, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define MSLC_EACH_GLOBAL(global, module) \
    MSLC_WALK(LLVMValueRef, global, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define MSLC_EACH_BLOCK(block, function) \
    MSLC_WALK(LLVMBasicBlockRef, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define MSLC_EACH_INSTRUCTION(instruction, function) \
    MSLC_WALK(LLVMValueRef, instruction, mslc_first_instruction(function), mslc_next_instruction)

LLVMValueRef mslc_first_instruction(LLVMValueRef function);
/* Goes on into the next block. */
LLVMValueRef mslc_next_instruction(LLVMValueRef instruction);
LLVMValueRef mslc_function_of(LLVMValueRef instruction);

const char *mslc_name(LLVMValueRef value);
unsigned mslc_space(LLVMValueRef pointer);
/* The function that a value calls directly, or NULL. */
LLVMValueRef mslc_callee(LLVMValueRef value);
/* The pointer of a load, a store or an atomic instruction, or NULL. */
LLVMValueRef mslc_accessed_pointer(LLVMValueRef instruction);
/* The opcode of an instruction or a constant expression, or 0. */
LLVMOpcode mslc_opcode(LLVMValueRef value);
/* The instructions that call a function, which may be NULL. */
MslcValues mslc_calls(Arena *arena, LLVMValueRef function);
/* Gives an instruction's uses to a value, and erases it. */
void mslc_replace(LLVMValueRef instruction, LLVMValueRef value);
/* Replaces each call of the function `question` with a constant. */
void mslc_answer(Arena *arena, LLVMModuleRef module, const char *question, bool value);

/* `index` is an LLVMAttributeIndex. */
void mslc_add_attribute(LLVMValueRef function, unsigned index, const char *name, uint64_t value);
void mslc_remove_attribute(LLVMValueRef function, const char *name);
bool mslc_has_attribute(LLVMValueRef function, const char *name);
/* Says that a call's 32-bit result is below `limit`. */
void mslc_set_range(LLVMValueRef call, uint64_t limit);

LLVMValueRef mslc_build_call(LLVMBuilderRef builder, LLVMValueRef function,
                             LLVMValueRef *arguments);
/* Calls an intrinsic. `overload` is the type that its name depends on, or NULL. */
LLVMValueRef mslc_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef overload,
                                  LLVMValueRef *arguments);

/* Runs a pipeline in `opt`'s syntax. `machine` may be NULL. */
bool mslc_run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine,
                     Diagnostics *diagnostics);

#endif
