#include "compiler/tensor/stages.h"

#include "compiler/intrinsics.h"
#include "compiler/tensor/slices.h"

typedef struct {
    PerThread *threads;
    LLVMValueRef array;
    int64_t size;
    Map visited;
    Stages *stages;
} Finder;

static int64_t bytes_read(const Finder *finder, LLVMValueRef user)
{
    if (string_starts_with(ir_callee_name(user), LOAD_MATRIX))
        return 16;
    bool plain = LLVMIsALoadInst(user) && !LLVMGetVolatile(user) && !LLVMIsAtomic(user);
    return plain ? (int64_t)ir_size_of(finder->threads->module, LLVMTypeOf(user)) : 0;
}

static bool add_access(Finder *finder, LLVMValueRef user, int64_t size)
{
    StagedAccess access = {.instruction = user, .start = INT64_MAX, .end = INT64_MIN, .size = size};
    if (!per_thread_address(finder->threads, LLVMGetOperand(user, 0), &access.address) ||
        access.address.base != finder->array || access.address.unknown.count > 1)
        return false;
    for (uint32_t thread = 0; thread < finder->threads->count; thread++) {
        access.start = least(access.start, (int32_t)access.address.offsets[thread]);
        access.end = greatest(access.end, (int32_t)access.address.offsets[thread] + size);
    }
    if (async_copy_size(user))
        LIST_PUSH(finder->threads->arena, &finder->stages->copies, access);
    else
        LIST_PUSH(finder->threads->arena, &finder->stages->reads, access);
    return true;
}

/* Fails if the address goes anywhere but into the accesses. */
static bool follow(Finder *finder, LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        int64_t size = async_copy_size(user) ? async_copy_size(user) : bytes_read(finder, user);
        if (size) {
            if (use != LLVMGetOperandUse(user, 0) || !add_access(finder, user, size))
                return false;
        } else if (!map_get(&finder->visited, user)) {
            map_put(&finder->visited, user, user);
            bool computes = LLVMIsAConstantExpr(user) || LLVMIsACastInst(user) ||
                            LLVMIsABinaryOperator(user) || LLVMIsAGetElementPtrInst(user);
            if (!computes || !follow(finder, user))
                return false;
        }
    }
    return true;
}

static void narrow_range(LLVMValueRef index, int64_t *low, int64_t *high)
{
    LLVMOpcode opcode = ir_opcode(index);
    if (opcode == LLVMZExt) {
        LLVMValueRef narrow = LLVMGetOperand(index, 0);
        *low = 0;
        if (ir_scalar_bits(LLVMTypeOf(narrow)) == 1)
            *high = least(*high, 1);
        if (ir_opcode(narrow) != LLVMSRem)
            narrow_range(narrow, low, high);
    } else if ((opcode == LLVMURem || opcode == LLVMSRem || opcode == LLVMAnd) &&
               LLVMIsAConstantInt(LLVMGetOperand(index, 1))) {
        int64_t limit = LLVMConstIntGetSExtValue(LLVMGetOperand(index, 1));
        if (limit > 0 && limit <= MOST_STAGES) {
            *low = greatest(*low, opcode == LLVMSRem ? 1 - limit : 0);
            *high = least(*high, limit - (opcode != LLVMAnd));
        }
    }
}

/* An index is bounded by the array's ends, if by nothing else. */
static bool add_region(Finder *finder, StagedAccess *access)
{
    if (!access->address.unknown.count)
        return true;
    int64_t stride = (int32_t)access->address.unknown.items[0].stride;
    if (stride <= 0)
        return false;
    int64_t last = (finder->size - access->start - access->size) / stride;
    access->index = access->address.unknown.items[0].index;
    access->first = -((access->end - access->size) / stride);
    narrow_range(access->index, &access->first, &last);
    Region added = {.start = access->start + access->first * stride,
                    .end = access->end + access->first * stride,
                    .stride = stride,
                    .stages = last - access->first + 1};

    Stages *stages = finder->stages;
    for (size_t i = 0; i < stages->regions.count;) {
        const Region *old = stages->regions.items[i++];
        if (old->stride != stride || old->start >= added.end || added.start >= old->end)
            continue;
        added = (Region){least(old->start, added.start), greatest(old->end, added.end), stride,
                         greatest(old->stages, added.stages), NULL};
        stages->regions.items[i - 1] = stages->regions.items[--stages->regions.count];
        i = 0;
    }
    LIST_PUSH(finder->threads->arena, &stages->regions,
              arena_copy(finder->threads->arena, &added, sizeof added));
    return added.start >= 0 && added.stages > 0 && added.stages <= MOST_STAGES;
}

static bool overlap(const Region *left, const Region *right)
{
    for (int64_t i = 0; i < left->stages; i++)
        for (int64_t j = 0; j < right->stages; j++)
            if ((left != right || i != j) &&
                left->start + i * left->stride < right->end + j * right->stride &&
                right->start + j * right->stride < left->end + i * left->stride)
                return true;
    return false;
}

int64_t staged_origin(const StagedAccess *access)
{
    return access->region->start - access->first * access->region->stride;
}

static bool assign_region(const Stages *stages, StagedAccess *access)
{
    FOR_EACH (region, stages->regions) {
        access->region = *region;
        for (int64_t stage = 0; stage < (access->index ? 1 : (*region)->stages); stage++) {
            access->first = access->index ? access->first : -stage;
            if ((!access->index ||
                 (int32_t)access->address.unknown.items[0].stride == (*region)->stride) &&
                access->start >= staged_origin(access) &&
                access->end <= staged_origin(access) + (*region)->end - (*region)->start)
                return true;
        }
    }
    return false;
}

static bool assign_slots(const Finder *finder, const Region *region)
{
    typedef struct {
        const StagedAccess *copy;
        uint32_t thread, byte;
    } Owner;
    Stages *stages = finder->stages;
    Owner *owners = ARENA_NEW(finder->threads->arena, Owner, (size_t)(region->end - region->start));
    FOR_EACH (copy, stages->copies) {
        if (copy->region != region)
            continue;
        int64_t origin = staged_origin(copy);
        const StagedAccess *model = owners[(int32_t)copy->address.offsets[0] - origin].copy;
        copy->slot = (size_t)((model ? model : copy) - stages->copies.items);
        for (uint32_t thread = 0; thread < finder->threads->count; thread++) {
            for (uint32_t byte = 0; byte < copy->size; byte++) {
                Owner *owner = &owners[(int32_t)copy->address.offsets[thread] - origin + byte];
                if (owner->copy != model ||
                    (model &&
                     (model->size != copy->size || owner->thread != thread || owner->byte != byte)))
                    return false;
                *owner = (Owner){model ? model : copy, thread, byte};
            }
        }
    }
    return true;
}

bool stages_find(PerThread *threads, LLVMValueRef array, uint64_t size, Stages *stages)
{
    *stages = (Stages){0};
    Finder finder = {threads, array, (int64_t)size, {.arena = threads->arena}, stages};
    bool found = follow(&finder, array) && stages->copies.count;
    FOR_EACH (copy, stages->copies)
        found = found && add_region(&finder, copy);
    FOR_EACH (read, stages->reads)
        found = found && add_region(&finder, read);
    FOR_EACH (region, stages->regions)
        FOR_EACH (other, stages->regions)
            found = found && !overlap(*region, *other);
    FOR_EACH (copy, stages->copies)
        found = found && assign_region(stages, copy);
    FOR_EACH (read, stages->reads)
        found = found && assign_region(stages, read);
    FOR_EACH (region, stages->regions)
        found = found && assign_slots(&finder, *region);
    return found;
}
