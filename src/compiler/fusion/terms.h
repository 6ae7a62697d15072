/* A kernel's integers and pointers as the terms of a footprint. */
#ifndef CUPEL_COMPILER_FUSION_TERMS_H
#define CUPEL_COMPILER_FUSION_TERMS_H

#include "compiler/analysis/cfg.h"
#include "compiler/compilation.h"
#include "image/footprint.h"

typedef struct {
    Compilation *compilation;
    Footprint *footprint;
    Cfg cfg;
    Map numbers; /* of each value's term, plus one */
    unsigned depth;
} Terms;

Terms terms_start(Compilation *compilation, Footprint *footprint);
uint32_t term_of(Terms *terms, LLVMValueRef value);
/* Adds what the branches on the way to an instruction have shown. */
void terms_add_guards(Terms *terms, LLVMValueRef instruction, Touch *touch);
/* Whether a pointer lies at a fixed place in the kernel's arguments, and where. */
bool argument_offset(Compilation *compilation, LLVMValueRef pointer, uint64_t *offset);

#endif
