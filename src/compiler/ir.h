/* Conveniences over LLVM's C API. */
#ifndef CUPEL_COMPILER_IR_H
#define CUPEL_COMPILER_IR_H

#include "support/diagnostics.h"

#include <llvm-c/Core.h>

typedef LIST(LLVMValueRef) ValueList;
typedef LIST(LLVMBasicBlockRef) BlockList;

/* NVPTX's address spaces. */
enum { NVPTX_GENERIC = 0, NVPTX_GLOBAL = 1, NVPTX_SHARED = 3, NVPTX_CONSTANT = 4, NVPTX_LOCAL = 5 };

/* The body must not remove the current item; to do that, walk one of the lists below. */
#define FOR_EACH_FUNCTION(function, module)                              \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))
#define FOR_EACH_GLOBAL(global, module)                            \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; \
         global = LLVMGetNextGlobal(global))
#define FOR_EACH_BLOCK(block, function)                                     \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_INSTRUCTION(instruction, block)                                 \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))
#define FOR_EACH_USE(use, value) \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

ValueList ir_defined_functions(Arena *arena, LLVMModuleRef module);
ValueList ir_globals(Arena *arena, LLVMModuleRef module);
ValueList ir_instructions(Arena *arena, LLVMValueRef function);
ValueList ir_module_instructions(Arena *arena, LLVMModuleRef module);
/* Each user once. */
ValueList ir_users(Arena *arena, LLVMValueRef value);
/* The direct calls of the named function, which need not exist. */
ValueList ir_calls_to(Arena *arena, LLVMModuleRef module, const char *name);

const char *ir_name(LLVMValueRef value);
void ir_set_name(LLVMValueRef value, const char *name);
/* 0 for anything but an instruction or a constant expression. */
LLVMOpcode ir_opcode(LLVMValueRef value);
/* The function that a direct call calls, or NULL for any other value; and its name, or "". */
LLVMValueRef ir_callee(LLVMValueRef value);
const char *ir_callee_name(LLVMValueRef value);
LLVMValueRef ir_parent_function(LLVMValueRef instruction);
LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block);
LLVMValueRef ir_incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);
/* By anything but constant expressions that nothing uses. */
bool ir_is_used(LLVMValueRef value);
bool ir_is_kernel(LLVMValueRef function);
bool ir_is_zero(LLVMValueRef value);
/* The value that a chain of element addresses and address-space casts starts from. */
LLVMValueRef ir_pointer_base(LLVMValueRef pointer);
/* The address of a load, store or atomic operation, or NULL for any other value. */
LLVMValueRef ir_accessed_address(LLVMValueRef value);

/* A getelementptr as its base plus `offset` plus each index times its stride. */
typedef struct {
    LLVMValueRef index;
    uint64_t stride;
} AddressTerm;
typedef struct {
    int64_t offset;
    LIST(AddressTerm) terms;
} ElementAddress;
ElementAddress ir_element_address(Arena *arena, LLVMModuleRef module, LLVMValueRef gep);

LLVMTypeKind ir_kind(LLVMValueRef value);
/* The width of an integer or floating-point type, or 0. */
unsigned ir_scalar_bits(LLVMTypeRef type);
unsigned ir_space(LLVMValueRef pointer);
uint64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type);
/* The members of a struct, array or vector. Any other type has none. */
uint64_t ir_member_count(LLVMTypeRef type);
LLVMTypeRef ir_member_type(LLVMTypeRef type, uint64_t index);
uint64_t ir_member_offset(LLVMModuleRef module, LLVMTypeRef type, uint64_t index);
bool ir_is_composite(LLVMTypeRef type);
/* Of a global variable or an alloca of constant size. */
uint64_t ir_object_size(LLVMModuleRef module, LLVMValueRef object);
unsigned ir_object_alignment(LLVMModuleRef module, LLVMValueRef object);
/* The largest power of two, up to 16, that divides an offset or a size. */
unsigned ir_alignment_at(uint64_t offset);

/* Function attributes, by the names that IR text gives them. */
bool ir_has_attribute(LLVMValueRef function, const char *name);
void ir_add_attribute(LLVMValueRef function, const char *name);
void ir_remove_attribute(LLVMValueRef function, const char *name);
/* Lets a call be dropped where its result is not used. */
void ir_mark_pure(LLVMValueRef function);
/* What a call promises of a pointer argument, or 1. */
uint64_t ir_argument_alignment(LLVMValueRef call, unsigned index);
/* The value of a string attribute, or NULL. */
const char *ir_string_attribute(Arena *arena, LLVMValueRef function, const char *name);
/* An instruction's metadata of the named kind, or NULL. */
LLVMValueRef ir_metadata(LLVMValueRef instruction, const char *kind);

/* The user's own line where there is one: a place in the toolkit's headers gives way to the call
 * that was inlined. Takes an instruction, a function or a global. */
SourceLocation ir_location(Arena *arena, LLVMValueRef value);
/* The file of a scope of the debug information, with its folder; or "". */
const char *ir_scope_path(Arena *arena, LLVMMetadataRef scope);
bool ir_is_toolkit_scope(Arena *arena, LLVMMetadataRef scope);
const char *ir_type_text(Arena *arena, LLVMTypeRef type);

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);
/* Removes instructions that only use each other. */
void ir_erase_all(ValueList instructions);
void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block);
/* Phis are left as they are. */
void ir_retarget(LLVMValueRef terminator, LLVMBasicBlockRef old, LLVMBasicBlockRef replacement);
/* Moves what precedes the instruction into a new block, which takes over the predecessors and has
 * no terminator yet. Returns that block, with the builder at its end. */
LLVMBasicBlockRef ir_split_before(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Puts a new block on every edge from one block to the other, and returns it. */
LLVMBasicBlockRef ir_split_edge(LLVMBuilderRef builder, LLVMBasicBlockRef from,
                                LLVMBasicBlockRef to);
/* A new block just before the given one. */
LLVMBasicBlockRef ir_block_before(LLVMBasicBlockRef block);
/* An alloca at the start of the function. The builder stays where it is. */
LLVMValueRef ir_entry_alloca(LLVMValueRef function, LLVMTypeRef type);

/* The builder has a position. Both declare the callee if need be. */
LLVMValueRef ir_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                     LLVMValueRef *arguments, unsigned count);
LLVMValueRef ir_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, unsigned count);
/* Expands to the last two arguments of either. */
#define IR_ARGUMENTS(...) (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))

/* Makes a load or store as volatile, atomic and aligned as the part of `original` at `offset`. */
void ir_copy_access(LLVMValueRef access, LLVMValueRef original, uint64_t offset);
/* Emits before the instruction, with its source location. */
void ir_position(LLVMBuilderRef builder, LLVMValueRef instruction);
/* A constant of the same integer type as `like`. */
LLVMValueRef ir_constant_like(LLVMValueRef like, uint64_t number);
LLVMValueRef ir_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes);
/* A floating-point value's or pointer's bits as an integer, and back. Integers pass unchanged. */
LLVMValueRef ir_to_bits(LLVMBuilderRef builder, LLVMValueRef value);
LLVMValueRef ir_from_bits(LLVMBuilderRef builder, LLVMValueRef bits, LLVMTypeRef type);

#endif
