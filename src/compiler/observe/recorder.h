/* What the parts of observe_kernel share: the Observation so far, and the building of sites. */
#ifndef CUPEL_COMPILER_OBSERVE_RECORDER_H
#define CUPEL_COMPILER_OBSERVE_RECORDER_H

#include "compiler/compilation.h"
#include "image/observation.h"

typedef struct {
    LLVMValueRef value;
    bool declared; /* the host needs its address */
} RecordedObject;

typedef struct {
    Compilation *compilation;
    Arena *arena;
    LLVMBuilderRef builder;
    Observation observation;
    LIST(RecordedObject) objects; /* as in the observation */
    Map object_numbers;
    Map looping; /* the blocks that lie in loops */
} Recorder;

/* Emits a site at the builder's place, and gives its number. `source` is the instruction that it
 * stands for, or NULL. The operands are integers, pointers, or NULL for 0. */
uint32_t record_site(Recorder *recorder, Site site, LLVMValueRef source, LLVMValueRef a,
                     LLVMValueRef b);
/* Site.object for an alloca or a variable of the module, and 0 for any other value. */
uint32_t record_object(Recorder *recorder, LLVMValueRef value);
/* A pointer's generic value, or an integer, in 64 bits. */
LLVMValueRef build_observed_word(Recorder *recorder, LLVMValueRef value);

/* Each adds the sites that one instruction needs. */
void observe_accesses(Recorder *recorder, LLVMValueRef instruction);
void observe_ordering(Recorder *recorder, LLVMValueRef instruction);

/* A variable of the source, `offset` bytes into ThreadView.variables. */
typedef struct {
    LLVMMetadataRef description, location;
    uint64_t offset;
} ShownVariable;

typedef struct {
    uint32_t site;
    LLVMMetadataRef location;
} ShownLine;

typedef struct {
    LIST(ShownVariable) variables;
    LIST(ShownLine) lines;
} Shown;

/* Turns the markers of -G into sites. */
void observe_statements(Recorder *recorder);
/* Fills in Observation.symbols. There is at least one line. */
void build_symbols(Recorder *recorder, const Shown *shown);

#endif
