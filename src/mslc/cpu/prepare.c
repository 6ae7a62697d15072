/* Reduces the scalar IR to what the widening step knows.
 *
 * Ensures:   a thread's position comes from THREAD_INDEX alone; there are no PURE built-ins, block
 *            copies or hints; indices have 64 bits; only the kernel holds loops that poll; control
 *            flow is as order.h and analysis.h require; variables have their offsets.
 */
#include "compiler/analysis/cfg.h"
#include "mslc/cpu/order.h"

enum { MAX_UNROLLED_CHUNKS = 16 };

static LLVMValueRef derive_position(Backend *backend, MslcBuiltin builtin)
{
    const uint32_t *threads = backend->kernel->request->threads;
    uint32_t divisor = 1, modulus;
    switch (builtin) {
    case MSLC_BUILTIN_THREAD_X: modulus = threads[0]; break;
    case MSLC_BUILTIN_THREAD_Y: divisor = threads[0], modulus = threads[1]; break;
    case MSLC_BUILTIN_THREAD_Z: divisor = threads[0] * threads[1], modulus = threads[2]; break;
    case MSLC_BUILTIN_LANE: modulus = CPU_LANES; break;
    case MSLC_BUILTIN_SIMDGROUP: divisor = CPU_LANES, modulus = CPU_MAX_WARPS; break;
    default: return NULL;
    }
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef callee = mslc_builtin_declare(backend->module, MSLC_BUILTIN_THREAD_INDEX);
    LLVMValueRef index =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, NULL, 0, "");
    if (divisor > 1)
        index = LLVMBuildUDiv(builder, index, cpu_int32(backend, divisor), "");
    if (divisor * modulus >= backend->thread_count)
        return index;
    if (modulus & (modulus - 1))
        return LLVMBuildURem(builder, index, cpu_int32(backend, modulus), "");
    return LLVMBuildAnd(builder, index, cpu_int32(backend, modulus - 1), "");
}

/* A memcpy, memmove or memset, in chunks of one integer type. */
typedef struct {
    LLVMValueRef call, to, from, filler;
    LLVMTypeRef chunk;
    unsigned chunk_bytes;
} BlockMove;

static LLVMValueRef read_chunk(Backend *backend, const BlockMove *move, LLVMValueRef index)
{
    if (move->filler)
        return move->filler;
    LLVMValueRef address = LLVMBuildGEP2(backend->builder, move->chunk, move->from, &index, 1, "");
    LLVMValueRef load = LLVMBuildLoad2(backend->builder, move->chunk, address, "");
    LLVMSetAlignment(load, move->chunk_bytes);
    return load;
}

static void write_chunk(Backend *backend, const BlockMove *move, LLVMValueRef index,
                        LLVMValueRef value)
{
    LLVMValueRef address = LLVMBuildGEP2(backend->builder, move->chunk, move->to, &index, 1, "");
    LLVMSetAlignment(LLVMBuildStore(backend->builder, value, address), move->chunk_bytes);
}

static void move_in_loop(Backend *backend, const BlockMove *move, LLVMValueRef count)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef zero = LLVMConstNull(backend->i64), one = LLVMConstInt(backend->i64, 1, false);
    LLVMBasicBlockRef after = LLVMGetInstructionParent(move->call);
    LLVMBasicBlockRef before = ir_split_before(builder, move->call), loop = ir_block_before(after);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, count, ""), after, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef done = LLVMBuildPhi(builder, backend->i64, ""), index = done;
    LLVMValueRef next = LLVMBuildAdd(builder, done, one, "");
    if (string_starts_with(ir_callee_name(move->call), "llvm.memmove")) {
        LLVMValueRef to = ir_to_bits(builder, move->to), from = ir_to_bits(builder, move->from);
        index = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, to, from, ""),
                                LLVMBuildSub(builder, count, next, ""), done, "");
    }
    write_chunk(backend, move, index, read_chunk(backend, move, index));
    ir_add_incoming(done, zero, before);
    ir_add_incoming(done, next, loop);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, count, ""), loop, after);
}

static void expand_block_move(Backend *backend, LLVMValueRef call)
{
    LLVMBuilderRef builder = backend->builder;
    BlockMove move = {.call = call, .to = LLVMGetOperand(call, 0), .from = LLVMGetOperand(call, 1)};
    bool fills = ir_kind(move.from) != LLVMPointerTypeKind;
    LLVMValueRef size = LLVMBuildZExtOrBitCast(builder, LLVMGetOperand(call, 2), backend->i64, "");
    uint64_t bytes = LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : 1;
    move.chunk_bytes =
        1U << low_bit(bytes | ir_argument_alignment(call, 0) |
                      (fills ? 0 : ir_argument_alignment(call, 1)) | sizeof(uint32_t));
    move.chunk = LLVMIntTypeInContext(backend->context, 8 * move.chunk_bytes);
    if (fills) {
        LLVMValueRef byte = LLVMBuildZExtOrBitCast(builder, move.from, move.chunk, "");
        move.filler = LLVMBuildMul(builder, byte, ir_constant_like(byte, 0x01010101), "");
    }

    uint64_t count = bytes / move.chunk_bytes;
    if (!LLVMIsAConstantInt(size)) {
        move_in_loop(backend, &move, size);
    } else if (count > MAX_UNROLLED_CHUNKS) {
        move_in_loop(backend, &move, ir_constant_like(size, count));
    } else {
        LLVMValueRef chunks[MAX_UNROLLED_CHUNKS];
        for (unsigned i = 0; i < count; i++)
            chunks[i] = read_chunk(backend, &move, ir_constant_like(size, i));
        for (unsigned i = 0; i < count; i++)
            write_chunk(backend, &move, ir_constant_like(size, i), chunks[i]);
    }
    LLVMInstructionEraseFromParent(call);
}

static bool is_hint(const char *callee)
{
    static const char *const prefixes[] = {"llvm.lifetime.", "llvm.assume", "llvm.sideeffect",
                                           "llvm.experimental.noalias."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (string_starts_with(callee, prefixes[i]))
            return true;
    return false;
}

static void widen_indices(Backend *backend, LLVMValueRef address)
{
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, i);
        if (!LLVMIsAConstantInt(index))
            LLVMSetOperand(address, i,
                           LLVMBuildIntCast2(backend->builder, index, backend->i64, true, ""));
    }
}

static void simplify_instruction(Backend *backend, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(backend->builder, instruction);
    LLVMValueRef position = derive_position(backend, mslc_builtin_called(instruction));
    if (position)
        ir_replace(instruction, position);
    else if (LLVMIsAMemIntrinsic(instruction))
        expand_block_move(backend, instruction);
    else if (is_hint(ir_callee_name(instruction)))
        LLVMInstructionEraseFromParent(instruction);
    else if (LLVMIsAGetElementPtrInst(instruction))
        widen_indices(backend, instruction);
}

bool cpu_polls(const Backend *backend, LLVMValueRef instruction)
{
    if (ir_callee(instruction))
        return map_get(&backend->polling_functions, ir_callee(instruction)) != NULL;
    if (LLVMIsALoadInst(instruction))
        return LLVMGetVolatile(instruction) ||
               LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return ir_accessed_address(instruction) && LLVMGetFirstUse(instruction);
}

static void find_polling_functions(Backend *backend)
{
    backend->polling_functions = (Map){.arena = backend->arena};
    ValueList instructions = ir_module_instructions(backend->arena, backend->module);
    for (size_t known = SIZE_MAX; known != backend->polling_functions.count;) {
        known = backend->polling_functions.count;
        FOR_EACH (instruction, instructions)
            if (cpu_polls(backend, *instruction))
                map_put(&backend->polling_functions, ir_parent_function(*instruction),
                        *instruction);
    }
}

static bool takes_copies(LLVMValueRef function)
{
    static const char name[] = "byval";
    unsigned kind = LLVMGetEnumAttributeKindForName(name, sizeof name - 1);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (LLVMGetEnumAttributeAtIndex(function, i + 1, kind))
            return true;
    return false;
}

/* Only the kernel itself can wait. */
static bool must_be_inlined(Backend *backend, LLVMValueRef function)
{
    if (function == backend->kernel->function)
        return false;
    if (takes_copies(function))
        return true;
    if (!map_get(&backend->polling_functions, function))
        return false;
    Order order = order_blocks(backend->arena, function);
    for (unsigned position = 0; position < order.count; position++)
        if (order_closes_polling_loop(backend, &order, position))
            return true;
    return false;
}

static void mark_for_inlining(LLVMValueRef function)
{
    static const char name[] = "noinline";
    unsigned kind = LLVMGetEnumAttributeKindForName(name, sizeof name - 1);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_remove_attribute(function, name);
    ir_add_attribute(function, "alwaysinline");
    FOR_EACH_USE (use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), LLVMAttributeFunctionIndex, kind);
}

/* Returns whether any were marked. */
static bool mark_helpers(Backend *backend)
{
    bool marked = false;
    find_polling_functions(backend);
    FOR_EACH_FUNCTION (function, backend->module) {
        if (!LLVMIsDeclaration(function) && !ir_has_attribute(function, "alwaysinline") &&
            must_be_inlined(backend, function)) {
            mark_for_inlining(function);
            marked = true;
        }
    }
    return marked;
}

bool cpu_prepare(Backend *backend)
{
    LLVMSetLinkage(backend->kernel->function, LLVMExternalLinkage);
    /* Flushing float subnormals would flush those of hardware doubles too. */
    if (!(backend->kernel->request->flags & (MSLC_EMULATE_FP64 | MSLC_FLUSH_SUBNORMALS)))
        cpu_bind_doubles(backend);
    cpu_expand_math(backend);
    if (!(backend->kernel->request->flags & MSLC_CHECK_ACCESSES))
        cpu_guard_host_pointers(backend);
    do {
        if (!cpu_run_passes(backend, "always-inline,globaldce", NULL))
            return false;
        ValueList instructions = ir_module_instructions(backend->arena, backend->module);
        FOR_EACH (instruction, instructions)
            simplify_instruction(backend, *instruction);
        const char *passes = arena_format(
            backend->arena, "function(lower-switch,unreachableblockelim,%s,loop-simplify,lcssa)",
            cfg_reducing_passes(backend->arena, backend->module));
        if (!cpu_run_passes(backend, passes, NULL))
            return false;
    } while (mark_helpers(backend));
    cpu_give_way(backend);
    cpu_place_variables(backend);
    cpu_hoist(backend);
    return cpu_run_passes(backend, "function(dce)", NULL);
}
