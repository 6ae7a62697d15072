/* Names: declaring registers and variables, and finding them again. */
#include "compiler/ptx/lowering.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

LLVMTypeRef ptx_llvm_type(const PtxLowering *lowering, PtxType type)
{
    switch (type) {
    case PTX_F16: return LLVMHalfTypeInContext(lowering->context);
    case PTX_F32: return LLVMFloatTypeInContext(lowering->context);
    case PTX_F64: return LLVMDoubleTypeInContext(lowering->context);
    default: return LLVMIntTypeInContext(lowering->context, ptx_types[type].bits);
    }
}

PtxScope *ptx_new_scope(Arena *arena, PtxScope *parent)
{
    PtxScope *scope = ARENA_NEW(arena, PtxScope, 1);
    scope->parent = parent;
    scope->symbols = scope->ranges = (Map){.arena = arena, .string_keys = true};
    return scope;
}

void ptx_bind(PtxLowering *lowering, PtxScope *scope, const char *name, PtxSymbol symbol)
{
    if (map_get(&scope->symbols, name))
        ptx_fail(lowering, "'%s' is defined twice", name);
    map_put(&scope->symbols, name, arena_copy(lowering->arena, &symbol, sizeof symbol));
}

PtxSymbol ptx_new_register(PtxLowering *lowering, LLVMTypeRef type, unsigned lanes)
{
    PtxSymbol symbol = {.kind = SYMBOL_REGISTER, .type = type, .lanes = lanes};
    for (unsigned lane = 0; lane < lanes; lane++)
        symbol.storage[lane] = ir_entry_alloca(lowering->function, type);
    return symbol;
}

static void bind_register(PtxLowering *lowering, PtxScope *scope, const char *name,
                          const PtxVariable *variable)
{
    PtxSymbol symbol =
        ptx_new_register(lowering, ptx_llvm_type(lowering, variable->type), variable->lanes);
    symbol.variable = variable;
    ptx_bind(lowering, scope, name, symbol);
}

static LLVMValueRef allocate(PtxLowering *lowering, const PtxVariable *variable)
{
    if (variable->space != PTX_LOCAL && variable->space != PTX_PARAM) {
        LLVMValueRef global = ptx_declare_global(lowering, variable);
        ptx_define_global(lowering, variable, global);
        return global;
    }
    LLVMValueRef memory = ir_entry_alloca(lowering->function, ptx_storage_type(lowering, variable));
    LLVMSetAlignment(memory, variable->alignment);
    return memory;
}

void ptx_declare(PtxLowering *lowering, PtxScope *scope, const PtxVariable *variable)
{
    if (variable->is_range)
        map_put(&scope->ranges, variable->name, (void *)variable);
    else if (variable->space == PTX_REG)
        bind_register(lowering, scope, variable->name, variable);
    else
        ptx_bind(lowering, scope, variable->name,
                 (PtxSymbol){.kind = SYMBOL_VARIABLE,
                             .variable = variable,
                             .space = variable->space,
                             .storage = {allocate(lowering, variable)}});
}

/* The range in this scope that has a register of this name. */
static const PtxVariable *find_range(Arena *arena, const PtxScope *scope, const char *name)
{
    enum { MOST_DIGITS = 10 };
    size_t length = strlen(name);
    for (size_t digits = 1; scope->ranges.count && digits < length && digits <= MOST_DIGITS;
         digits++) {
        const char *number = name + length - digits;
        if (!isdigit((unsigned char)*number))
            break;
        const PtxVariable *range =
            map_get(&scope->ranges, arena_copy(arena, name, length - digits));
        if (range && strtoull(number, NULL, 10) < range->range)
            return range;
    }
    return NULL;
}

static PtxSymbol *lookup_in_module(PtxLowering *lowering, const char *name)
{
    LLVMValueRef global = LLVMGetNamedGlobal(lowering->module, name);
    if (!global)
        global = LLVMGetNamedFunction(lowering->module, name);
    if (!global)
        return NULL;
    PtxSymbol symbol = {.kind = SYMBOL_VARIABLE, .space = ir_space(global), .storage = {global}};
    return arena_copy(lowering->arena, &symbol, sizeof symbol);
}

PtxSymbol *ptx_lookup(PtxLowering *lowering, const char *name)
{
    for (PtxScope *scope = lowering->scope; scope; scope = scope->parent) {
        PtxSymbol *symbol = map_get(&scope->symbols, name);
        if (symbol)
            return symbol;
        const PtxVariable *range = find_range(lowering->arena, scope, name);
        if (range) {
            bind_register(lowering, scope, name, range);
            return map_get(&scope->symbols, name);
        }
    }
    return lookup_in_module(lowering, name);
}
