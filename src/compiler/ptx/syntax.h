/* PTX as it is written. The parser knows the grammar and no instruction; names are resolved and
 * instructions checked when they are lowered. */
#ifndef CUPEL_COMPILER_PTX_SYNTAX_H
#define CUPEL_COMPILER_PTX_SYNTAX_H

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/types.h"

typedef enum {
    OPERAND_NONE,
    OPERAND_NAME,
    OPERAND_INTEGER,
    OPERAND_FLOAT,
    OPERAND_DOUBLE,
    OPERAND_ADDRESS, /* [items] */
    OPERAND_VECTOR,  /* {items} */
    OPERAND_LIST,    /* (items) */
} PtxOperandKind;

typedef struct PtxOperand PtxOperand;
typedef LIST(PtxOperand) PtxOperandList;

struct PtxOperand {
    PtxOperandKind kind;
    bool inverted; /* !p */
    bool negated;  /* -a */
    bool generic;  /* generic(a) */
    bool indexed;  /* a[bits], which counts elements */
    const char *name;
    const char *selector; /* the x of %tid.x, or NULL */
    uint64_t bits;        /* a number, or the offset after a name */
    PtxOperandList items;
    PtxOperand *second; /* the p of d|p */
};

typedef struct {
    const char *opcode;
    StringList modifiers; /* types included */
    PtxOperand *guard;
    PtxOperandList operands;
} PtxInstruction;

typedef enum { LINKAGE_INTERNAL, LINKAGE_VISIBLE, LINKAGE_WEAK, LINKAGE_EXTERN } PtxLinkage;

typedef struct {
    const char *name;
    SourceLocation where;
    PtxLinkage linkage;
    PtxSpace space;
    PtxType type;
    unsigned lanes; /* 1, or the 4 of .v4 */
    unsigned alignment;
    bool managed;
    bool is_range; /* name<range> declares name0, name1 and so on */
    uint64_t range;
    LIST(uint64_t) dimensions;
    uint64_t size; /* in bytes */
    PtxOperand initialiser;
} PtxVariable;

typedef LIST(PtxVariable) PtxVariableList;

typedef struct {
    PtxVariableList results, parameters;
} PtxSignature;

typedef enum {
    STATEMENT_INSTRUCTION,
    STATEMENT_VARIABLE,
    STATEMENT_LABEL,
    STATEMENT_TARGETS, /* name: .branchtargets, .calltargets or .callprototype */
    STATEMENT_OPEN,
    STATEMENT_CLOSE,
} PtxStatementKind;

/* Scopes are not nested in the data: they lie between an OPEN and its CLOSE. */
typedef struct {
    PtxStatementKind kind;
    SourceLocation where;
    const char *name;
    union {
        PtxInstruction instruction;
        PtxVariable *variable;
        StringList targets;
    };
} PtxStatement;

typedef LIST(PtxStatement) PtxStatementList;

typedef struct {
    const char *name;
    SourceLocation where;
    PtxLinkage linkage;
    bool is_kernel, is_defined;
    PtxSignature signature;
    const char *alias_of;
    /* As LLVM writes them: "256,1,1", or NULL. */
    const char *maximum_threads, *required_threads;
    PtxStatementList body;
} PtxFunction;

typedef struct {
    uint32_t architecture; /* 89 for .target sm_89; 0 where there is none */
    PtxVariableList variables;
    LIST(PtxFunction) functions;
} PtxProgram;

/* Each starts at the lexer's current token. */
PtxOperand ptx_parse_operand(PtxLexer *lexer);
PtxOperand ptx_parse_list(PtxLexer *lexer);
uint64_t ptx_parse_integer(PtxLexer *lexer);
/* Up to the end of the text; braces need not balance. */
PtxStatementList ptx_parse_statements(PtxLexer *lexer);
PtxProgram ptx_parse_program(PtxLexer *lexer);

/* The value of an OPERAND_FLOAT or OPERAND_DOUBLE. */
double ptx_real_value(const PtxOperand *operand);

#endif
