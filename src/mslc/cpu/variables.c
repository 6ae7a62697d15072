/* Gives threadgroup and thread variables their places in the window.
 *
 * Thread memory is interleaved word by word, as on a GPU: a variable has the same address in every
 * lane, and word w of lane l lies at word 32 * w + l of the warp's memory. So lanes that use the
 * same index make one contiguous access.
 *
 * Ensures:   there is no alloca, and accesses to thread memory are at most a word wide.
 */
#include "mslc/cpu/backend.h"

enum { WORD = 4, FIRST_THREAD_ADDRESS = 4 };

/* A load or store of thread memory that is being taken apart. */
typedef struct {
    Backend *backend;
    LLVMValueRef lane_memory, address;
    unsigned alignment;
} ThreadAccess;

/* The low bits stay in the result, where a misaligned word is noticed. */
static LLVMValueRef interleaved_address(const ThreadAccess *access, uint64_t offset)
{
    const Backend *backend = access->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef address =
        LLVMBuildAdd(builder, access->address, cpu_int32(backend, (uint32_t)offset), "");
    LLVMValueRef within = LLVMBuildAnd(builder, address, cpu_int32(backend, WORD - 1), "");
    LLVMValueRef spread = LLVMBuildMul(builder, address, cpu_int32(backend, CPU_LANES), "");
    LLVMValueRef excess = LLVMBuildMul(builder, within, cpu_int32(backend, 1 - CPU_LANES), "");
    address =
        LLVMBuildAdd(builder, LLVMBuildAdd(builder, spread, excess, ""), access->lane_memory, "");
    return LLVMBuildIntToPtr(builder, address, backend->pointer, "");
}

/* A scalar's size in memory, and the pieces of it that cannot straddle two words. */
typedef struct {
    unsigned size, piece_size;
    LLVMTypeRef whole, piece;
} Pieces;

static Pieces pieces_of(const ThreadAccess *access, LLVMTypeRef type, uint64_t offset)
{
    Pieces pieces = {.size =
                         ir_scalar_bits(type) ? (ir_scalar_bits(type) + 7) / 8 : sizeof(uint64_t)};
    pieces.piece_size = 1U << low_bit(pieces.size | access->alignment | offset | WORD);
    pieces.whole = LLVMIntTypeInContext(access->backend->context, 8 * pieces.size);
    pieces.piece = LLVMIntTypeInContext(access->backend->context, 8 * pieces.piece_size);
    return pieces;
}

static LLVMValueRef load_pieces(const ThreadAccess *access, LLVMTypeRef type, uint64_t offset)
{
    const Backend *backend = access->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef value = LLVMGetPoison(type);
    for (unsigned i = 0; i < ir_member_count(type); i++) {
        LLVMValueRef member = load_pieces(access, ir_member_type(type, i),
                                          offset + ir_member_offset(backend->module, type, i));
        value = LLVMGetTypeKind(type) == LLVMVectorTypeKind
                    ? LLVMBuildInsertElement(builder, value, member, cpu_int32(backend, i), "")
                    : LLVMBuildInsertValue(builder, value, member, i, "");
    }
    if (ir_is_composite(type))
        return value;

    Pieces pieces = pieces_of(access, type, offset);
    for (unsigned at = 0; at < pieces.size; at += pieces.piece_size) {
        LLVMValueRef piece =
            LLVMBuildLoad2(builder, pieces.piece, interleaved_address(access, offset + at), "");
        piece = LLVMBuildZExtOrBitCast(builder, piece, pieces.whole, "");
        value = at ? LLVMBuildOr(builder, value,
                                 LLVMBuildShl(builder, piece,
                                              ir_constant_like(piece, UINT64_C(8) * at), ""),
                                 "")
                   : piece;
    }
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind
               ? LLVMBuildTruncOrBitCast(builder, value, type, "")
               : ir_from_bits(builder, value, type);
}

static void store_pieces(const ThreadAccess *access, LLVMValueRef value, uint64_t offset)
{
    const Backend *backend = access->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    for (unsigned i = 0; i < ir_member_count(type); i++) {
        LLVMValueRef member =
            ir_kind(value) == LLVMVectorTypeKind
                ? LLVMBuildExtractElement(builder, value, cpu_int32(backend, i), "")
                : LLVMBuildExtractValue(builder, value, i, "");
        store_pieces(access, member, offset + ir_member_offset(backend->module, type, i));
    }
    if (ir_is_composite(type))
        return;

    Pieces pieces = pieces_of(access, type, offset);
    LLVMValueRef bits =
        LLVMBuildZExtOrBitCast(builder, ir_to_bits(builder, value), pieces.whole, "");
    for (unsigned at = 0; at < pieces.size; at += pieces.piece_size) {
        LLVMValueRef piece =
            at ? LLVMBuildLShr(builder, bits, ir_constant_like(bits, UINT64_C(8) * at), "") : bits;
        piece = LLVMBuildTruncOrBitCast(builder, piece, pieces.piece, "");
        LLVMBuildStore(builder, piece, interleaved_address(access, offset + at));
    }
}

/* A wide access is made in words, which must be noticed if the whole is misaligned. */
static LLVMValueRef spoil_if_misaligned(const ThreadAccess *access)
{
    const Backend *backend = access->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef excess =
        LLVMBuildAnd(builder, access->address, cpu_int32(backend, access->alignment - 1), "");
    LLVMValueRef spoilt =
        LLVMBuildZExt(builder, LLVMBuildIsNotNull(builder, excess, ""), backend->i32, "");
    return LLVMBuildOr(builder, access->address, spoilt, "");
}

static void interleave(Backend *backend, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMPositionBuilderBefore(builder, instruction);
    ThreadAccess access = {.backend = backend, .alignment = LLVMGetAlignment(instruction)};
    access.lane_memory = ir_call(builder, LANE_MEMORY_NAME, backend->i32, NULL, 0);
    access.address = LLVMBuildPtrToInt(builder, ir_accessed_address(instruction), backend->i32, "");
    if (access.alignment > WORD)
        access.address = spoil_if_misaligned(&access);
    if (LLVMIsALoadInst(instruction)) {
        ir_replace(instruction, load_pieces(&access, LLVMTypeOf(instruction), 0));
    } else {
        store_pieces(&access, LLVMGetOperand(instruction, 0), 0);
        LLVMInstructionEraseFromParent(instruction);
    }
}

/* Without recursion, each function's variables can have one place. */
static void place_thread_variables(Backend *backend)
{
    uint64_t end = FIRST_THREAD_ADDRESS;
    ValueList instructions = ir_module_instructions(backend->arena, backend->module);
    FOR_EACH (instruction, instructions) {
        LLVMValueRef address = ir_accessed_address(*instruction);
        if (address && ir_space(address) == MSLC_THREAD) {
            interleave(backend, *instruction);
        } else if (LLVMIsAAllocaInst(*instruction)) {
            uint64_t start =
                align_up(align_up(end, WORD), ir_object_alignment(backend->module, *instruction));
            end = start + ir_object_size(backend->module, *instruction);
            ir_replace(*instruction, LLVMConstIntToPtr(LLVMConstInt(backend->i64, start, false),
                                                       backend->pointer));
            backend->warp_bytes = align_up(end, WORD) * CPU_LANES;
        }
    }
}

static void place_threadgroup_variables(Backend *backend)
{
    uint64_t end = CPU_THREADGROUP_ORIGIN;
    FOR_EACH_GLOBAL (global, backend->module) {
        if (ir_space(global) != MSLC_THREADGROUP)
            continue;
        uint64_t size = ir_object_size(backend->module, global);
        uint64_t start = align_up(align_up(end, size >= CACHE_LINE ? CACHE_LINE : 1),
                                  ir_object_alignment(backend->module, global));
        map_put_number(&backend->offsets, global, start);
        end = start + size;
    }
    backend->threadgroup_bytes = end - CPU_THREADGROUP_ORIGIN;
}

void cpu_place_variables(Backend *backend)
{
    place_threadgroup_variables(backend);
    place_thread_variables(backend);
}
