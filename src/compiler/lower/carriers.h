/* Where many paths join and part again, each value that crosses on any of them would be merged with
 * all the others. Carriers are variables that the paths share, so only as many values are merged as
 * one path has. */
#ifndef CUPEL_COMPILER_LOWER_CARRIERS_H
#define CUPEL_COMPILER_LOWER_CARRIERS_H

#include "compiler/compilation.h"

typedef struct {
    LLVMValueRef slot, unloaded;
} Carrier;

typedef struct {
    Compilation *compilation;
    LLVMValueRef fork; /* the branch at which the paths part */
    LIST(Carrier) all;
} Carriers;

/* Takes the slots' values from before one instruction to before the other, by way of the fork. */
void carry_slots(Carriers *carriers, ValueList slots, LLVMValueRef from, LLVMValueRef to);

#endif
