/* The state of lowering one function's statements, and the names in scope. */
#ifndef CUPEL_COMPILER_PTX_LOWERING_H
#define CUPEL_COMPILER_PTX_LOWERING_H

#include "compiler/ir.h"
#include "compiler/ptx/syntax.h"
#include "support/map.h"

enum { PTX_MAX_LANES = 4 };

typedef enum { SYMBOL_REGISTER, SYMBOL_VARIABLE, SYMBOL_LABEL, SYMBOL_TARGETS } PtxSymbolKind;

typedef struct {
    PtxSymbolKind kind;
    const PtxVariable *variable; /* NULL for an operand of inline PTX, or a module's own name */
    /* A register is one alloca of `type` per lane. A variable's address is storage[0]. */
    LLVMValueRef storage[PTX_MAX_LANES];
    LLVMTypeRef type;
    unsigned lanes;
    PtxSpace space;
    LLVMBasicBlockRef block;
    StringList targets;
} PtxSymbol;

typedef struct PtxScope {
    struct PtxScope *parent;
    Map symbols; /* of PtxSymbol */
    Map ranges;  /* of PtxVariable; a register of a range is made at its first use */
} PtxScope;

/* After a failure the builder's IR is well typed but meaningless, and no more is reported. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    LLVMBasicBlockRef exit;      /* where `ret` goes; NULL in inline PTX */
    LLVMBasicBlockRef following; /* new blocks go before this one */
    LLVMMetadataRef subprogram;  /* if set, each statement sets the debug location */
    LLVMValueRef carry;          /* an alloca, once something uses it */
    PtxScope *scope;
    SourceLocation where;
    const PtxInstruction *instruction; /* being lowered, or NULL */
    bool failed;
} PtxLowering;

/* Reports an error in the current statement. */
void ptx_fail(PtxLowering *lowering, const char *format, ...) PRINTF_LIKE(2, 3);
LLVMBasicBlockRef ptx_new_block(PtxLowering *lowering, const char *name);
LLVMTypeRef ptx_llvm_type(const PtxLowering *lowering, PtxType type);

PtxScope *ptx_new_scope(Arena *arena, PtxScope *parent);
/* Looks through the scopes and then the module. NULL where the name is unknown. */
PtxSymbol *ptx_lookup(PtxLowering *lowering, const char *name);
void ptx_bind(PtxLowering *lowering, PtxScope *scope, const char *name, PtxSymbol symbol);
PtxSymbol ptx_new_register(PtxLowering *lowering, LLVMTypeRef type, unsigned lanes);
void ptx_declare(PtxLowering *lowering, PtxScope *scope, const PtxVariable *variable);

/* The type that holds a variable which lies in memory. */
LLVMTypeRef ptx_storage_type(const PtxLowering *lowering, const PtxVariable *variable);
/* A variable in global, constant or shared memory. It is defined apart, because an initialiser
 * may name any other. */
LLVMValueRef ptx_declare_global(PtxLowering *lowering, const PtxVariable *variable);
void ptx_define_global(PtxLowering *lowering, const PtxVariable *variable, LLVMValueRef global);
LLVMLinkage ptx_llvm_linkage(PtxLinkage linkage, bool is_defined);

/* Lowers statements whose braces balance, at the builder's position and in the current scope. */
void ptx_lower_statements(PtxLowering *lowering, PtxStatementList statements);
void ptx_lower_instruction(PtxLowering *lowering, const PtxInstruction *instruction);
void ptx_lower_program(PtxLowering *lowering, const PtxProgram *program);

/* How a function takes or returns a variable: an integer, or ptx_storage_type for an array. */
LLVMTypeRef ptx_passed_type(const PtxLowering *lowering, const PtxVariable *variable);
/* void, the one type, or a structure of them. */
LLVMTypeRef ptx_result_type(const PtxLowering *lowering, LLVMTypeRef *types, size_t count);

#endif
