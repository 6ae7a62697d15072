/* An operand of the tensor cores that was read from threadgroup memory, piece by piece and through
 * shuffles, becomes one ldmatrix. Each byte is traced back to its address, for every thread, to see
 * whether the pieces lie as that instruction reads them. */
#include "compiler/analysis/per_thread.h"
#include "mslc/nvidia/flow.h"
#include "mslc/nvidia/lower.h"

#include <string.h>

enum { OPERAND_WORDS = 6, MOST_MATRICES = 4, ROW_BYTES = 16, MOST_DEPTH = 24 };

/* Threads are counted as the hardware does, from here on. */
static uint32_t metal_thread(uint32_t thread)
{
    return (thread & ~14U) | (thread << 2 & 8) | (thread >> 1 & 6);
}

static uint32_t hardware_lane(uint32_t lane)
{
    return (lane & 17) | (lane >> 2 & 2) | (lane << 1 & 12);
}

static bool place(const PerThread *threads, LLVMValueRef call, uint32_t thread, uint64_t *result)
{
    const uint32_t *shape = threads->shape, index = metal_thread(thread);
    switch (mslc_builtin_called(call)) {
    case MSLC_BUILTIN_THREAD_X: return *result = index % shape[0], true;
    case MSLC_BUILTIN_THREAD_Y: return *result = index / shape[0] % shape[1], true;
    case MSLC_BUILTIN_THREAD_Z: return *result = index / shape[0] / shape[1], true;
    case MSLC_BUILTIN_THREAD_INDEX: return *result = index, true;
    case MSLC_BUILTIN_LANE: return *result = index % 32, true;
    case MSLC_BUILTIN_SIMDGROUP: return *result = index / 32, true;
    default: return false;
    }
}

/* A byte of a value, as one thread has it. A NULL value stands for zero. */
typedef struct {
    LLVMValueRef value;
    uint32_t thread, byte;
} Byte;

typedef struct {
    LLVMValueRef word, first_user;
    const ThreadAddress *address; /* for its base and unknown terms */
    bool transposed;
    uint32_t *rows; /* the offsets of each warp's eight */
} Matrix;

typedef struct {
    PerThread threads;
    const Flow *flow;
    LLVMBuilderRef builder;
    Map offsets; /* the loaded value of each table so far, by its contents */
    /* Since the last write in this block. */
    Map addresses, seen;
    LIST(Matrix) matrices;
} Fuser;

static uint32_t size_of(const Fuser *fuser, LLVMValueRef value)
{
    return (uint32_t)ir_size_of(fuser->threads.module, LLVMTypeOf(value));
}

static bool trace(Fuser *fuser, Byte *at, unsigned depth);

static bool trace_operand(Fuser *fuser, Byte *at, unsigned operand, int64_t byte, unsigned depth)
{
    LLVMValueRef value = LLVMGetOperand(at->value, operand);
    *at = (Byte){byte >= 0 && byte < size_of(fuser, value) ? value : NULL, at->thread,
                 (uint32_t)byte};
    return trace(fuser, at, depth + 1);
}

static bool known(Fuser *fuser, const Byte *at, unsigned operand, uint64_t *number)
{
    const uint64_t *table = per_thread_values(&fuser->threads, LLVMGetOperand(at->value, operand));
    return table && (*number = table[at->thread], true);
}

/* Follows a byte back to the load that it comes from, or to zero. */
static bool trace(Fuser *fuser, Byte *at, unsigned depth)
{
    LLVMValueRef value = at->value;
    uint64_t number;
    int64_t byte = at->byte;
    if (!value || map_get(&fuser->addresses, value))
        return true;
    if (depth > MOST_DEPTH || !LLVMIsAInstruction(value))
        return false;
    switch (ir_opcode(value)) {
    case LLVMZExt:
        return ir_scalar_bits(LLVMTypeOf(LLVMGetOperand(value, 0))) >= 8 &&
               trace_operand(fuser, at, 0, byte, depth);
    case LLVMTrunc:
        return ir_scalar_bits(LLVMTypeOf(value)) >= 8 && trace_operand(fuser, at, 0, byte, depth);
    case LLVMBitCast:
    case LLVMFreeze: return trace_operand(fuser, at, 0, byte, depth);
    case LLVMShl:
    case LLVMLShr:
        return known(fuser, at, 1, &number) && number % 8 == 0 &&
               trace_operand(fuser, at, 0,
                             byte + (ir_opcode(value) == LLVMShl ? -1 : 1) * (int64_t)(number / 8),
                             depth);
    case LLVMAnd:
        return known(fuser, at, 1, &number) &&
               (number = number >> 8 * byte & 255, number % 255 == 0) &&
               trace_operand(fuser, at, 0, number ? byte : -1, depth);
    case LLVMOr: {
        Byte other = *at;
        if (!trace_operand(fuser, at, 0, byte, depth) ||
            !trace_operand(fuser, &other, 1, byte, depth) || (at->value && other.value))
            return false;
        *at = at->value ? *at : other;
        return true;
    }
    case LLVMSelect:
        return known(fuser, at, 0, &number) &&
               trace_operand(fuser, at, number ? 1 : 2, byte, depth);
    case LLVMExtractElement:
        return known(fuser, at, 1, &number) &&
               trace_operand(fuser, at, 0, byte + (int64_t)number * size_of(fuser, value), depth);
    case LLVMInsertElement: {
        int64_t size =
            (int64_t)ir_size_of(fuser->threads.module, LLVMGetElementType(LLVMTypeOf(value)));
        if (!known(fuser, at, 2, &number))
            return false;
        bool inserted = byte / size == (int64_t)number;
        return trace_operand(fuser, at, inserted, inserted ? byte % size : byte, depth);
    }
    default:
        if (mslc_builtin_called(value) != MSLC_BUILTIN_SHUFFLE || !known(fuser, at, 1, &number) ||
            number > 31)
            return false;
        at->thread = at->thread / 32 * 32 + hardware_lane((uint32_t)number);
        return trace_operand(fuser, at, 0, byte, depth);
    }
}

static bool same_rest(const ThreadAddress *left, const ThreadAddress *right)
{
    return left->base == right->base && left->unknown.count == right->unknown.count &&
           (!left->unknown.count || !memcmp(left->unknown.items, right->unknown.items,
                                            left->unknown.count * sizeof(AddressTerm)));
}

/* Lane 4g + t has elements 2t and 2t + 1 of row g, or, transposed, element g of those two rows. */
static bool lies_in_rows(Fuser *fuser, Matrix *matrix)
{
    bool *set = ARENA_NEW(fuser->threads.arena, bool, fuser->threads.count / 4);
    for (uint32_t i = 0; i < 4 * fuser->threads.count; i++) {
        uint32_t thread = i / 4, group = thread % 32 / 4, element = i % 16 / 2;
        Byte source = {matrix->word, thread, i % 4};
        if (!trace(fuser, &source, 0) || !source.value)
            return false;
        const ThreadAddress *address = map_get(&fuser->addresses, source.value);
        matrix->address = matrix->address ? matrix->address : address;
        uint32_t row = thread / 32 * 8 + (matrix->transposed ? element : group);
        uint32_t start = address->offsets[source.thread] + source.byte -
                         2 * (matrix->transposed ? group : element) - i % 2;
        if (!same_rest(address, matrix->address) || start % ROW_BYTES ||
            (set[row] && matrix->rows[row] != start))
            return false;
        matrix->rows[row] = start;
        set[row] = true;
    }
    return true;
}

static void note_operands(Fuser *fuser, LLVMValueRef product)
{
    Arena *arena = fuser->threads.arena;
    for (unsigned i = 0; i < OPERAND_WORDS; i++) {
        Matrix matrix = {.word = LLVMGetOperand(product, i), .first_user = product};
        if (map_get(&fuser->seen, matrix.word))
            continue;
        map_put(&fuser->seen, matrix.word, product);
        matrix.rows = ARENA_NEW(arena, uint32_t, fuser->threads.count / 4);
        if (lies_in_rows(fuser, &matrix) ||
            (matrix.transposed = true, lies_in_rows(fuser, &matrix)))
            LIST_PUSH(arena, &fuser->matrices, matrix);
    }
}

static void note_load(Fuser *fuser, LLVMValueRef load)
{
    ThreadAddress address;
    if (mslc_space(LLVMGetOperand(load, 0)) != MSLC_THREADGROUP ||
        !per_thread_address(&fuser->threads, LLVMGetOperand(load, 0), &address) ||
        !thread_address_is_aligned(&fuser->threads, &address, ROW_BYTES))
        return;
    FOR_EACH (term, address.unknown)
        if (map_get_number(&fuser->flow->varying, term->index))
            return;
    map_put(&fuser->addresses, load, arena_copy(fuser->threads.arena, &address, sizeof address));
}

/* Each thread reads its own entry once, as the kernel starts. */
static LLVMValueRef load_offset(Fuser *fuser, LLVMValueRef *entries, LLVMValueRef kernel)
{
    LLVMTypeRef word = LLVMTypeOf(entries[0]);
    LLVMValueRef contents = LLVMConstArray2(word, entries, fuser->threads.count);
    if (!map_get(&fuser->offsets, contents)) {
        LLVMValueRef table = LLVMAddGlobalInAddressSpace(fuser->threads.module,
                                                         LLVMTypeOf(contents), "rows", MSLC_DEVICE);
        LLVMSetInitializer(table, contents);
        LLVMSetGlobalConstant(table, true);
        LLVMSetLinkage(table, LLVMInternalLinkage);
        LLVMPositionBuilderBefore(fuser->builder,
                                  LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
        LLVMValueRef index = ir_call(fuser->builder, "__mslc_thread_index", word, NULL, 0);
        map_put(&fuser->offsets, contents,
                LLVMBuildLoad2(fuser->builder, word,
                               LLVMBuildGEP2(fuser->builder, word, table, &index, 1, ""), ""));
    }
    return map_get(&fuser->offsets, contents);
}

static void load_matrices(Fuser *fuser, Matrix *const *matrices, unsigned count)
{
    Arena *arena = fuser->threads.arena;
    LLVMBuilderRef builder = fuser->builder;
    const Matrix *first = matrices[0];
    LLVMValueRef *entries = ARENA_NEW(arena, LLVMValueRef, fuser->threads.count);
    for (uint32_t thread = 0; thread < fuser->threads.count; thread++)
        entries[metal_thread(thread)] = ir_constant_like(
            first->word,
            matrices[thread / 8 % count]->rows[thread / 32 * 8 + thread % 8] - first->rows[0]);
    LLVMValueRef offset = load_offset(fuser, entries, ir_parent_function(first->first_user));

    LLVMPositionBuilderBefore(builder, first->first_user);
    FOR_EACH (term, first->address->unknown)
        offset = build_term_sum(builder, offset, *term);
    LLVMValueRef row = ir_offset(builder, ir_offset(builder, first->address->base, offset),
                                 ir_constant_like(offset, first->rows[0]));
    const char *name = arena_format(arena, "llvm.nvvm.ldmatrix.sync.aligned.m8n8.x%u%s.b16", count,
                                    first->transposed ? ".trans" : "");
    LLVMValueRef words = mslc_build_intrinsic(builder, name, LLVMTypeOf(row), &row);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef word = count > 1 ? LLVMBuildExtractValue(builder, words, i, "") : words;
        for (LLVMValueRef at = first->first_user; at; at = LLVMGetNextInstruction(at))
            for (unsigned operand = 0;
                 mslc_builtin_called(at) == MSLC_BUILTIN_TILE_MULTIPLY && operand < OPERAND_WORDS;
                 operand++)
                if (LLVMGetOperand(at, operand) == matrices[i]->word)
                    LLVMSetOperand(at, operand, word);
    }
}

/* Matrices go together only if they keep their distance in every warp, as those of one operand do.
 */
static bool can_join(const Fuser *fuser, const Matrix *first, const Matrix *other)
{
    for (uint32_t row = 0; row < fuser->threads.count / 4; row += 8)
        if (other->rows[row] - first->rows[row] != other->rows[0] - first->rows[0])
            return false;
    return other->word && other->transposed == first->transposed &&
           same_rest(other->address, first->address);
}

static void flush(Fuser *fuser)
{
    Matrix *end = fuser->matrices.items + fuser->matrices.count;
    FOR_EACH (first, fuser->matrices) {
        Matrix *group[MOST_MATRICES];
        unsigned count = 0;
        for (Matrix *other = first; first->word && other < end && count < MOST_MATRICES; other++)
            if (can_join(fuser, first, other))
                group[count++] = other;
        count -= count == 3;
        if (count)
            load_matrices(fuser, group, count);
        while (count)
            group[--count]->word = NULL;
    }
    fuser->matrices.count = 0;
    fuser->addresses = fuser->seen = (Map){.arena = fuser->threads.arena};
}

static bool may_write(LLVMValueRef instruction)
{
    MslcBuiltin builtin = mslc_builtin_called(instruction);
    if (builtin)
        return mslc_builtin_kind(builtin) == MSLC_KIND_ORDERING;
    if (LLVMIsACallInst(instruction))
        return !LLVMGetIntrinsicID(mslc_callee(instruction)) || LLVMIsAMemIntrinsic(instruction);
    LLVMValueRef address = ir_accessed_address(instruction);
    return address && mslc_space(address) == MSLC_THREADGROUP &&
           (!LLVMIsALoadInst(instruction) || LLVMGetVolatile(instruction) ||
            LLVMIsAtomic(instruction));
}

void nvidia_fuse_fragment_loads(const Flow *flow, const MslcKernel *kernel)
{
    const uint32_t *shape = kernel->request->threads;
    Arena *arena = flow->arena;
    Fuser fuser = {
        .threads =
            {arena, kernel->module, shape, shape[0] * shape[1] * shape[2], place, {.arena = arena}},
        .flow = flow,
        .builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(kernel->module)),
        .offsets.arena = arena,
        .addresses.arena = arena,
        .seen.arena = arena};
    FOR_EACH (node, flow->blocks) {
        FOR_EACH_INSTRUCTION (instruction, (*node)->block) {
            if (may_write(instruction) || LLVMIsATerminatorInst(instruction))
                flush(&fuser);
            else if (LLVMIsALoadInst(instruction))
                note_load(&fuser, instruction);
            else if (mslc_builtin_called(instruction) == MSLC_BUILTIN_TILE_MULTIPLY)
                note_operands(&fuser, instruction);
        }
    }
    LLVMDisposeBuilder(fuser.builder);
}
