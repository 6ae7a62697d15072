/* A function's control flow as nested ifs and loops, which is all that MSL has.
 *
 * Each block appears once, after every block that can jump forward to it, so lanes that part at a
 * branch are together again wherever their paths meet. A jump that nesting cannot express sets a
 * flag, and falls past the blocks in between.
 */
#ifndef CUPEL_COMPILER_MSL_STRUCTURE_H
#define CUPEL_COMPILER_MSL_STRUCTURE_H

#include "compiler/analysis/cfg.h"

typedef struct Scope Scope;

/* Says that a lane is on its way to a block. */
typedef struct {
    size_t number; /* from 1; 0 if nothing tests it, and it need not be set */
} Flag;

typedef enum {
    STATEMENT_BLOCK, /* the instructions of `block`, but for its phis and terminator */
    STATEMENT_JUMP,  /* assigns the phis of `target` their values from `block`, and sets `flag` */
    STATEMENT_IF,    /* on `value`, or else on `flag` */
    STATEMENT_LOOP,  /* for ever; `block` is its header */
    STATEMENT_BREAK,
    STATEMENT_RETURN, /* `value`, if any */
} StatementKind;

typedef struct {
    StatementKind kind;
    LLVMBasicBlockRef block, target;
    LLVMValueRef value;
    Flag *flag;
    bool negated;
    Scope *body, *otherwise;
    /* To declare just before this statement, since they are used outside the scope that sets them.
     */
    ValueList variables;
    LIST(Flag *) flags;
} Statement;

struct Scope {
    Scope *parent;
    size_t position; /* of the statement in the parent that holds this scope */
    unsigned depth;
    LIST(Statement *) statements;
};

/* The control flow is reducible and has no switch, and each loop goes back from one block. */
Scope *structure_function(Arena *arena, LLVMValueRef function);

/* Fills in each statement's declarations, and gives the set of values declared there. Every other
 * value can be declared where it is computed. */
Map structure_declare(Arena *arena, Scope *root);

#endif
