/* Moves, loads, stores, atomics, fences and addresses. */
#include "compiler/ptx/build.h"

enum { MAX_VECTOR = 8, MAX_ACCESS_BITS = 128 };

typedef struct {
    LLVMAtomicOrdering order;
    unsigned scope;
    bool is_volatile;
} Semantics;

static unsigned take_vector_size(Operation *op)
{
    return 1U << (ptx_choose(op, "v2 v4 v8") + 1);
}

static unsigned take_scope(Operation *op)
{
    static const char *const names[] = {"block", "block", "device", ""};
    int scope = ptx_choose(op, "cta cluster gpu sys");
    const char *name = scope < 0 ? "device" : names[scope];
    return LLVMGetSyncScopeID(op->lowering->context, name, string_bytes(name).size);
}

/* `ordered` is the one order besides .relaxed that the access can have. */
static Semantics take_semantics(Operation *op, const char *ordered, LLVMAtomicOrdering order)
{
    Semantics semantics = {.scope = take_scope(op)};
    if (ptx_take(op, "relaxed"))
        semantics.order = LLVMAtomicOrderingMonotonic;
    else if (ptx_take(op, ordered))
        semantics.order = order;
    /* Programs bypass the first-level cache in order to see what other blocks have written. */
    semantics.is_volatile = ptx_choose(op, "volatile mmio cg cv wt") >= 0;
    return semantics;
}

/* An ordered vector is one integer. The manual promises only that each element is atomic, but the
 * hardware moves the whole at once, and CUB's scans rely on it. */
static LLVMTypeRef access_type(Operation *op, unsigned count, Semantics semantics)
{
    unsigned bits = count * ptx_types[op->type].bits;
    if (bits > MAX_ACCESS_BITS)
        ptx_fail(op->lowering, "an access has at most %d bits", MAX_ACCESS_BITS);
    if (semantics.order != LLVMAtomicOrderingNotAtomic)
        return integer_type(op, bits);
    LLVMTypeRef element = ptx_llvm_type(op->lowering, op->type);
    return count == 1 ? element : LLVMVectorType(element, count);
}

static void describe_access(Operation *op, LLVMValueRef access, unsigned count, Semantics semantics)
{
    LLVMSetAlignment(access, count * ptx_types[op->type].bits / 8);
    if (semantics.order == LLVMAtomicOrderingNotAtomic) {
        LLVMSetVolatile(access, semantics.is_volatile);
    } else {
        LLVMSetOrdering(access, semantics.order);
        LLVMSetAtomicSyncScopeID(access, semantics.scope);
    }
}

static void mark_invariant(Operation *op, LLVMValueRef load)
{
    LLVMContextRef context = op->lowering->context;
    static const char kind[] = "invariant.load";
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(context, kind, sizeof kind - 1),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

LLVMValueRef ptx_load(Operation *op)
{
    unsigned count = take_vector_size(op);
    Semantics semantics = take_semantics(op, "acquire", LLVMAtomicOrderingAcquire);
    bool is_invariant = ptx_take(op, "nc");
    semantics.is_volatile &= !is_invariant;
    LLVMValueRef load =
        LLVMBuildLoad2(op->builder, access_type(op, count, semantics), op->in[0], "");
    describe_access(op, load, count, semantics);
    if (is_invariant)
        mark_invariant(op, load);

    const PtxOperand *elements = ptx_elements(op->lowering, op->destination, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = load;
        if (ir_kind(load) == LLVMVectorTypeKind)
            value = LLVMBuildExtractElement(op->builder, load, word(op, i), "");
        else if (count > 1)
            value = piece(op, load, i, ptx_types[op->type].bits);
        ptx_write(op->lowering, &elements[i], op->type, value);
    }
    return NULL;
}

LLVMValueRef ptx_store(Operation *op)
{
    unsigned count = take_vector_size(op);
    Semantics semantics = take_semantics(op, "release", LLVMAtomicOrderingRelease);
    LLVMTypeRef type = access_type(op, count, semantics);
    if (op->space == PTX_CONST)
        ptx_fail(op->lowering, "constant memory cannot be written");
    LLVMValueRef values[MAX_VECTOR];
    ptx_read_elements(op, &op->sources[1], op->type, count, values);

    LLVMValueRef value = values[0];
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        value = LLVMGetPoison(type);
        for (unsigned i = 0; i < count; i++)
            value = LLVMBuildInsertElement(op->builder, value, values[i], word(op, i), "");
    } else if (semantics.order != LLVMAtomicOrderingNotAtomic) {
        value = join(op, values, count);
    }
    describe_access(op, LLVMBuildStore(op->builder, value, op->in[0]), count, semantics);
    return NULL;
}

static unsigned element_count(Operation *op, const PtxOperand *operand)
{
    if (operand->kind == OPERAND_VECTOR)
        return (unsigned)operand->items.count;
    const PtxSymbol *symbol = operand->kind == OPERAND_NAME && !operand->selector
                                  ? ptx_lookup(op->lowering, operand->name)
                                  : NULL;
    return symbol && symbol->kind == SYMBOL_REGISTER ? symbol->lanes : 1;
}

/* mov.b64 d, {a, b} and mov.b64 {a, b}, d. */
static void repack(Operation *op, unsigned sources, unsigned destinations)
{
    unsigned count = sources * destinations;
    unsigned bits = count == 2 || count == 4 ? ptx_types[op->type].bits / count : 0;
    if (bits < 8 || (sources != 1 && destinations != 1)) {
        ptx_fail(op->lowering, "packs or unpacks two or four parts, of at least 8 bits each");
        return;
    }
    PtxType part = bits == 8 ? PTX_B8 : bits == 16 ? PTX_B16 : bits == 32 ? PTX_B32 : PTX_B64;
    LLVMValueRef values[PTX_MAX_LANES] = {0};
    ptx_read_elements(op, &op->sources[0], sources == 1 ? op->type : part, sources, values);
    LLVMValueRef whole = join(op, values, sources);
    for (unsigned i = 0; i < destinations; i++)
        values[i] = destinations == 1 ? whole : piece(op, whole, i, bits);
    ptx_write_elements(op, destinations == 1 ? op->type : part, destinations, values);
}

LLVMValueRef ptx_move(Operation *op)
{
    unsigned count = take_vector_size(op);
    unsigned sources = element_count(op, &op->sources[0]),
             destinations = element_count(op, op->destination);
    if (count == 1 && (sources != 1 || destinations != 1)) {
        repack(op, sources, destinations);
        return NULL;
    }
    LLVMValueRef values[MAX_VECTOR];
    ptx_read_elements(op, &op->sources[0], op->type, count, values);
    ptx_write_elements(op, op->type, count, values);
    return NULL;
}

static LLVMAtomicOrdering take_atomic_order(Operation *op)
{
    static const LLVMAtomicOrdering orders[] = {
        LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingAcquire, LLVMAtomicOrderingRelease,
        LLVMAtomicOrderingAcquireRelease};
    if (op->space != PTX_GENERIC && op->space != PTX_GLOBAL && op->space != PTX_SHARED)
        ptx_fail(op->lowering, "atomics work on global or shared memory");
    int order = ptx_choose(op, "relaxed acquire release acq_rel");
    return orders[order < 0 ? 0 : order];
}

static LLVMAtomicRMWBinOp take_atomic_operation(Operation *op)
{
    static const LLVMAtomicRMWBinOp on_floats[] = {LLVMAtomicRMWBinOpFAdd, LLVMAtomicRMWBinOpFMin,
                                                   LLVMAtomicRMWBinOpFMax};
    static const LLVMAtomicRMWBinOp on_integers[] = {
        LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpUMax,     LLVMAtomicRMWBinOpAdd,
        LLVMAtomicRMWBinOpAnd,  LLVMAtomicRMWBinOpOr,       LLVMAtomicRMWBinOpXor,
        LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpUIncWrap, LLVMAtomicRMWBinOpUDecWrap};
    if (ptx_is_float(op->type))
        return on_floats[ptx_require(op, "add min max")];
    if (ptx_is_signed(op->type) && ptx_take(op, "min"))
        return LLVMAtomicRMWBinOpMin;
    if (ptx_is_signed(op->type) && ptx_take(op, "max"))
        return LLVMAtomicRMWBinOpMax;
    return on_integers[ptx_require(op, "min max add and or xor exch inc dec")];
}

static LLVMTypeRef atomic_type(Operation *op)
{
    PtxType element = ptx_types[op->type].element;
    LLVMTypeRef type = element == PTX_BF16 ? LLVMBFloatTypeInContext(op->lowering->context)
                                           : ptx_llvm_type(op->lowering, element);
    return ptx_is_packed(op->type) ? LLVMVectorType(type, 2) : type;
}

LLVMValueRef ptx_atomic(Operation *op)
{
    unsigned count = take_vector_size(op), scope = take_scope(op);
    LLVMAtomicOrdering order = take_atomic_order(op);
    LLVMAtomicRMWBinOp operation = take_atomic_operation(op);
    LLVMValueRef values[MAX_VECTOR];
    ptx_read_elements(op, &op->sources[1], op->type, count, values);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address =
            i ? ir_offset(op->builder, op->in[0], word(op, i * ptx_types[op->type].bits / 8))
              : op->in[0];
        LLVMValueRef operand = LLVMBuildBitCast(op->builder, values[i], atomic_type(op), "");
        LLVMValueRef old =
            LLVMBuildAtomicRMWSyncScope(op->builder, operation, address, operand, order, scope);
        values[i] = LLVMBuildBitCast(op->builder, old, LLVMTypeOf(values[i]), "");
    }
    if (op->destination)
        ptx_write_elements(op, op->type, count, values);
    return NULL;
}

LLVMValueRef ptx_compare_and_swap(Operation *op)
{
    LLVMAtomicOrdering order = take_atomic_order(op);
    bool acquires = order == LLVMAtomicOrderingAcquire || order == LLVMAtomicOrderingAcquireRelease;
    LLVMValueRef outcome = LLVMBuildAtomicCmpXchgSyncScope(
        op->builder, op->in[0], op->in[1], op->in[2], order,
        acquires ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, take_scope(op));
    return LLVMBuildExtractValue(op->builder, outcome, 0, "");
}

LLVMValueRef ptx_fence(Operation *op)
{
    static const char *const fences[] = {"llvm.nvvm.membar.cta", "llvm.nvvm.membar.cta",
                                         "llvm.nvvm.membar.gl", "llvm.nvvm.membar.gl",
                                         "llvm.nvvm.membar.sys"};
    return ir_call(op->builder, fences[ptx_require(op, "cta cluster gpu gl sys")], void_type(op),
                   NULL, 0);
}

static PtxSpace required_space(Operation *op)
{
    if (ptx_take_space(op) == PTX_GENERIC)
        ptx_fail(op->lowering, "needs a state space");
    return op->space;
}

static LLVMValueRef change_space(Operation *op, PtxSpace from, PtxSpace to)
{
    LLVMValueRef pointer =
        ptx_pointer_in(op->lowering, ptx_read(op->lowering, op->sources, op->type), from);
    return resize(op, ptx_number_in(op->lowering, pointer, to), ptx_types[op->type].bits, false);
}

LLVMValueRef ptx_generic_address(Operation *op)
{
    return change_space(op, required_space(op), PTX_GENERIC);
}

LLVMValueRef ptx_address_in(Operation *op)
{
    return change_space(op, PTX_GENERIC, required_space(op));
}

LLVMValueRef ptx_is_in_space(Operation *op)
{
    static const char *const names[] = {[PTX_GENERIC] = "global", [PTX_GLOBAL] = "global",
                                        [PTX_SHARED] = "shared",  [PTX_CONST] = "const",
                                        [PTX_LOCAL] = "local",    [PTX_PARAM] = "local"};
    const char *name =
        arena_format(op->lowering->arena, "llvm.nvvm.isspacep.%s", names[required_space(op)]);
    return ir_call(op->builder, name, op->result_type,
                   IR_ARGUMENTS(ptx_pointer_in(op->lowering, op->in[0], PTX_GENERIC)));
}

static LLVMValueRef local_address(Operation *op, LLVMValueRef pointer)
{
    return resize(op, ptx_number_in(op->lowering, pointer, PTX_LOCAL), ptx_types[op->type].bits,
                  false);
}

LLVMValueRef ptx_allocate(Operation *op)
{
    uint64_t alignment = op->source_count > 1 ? ptx_immediate(op->lowering, &op->sources[1]) : 8;
    if (alignment == 0 || alignment > 1 << 23 || (alignment & (alignment - 1))) {
        ptx_fail(op->lowering, "an alignment must be a power of two, up to 2^23");
        return NULL;
    }
    LLVMValueRef memory = LLVMBuildArrayAlloca(op->builder, integer_type(op, 8), op->in[0], "");
    LLVMSetAlignment(memory, (unsigned)alignment);
    return local_address(op, memory);
}

LLVMValueRef ptx_save_stack(Operation *op)
{
    LLVMTypeRef pointer = LLVMPointerTypeInContext(op->lowering->context, NVPTX_GENERIC);
    return local_address(op, ir_call_intrinsic(op->builder, "llvm.stacksave", pointer, NULL, 0));
}

LLVMValueRef ptx_restore_stack(Operation *op)
{
    return generic(
        op, "llvm.stackrestore",
        IR_ARGUMENTS(to_generic(op, ptx_pointer_in(op->lowering, op->in[0], PTX_LOCAL))));
}
