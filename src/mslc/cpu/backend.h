/* mslc's CPU back end. A warp becomes one instruction stream of 32-wide vectors under a mask.
 *
 *   prepare   reduces the scalar IR to what the later steps know
 *   order     puts a function's blocks in the one order in which a warp visits them
 *   analyse   finds where lanes part and meet, and how each value differs between lanes
 *   widen     writes the warp's function
 *   suspend   lets that function return at a barrier and resume there
 *   entry     loops over the warps of a threadgroup
 *   link      turns LLVM's object file into an artifact that needs no linker
 */
#ifndef CUPEL_MSLC_CPU_BACKEND_H
#define CUPEL_MSLC_CPU_BACKEND_H

#include "compiler/ir.h"
#include "mslc/builtins.h"
#include "mslc/cpu/abi.h"
#include "mslc/ir.h"
#include "mslc/kernel.h"
#include "support/map.h"

#include <llvm-c/TargetMachine.h>

enum { CACHE_LINE = 64 };

#define ENTRY_NAME "cupel_entry"
/* void (i32 reason): marks where a warp waits, until cpu_suspend replaces it. */
#define WAIT_NAME "cupel.wait"
/* In the scalar code. void (): the other warps have a turn before this one goes on. */
#define GIVE_WAY_NAME "cupel.give_way"
/* In the scalar code. i32 (): the offset of the lane's first word of thread memory. */
#define LANE_MEMORY_NAME "cupel.lane_memory"
/* In the scalar code. i64 (i32 offset): a member of the CpuGroup. */
#define MEMBER_NAME "cupel.member"

typedef struct {
    const char *name, *triple, *cpu, *features;
    /* The narrowest element, in bytes, that one instruction loads or stores under a mask, or
     * gathers and scatters. 0 if there is none. */
    unsigned masked_load_bytes, masked_store_bytes, gather_bytes;
    /* Intrinsics that pick 8 words from 8, and 16 from 32; or NULL. */
    const char *permute_8, *permute_32;
} Processor;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const MslcKernel *kernel;
    const Processor *processor;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i8, i16, i32, i64, f32, f64, pointer, nothing;
    unsigned thread_count, warp_count;
    bool joins; /* as in CpuArtifactHeader */

    Map offsets; /* of threadgroup variables in the window */
    uint64_t threadgroup_bytes, warp_bytes;
    Map polling_functions;
    Map widened_functions;
} Backend;

bool cpu_prepare(Backend *backend);
void cpu_give_way(Backend *backend);
void cpu_place_variables(Backend *backend);
void cpu_guard_host_pointers(Backend *backend);
void cpu_hoist(Backend *backend);
/* Each replaces the calls that it knows with plain arithmetic. */
void cpu_expand_math(Backend *backend);
void cpu_bind_doubles(Backend *backend);

/* The kernel as `i32 (ptr group, i32 thread_memory, i32 warp, ptr frame, i32 place)`, which returns
 * the place at which to resume. NULL on failure. The scalar functions stay in the module. */
LLVMValueRef cpu_widen(Backend *backend);
enum { WARP_GROUP, WARP_THREAD_MEMORY, WARP_INDEX, WARP_FRAME, WARP_PLACE, WARP_PARAMETER_COUNT };

/* Returns whether the warp ever waits, and the size of the frame that it then needs. */
bool cpu_suspend(Backend *backend, LLVMValueRef warp, uint64_t *frame_bytes);
/* Adds the CpuEntry. Returns CpuArtifactHeader.thread_bytes. */
uint64_t cpu_add_entry(Backend *backend, LLVMValueRef warp, bool waits, uint64_t frame_bytes);
bool cpu_link(Backend *backend, Bytes object, CpuArtifactHeader header, Bytes *artifact);

const Processor *cpu_find_processor(const char *name);
/* The caller disposes of the machine. NULL on failure. */
LLVMTargetMachineRef cpu_create_machine(Backend *backend);
void cpu_retarget(Backend *backend, LLVMTargetMachineRef machine);
void cpu_tune_function(const Backend *backend, LLVMValueRef function);

/* Whether other threads could be waited for by repeating the instruction. */
bool cpu_polls(const Backend *backend, LLVMValueRef instruction);
/* A double as the float that rounds to the same half or bfloat. */
LLVMValueRef cpu_round_to_odd(Backend *backend, LLVMValueRef value);

/* The machine may be NULL. */
static inline bool cpu_run_passes(Backend *backend, const char *pipeline,
                                  LLVMTargetMachineRef machine)
{
    return mslc_run_passes(backend->module, pipeline, machine, backend->diagnostics);
}

static inline bool space_is_local(unsigned space)
{
    return space == MSLC_THREAD || space == MSLC_THREADGROUP;
}

/* The position of the lowest set bit; 64 for 0. */
static inline unsigned low_bit(uint64_t number)
{
    return number ? (unsigned)__builtin_ctzll(number) : 64;
}

static inline LLVMValueRef cpu_int32(const Backend *backend, uint32_t number)
{
    return LLVMConstInt(backend->i32, number, false);
}

static inline LLVMValueRef cpu_offset(const Backend *backend, LLVMValueRef pointer, uint64_t bytes)
{
    return ir_offset(backend->builder, pointer, LLVMConstInt(backend->i64, bytes, false));
}

/* A new block at the end of the function that the builder is in. */
static inline LLVMBasicBlockRef cpu_new_block(const Backend *backend)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(backend->builder));
    return LLVMAppendBasicBlockInContext(backend->context, function, "");
}

#endif
