/* What an image says about each kernel: the layout of its parameters, and what it uses. */
#include "compiler/unit/passes.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

/* CUDA's own limits. */
enum { STATIC_SHARED_LIMIT = 48 << 10, PARAMETER_LIMIT = 32764 };

static LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index + 1,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static uint64_t lay_out_parameters(Compilation *compilation, LLVMValueRef function,
                                   ImageKernel *kernel)
{
    uint64_t end = 0;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef by_value = parameter_attribute(function, i, "byval");
        LLVMAttributeRef aligned = by_value ? parameter_attribute(function, i, "align") : NULL;
        LLVMTypeRef type =
            by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(function, i));
        uint64_t alignment =
            aligned ? LLVMGetEnumAttributeValue(aligned)
                    : LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(compilation->module), type);
        uint64_t offset = align_up(end, alignment), size = ir_size_of(compilation->module, type);
        LIST_PUSH(compilation->arena, &kernel->parameters,
                  (ImageParameter){(uint32_t)offset, (uint32_t)size});
        end = offset + size;
    }
    return end;
}

/* The attribute lists up to three extents. */
static uint32_t thread_bound(Arena *arena, LLVMValueRef function)
{
    const char *extents = ir_string_attribute(arena, function, "nvvm.maxntid");
    if (!extents)
        return 0;
    uint32_t threads = 1;
    for (char *end;; extents = end + 1) {
        threads *= (uint32_t)strtoul(extents, &end, 10);
        if (*end != ',')
            return threads;
    }
}

static uint32_t local_bytes(Compilation *compilation, LLVMValueRef function)
{
    uint64_t bytes = 0;
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            bytes += ir_object_size(compilation->module, instruction);
    return (uint32_t)bytes;
}

/* Adds a shared variable to the total of every kernel that can reach `value`. */
static void charge_users(Compilation *compilation, LLVMValueRef variable, LLVMValueRef value,
                         Map *visited, Map *totals)
{
    if (map_get(visited, value) == variable)
        return;
    map_put(visited, value, variable);
    if (LLVMIsAFunction(value) && ir_is_kernel(value)) {
        uint64_t start = align_up(map_get_number(totals, value),
                                  ir_object_alignment(compilation->module, variable));
        map_put_number(totals, value, start + ir_object_size(compilation->module, variable));
        return;
    }
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        charge_users(compilation, variable,
                     LLVMIsAInstruction(user) ? ir_parent_function(user) : user, visited, totals);
    }
}

static void check_limit(Compilation *compilation, LLVMValueRef function, const char *what,
                        uint64_t bytes, int limit)
{
    if (bytes > (uint64_t)limit)
        diagnose_error(compilation->diagnostics, ir_location(compilation->scratch, function),
                       "the kernel '%s' uses too much %s: %llu bytes, of at most %d",
                       compiler_demangle(compilation->scratch, ir_name(function)), what,
                       (unsigned long long)bytes, limit);
}

void describe_kernels(Compilation *compilation, Image *image)
{
    Map visited = scratch_map(compilation), shared_bytes = scratch_map(compilation);
    FOR_EACH_GLOBAL (variable, compilation->module)
        if (ir_space(variable) == NVPTX_SHARED && !LLVMIsDeclaration(variable))
            charge_users(compilation, variable, variable, &visited, &shared_bytes);

    FOR_EACH_FUNCTION (function, compilation->module) {
        if (!ir_is_kernel(function) || LLVMIsDeclaration(function))
            continue;
        ImageKernel kernel = {
            .name = ir_name(function),
            .shared_bytes = (uint32_t)map_get_number(&shared_bytes, function),
            .local_bytes = local_bytes(compilation, function),
            .max_threads = thread_bound(compilation->scratch, function),
            .address = function_address(compilation->scratch, function),
        };
        uint64_t parameter_bytes = lay_out_parameters(compilation, function, &kernel);
        kernel.parameter_bytes = (uint32_t)parameter_bytes;
        check_limit(compilation, function, "parameter space", parameter_bytes, PARAMETER_LIMIT);
        check_limit(compilation, function, "static shared memory",
                    map_get_number(&shared_bytes, function), STATIC_SHARED_LIMIT);
        LIST_PUSH(compilation->arena, &image->kernels, kernel);
    }
}
