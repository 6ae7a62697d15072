/* The frame of a pass that replaces each value of some types by several simpler values. */
#ifndef CUPEL_COMPILER_LOWER_PIECES_H
#define CUPEL_COMPILER_LOWER_PIECES_H

#include "compiler/compilation.h"

typedef struct Splitter Splitter;

typedef struct {
    bool (*splits)(LLVMTypeRef type);
    ValueList (*constant_pieces)(Splitter *splitter, LLVMValueRef constant);
    /* Rewrites an instruction that gives or takes such a value, other than a phi, select or freeze.
     * Gives its pieces; or its one replacement if its type is not split; or nothing for a store. */
    ValueList (*rewrite)(Splitter *splitter, LLVMValueRef instruction);
} SplitRules;

struct Splitter {
    Compilation *compilation;
    LLVMBuilderRef builder;
    Arena *arena;
    const SplitRules *rules;
    Map pieces;
    ValueList replaced;
};

/* A value of a type that is not split is its own one piece. */
ValueList pieces_of(Splitter *splitter, LLVMValueRef value);
ValueList single_piece(Splitter *splitter, LLVMValueRef value);
/* Reports an instruction that the rules cannot take apart, and gives pieces to carry on with. */
ValueList cannot_split(Splitter *splitter, LLVMValueRef instruction);

/* Requires that every block can be reached. */
void split_values(Compilation *compilation, const SplitRules *rules);

#endif
