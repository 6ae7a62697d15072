/* A site before each access to memory, those that the device library makes for the kernel included.
 * Where an access can reach only one variable, the site names it, so that an overrun is seen even
 * if it lands in another. */
#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"
#include "compiler/observe/recorder.h"
#include "compiler/tensor/slices.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { WIDEST_ACCESS = 16, LONGEST_SPECULATION = 4 };

typedef struct {
    LLVMValueRef source, address;
    LLVMValueRef size;  /* an integer; where it is 0, nothing is accessed */
    LLVMValueRef value; /* what is written, or NULL */
    unsigned alignment, flags;
} Access;

/* Whether every way that the pointer can have come leads to `*root`. */
static bool has_one_root(LLVMValueRef pointer, LLVMValueRef *root, Map *seen)
{
    pointer = ir_pointer_base(pointer);
    if (map_get(seen, pointer) || LLVMIsUndef(pointer))
        return true;
    map_put(seen, pointer, pointer);
    if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer)) {
        bool first = !*root;
        *root = pointer;
        return first;
    }
    for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
        if (!has_one_root(LLVMGetOperand(pointer, (unsigned)i), root, seen))
            return false;
    return true;
}

/* Computed without the variable's address where that can be done, so it may yet go to registers. */
static LLVMValueRef build_offset(Recorder *recorder, LLVMValueRef pointer, LLVMValueRef root)
{
    Compilation *compilation = recorder->compilation;
    LLVMBuilderRef builder = recorder->builder;
    if (pointer == root)
        return constant_i64(compilation, 0);
    if (ir_opcode(pointer) == LLVMAddrSpaceCast)
        return build_offset(recorder, LLVMGetOperand(pointer, 0), root);
    if (ir_opcode(pointer) != LLVMGetElementPtr) {
        LLVMValueRef address = build_observed_word(recorder, pointer);
        return LLVMBuildSub(builder, address, build_observed_word(recorder, root), "");
    }
    ElementAddress sum = ir_element_address(recorder->arena, compilation->module, pointer);
    LLVMValueRef offset =
        LLVMBuildAdd(builder, build_offset(recorder, LLVMGetOperand(pointer, 0), root),
                     constant_i64(compilation, (uint64_t)sum.offset), "");
    FOR_EACH (term, sum.terms) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, term->index, compilation->i64, true, "");
        offset = LLVMBuildAdd(
            builder, offset,
            LLVMBuildMul(builder, index, constant_i64(compilation, term->stride), ""), "");
    }
    return offset;
}

static bool is_plainly_valid(const Recorder *recorder, const Site *site, LLVMValueRef offset)
{
    const ObservedObject *object = &recorder->observation.objects.items[site->object - 1];
    if (object->kind >= OBJECT_SHARED || !LLVMIsAConstantInt(offset) || !site->size ||
        site->flags & SITE_ATOMIC)
        return false;
    uint64_t start = LLVMConstIntGetZExtValue(offset);
    return start < object->size && site->size <= object->size - start &&
           start % site->alignment == 0;
}

static void observe(Recorder *recorder, Access access)
{
    Site site = {.kind = SITE_ACCESS,
                 .flags = access.flags,
                 .alignment = access.alignment < WIDEST_ACCESS ? access.alignment : WIDEST_ACCESS};
    LLVMValueRef root = NULL, where = access.address, detail = access.size;
    if (has_one_root(access.address, &root, &(Map){.arena = recorder->arena}) && root) {
        site.object = record_object(recorder, root);
        /* The launch's own bytes, and the math library's tables. */
        if (!site.object && LLVMIsAGlobalVariable(root))
            return;
    }
    if (LLVMIsAConstantInt(access.size) && LLVMConstIntGetZExtValue(access.size) <= UINT32_MAX) {
        site.size = (uint32_t)LLVMConstIntGetZExtValue(access.size);
        site.flags |= access.value ? SITE_HAS_VALUE : 0;
        detail = access.value;
        if (!site.size)
            return;
    }
    if (site.object) {
        where = build_offset(recorder, access.address, root);
        if (is_plainly_valid(recorder, &site, where))
            return;
    }
    record_site(recorder, site, access.source, where, detail);

    if (access.flags & SITE_ATOMIC && access.flags & SITE_READS && LLVMGetFirstUse(access.source)) {
        ir_position(recorder->builder, LLVMGetNextInstruction(access.source));
        record_site(recorder, (Site){.kind = SITE_ACCESSED, .object = site.object}, NULL, where,
                    NULL);
    }
}

/* At most 64 bits that depend on all of the value, or NULL. */
static LLVMValueRef build_digest(Recorder *recorder, LLVMValueRef value)
{
    LLVMBuilderRef builder = recorder->builder;
    if (!ir_is_composite(LLVMTypeOf(value)))
        return value;
    LLVMValueRef digest = constant_i64(recorder->compilation, 0);
    for (unsigned i = 0; i < ir_member_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef member = ir_kind(value) == LLVMVectorTypeKind
                                  ? LLVMBuildExtractElement(
                                        builder, value, constant_i32(recorder->compilation, i), "")
                                  : LLVMBuildExtractValue(builder, value, i, "");
        digest = LLVMBuildMul(builder, digest, ir_constant_like(digest, 0x01000193), "");
        digest = LLVMBuildAdd(builder, digest,
                              build_observed_word(recorder, build_digest(recorder, member)), "");
    }
    return digest;
}

/* The optimiser loads a variable early if that is safe for one thread, and chooses afterwards. The
 * source reads it only where it is chosen. Gives the choice, and sets `chosen` to its operand. */
static LLVMValueRef choice_that_uses(LLVMValueRef load, LLVMValueRef *chosen)
{
    if (!LLVMIsAConstant(LLVMGetOperand(load, 0)))
        return NULL;
    *chosen = load;
    for (unsigned step = 0; step < LONGEST_SPECULATION; step++) {
        LLVMUseRef use = LLVMGetFirstUse(*chosen);
        LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
        if (!user || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(load) ||
            LLVMIsAPHINode(user))
            return NULL;
        if (LLVMIsASelectInst(user) && LLVMGetOperand(user, 0) != *chosen)
            return ir_kind(LLVMGetOperand(user, 0)) == LLVMIntegerTypeKind ? user : NULL;
        *chosen = user;
    }
    return NULL;
}

static bool has_call_between(LLVMValueRef first, LLVMValueRef last)
{
    for (; first != last; first = LLVMGetNextInstruction(first))
        if (ir_callee(first) && !ir_has_attribute(ir_callee(first), "speculatable"))
            return true;
    return false;
}

static void observe_load(Recorder *recorder, Access access)
{
    LLVMValueRef chosen;
    LLVMValueRef choice =
        access.flags & SITE_ATOMIC ? NULL : choice_that_uses(access.source, &chosen);
    if (choice && !has_call_between(access.source, choice)) {
        LLVMValueRef none = ir_constant_like(access.size, 0);
        bool first = LLVMGetOperand(choice, 1) == chosen;
        ir_position(recorder->builder, choice);
        access.size = LLVMBuildSelect(recorder->builder, LLVMGetOperand(choice, 0),
                                      first ? access.size : none, first ? none : access.size, "");
        access.source = LLVMGetDebugLocLine(access.source) ? access.source : choice;
    }
    observe(recorder, access);
}

/* The optimiser makes one store of two that end an `if` and its `else`. It has no column. */
static bool may_be_merged(LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (LLVMInstructionGetDebugLoc(store))
        return !LLVMGetDebugLocColumn(store);
    return LLVMIsAPHINode(value) &&
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(store);
}

static void observe_instruction(Recorder *recorder, LLVMValueRef instruction)
{
    Compilation *compilation = recorder->compilation;
    bool loads = LLVMIsALoadInst(instruction), stores = LLVMIsAStoreInst(instruction);
    LLVMValueRef moved = loads ? instruction : LLVMGetOperand(instruction, !stores);
    LLVMAtomicOrdering order = LLVMIsAAtomicCmpXchgInst(instruction)
                                   ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                   : LLVMGetOrdering(instruction);
    Access access = {
        .source = instruction,
        .address = ir_accessed_address(instruction),
        .size = constant_i64(compilation, ir_size_of(compilation->module, LLVMTypeOf(moved))),
        .value = stores ? build_digest(recorder, moved) : NULL,
        .alignment = LLVMGetAlignment(instruction),
        .flags = (stores ? 0 : SITE_READS) | (loads ? 0 : SITE_WRITES) |
                 (LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction) ? SITE_ATOMIC : 0) |
                 (order >= LLVMAtomicOrderingRelease ? SITE_ORDERS : 0),
    };
    /* An exchange whose result is dropped is a store. */
    if (LLVMIsAAtomicRMWInst(instruction) && !LLVMGetFirstUse(instruction) &&
        LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg)
        access.flags &= ~(unsigned)SITE_READS;
    if (stores && may_be_merged(instruction))
        access.flags |= SITE_MERGED;
    if (loads)
        observe_load(recorder, access);
    else
        observe(recorder, access);
}

/* A copy of a known size is told from another by its first bytes. */
static void observe_copy(Recorder *recorder, LLVMValueRef call)
{
    LLVMValueRef from = LLVMGetOperand(call, 1), size = LLVMGetOperand(call, 2), value = from;
    if (ir_kind(from) == LLVMPointerTypeKind) {
        unsigned alignment = ir_argument_alignment(call, 1);
        observe(recorder, (Access){call, from, size, NULL, alignment, SITE_READS});
        uint64_t bytes = LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : 0;
        LLVMTypeRef type = LLVMIntTypeInContext(recorder->compilation->context, bytes >= 8   ? 64
                                                                                : bytes >= 4 ? 32
                                                                                             : 8);
        value = bytes ? LLVMBuildLoad2(recorder->builder, type, from, "") : NULL;
        if (value)
            LLVMSetAlignment(value, alignment);
    }
    observe(recorder, (Access){call, LLVMGetOperand(call, 0), size, value,
                               ir_argument_alignment(call, 0), SITE_WRITES});
}

static void observe_routine(Recorder *recorder, LLVMValueRef call)
{
    enum { MATRIX_ROWS = 8, ROW_BYTES = 16, BARRIER_BYTES = 8 };
    Compilation *compilation = recorder->compilation;
    LLVMBuilderRef builder = recorder->builder;
    const char *name = ir_callee_name(call);
    LLVMValueRef first = LLVMGetOperand(call, 0), second = LLVMGetOperand(call, 1);
    unsigned copied = async_copy_size(call);
    if (copied) {
        LLVMValueRef size = constant_i32(compilation, copied);
        LLVMValueRef present = ir_call_intrinsic(builder, "llvm.umin", compilation->i32,
                                                 IR_ARGUMENTS(LLVMGetOperand(call, 2), size));
        observe(recorder, (Access){call, second, present, NULL, copied, SITE_READS});
        observe(recorder, (Access){call, first, size, second, copied, SITE_WRITES});
    } else if (string_equals(name, "__cupel_copy_bulk")) {
        LLVMValueRef size = LLVMGetOperand(call, 2);
        observe(recorder, (Access){call, second, size, NULL, WIDEST_ACCESS, SITE_READS});
        observe(recorder, (Access){call, first, size, NULL, WIDEST_ACCESS, SITE_WRITES});
    } else if (string_starts_with(name, LOAD_MATRIX) || string_equals(name, STORE_MATRIX)) {
        LLVMValueRef lane = build_primitive(compilation, "__msl_lane", compilation->i32, NULL, 0);
        LLVMValueRef matrix = LLVMBuildUDiv(builder, lane, ir_constant_like(lane, MATRIX_ROWS), "");
        LLVMValueRef size =
            LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, matrix, second, ""),
                            ir_constant_like(lane, ROW_BYTES), ir_constant_like(lane, 0), "");
        observe(recorder, (Access){call, first, size, NULL, ROW_BYTES,
                                   string_equals(name, STORE_MATRIX) ? SITE_WRITES : SITE_READS});
    } else if (string_starts_with(name, "__cupel_mbarrier_")) {
        unsigned flags = string_ends_with(name, "_init") ? SITE_WRITES
                         : strstr(name, "_test")
                             ? SITE_READS | SITE_ATOMIC
                             : SITE_READS | SITE_WRITES | SITE_ATOMIC | SITE_ORDERS;
        observe(recorder, (Access){call, first, constant_i32(compilation, BARRIER_BYTES), NULL,
                                   BARRIER_BYTES, flags});
    } else if (string_equals(name, "free")) {
        record_site(recorder, (Site){.kind = SITE_FREE}, call, first, NULL);
    }
}

void observe_accesses(Recorder *recorder, LLVMValueRef instruction)
{
    const char *callee = ir_callee_name(instruction);
    ir_position(recorder->builder, instruction);
    if (ir_accessed_address(instruction)) {
        observe_instruction(recorder, instruction);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        observe_copy(recorder, instruction);
    } else if (string_equals(callee, "malloc")) {
        ir_position(recorder->builder, LLVMGetNextInstruction(instruction));
        record_site(recorder, (Site){.kind = SITE_ALLOCATE}, instruction, instruction,
                    LLVMGetOperand(instruction, 0));
    } else if (*callee && ir_kind(LLVMGetOperand(instruction, 0)) == LLVMPointerTypeKind &&
               LLVMGetNumArgOperands(instruction)) {
        observe_routine(recorder, instruction);
    }
}
