/* Shuffles, votes, matches and reductions. Metal's act on all active lanes and take no mask, so
 * each lane's own mask picks its part of them. The compiler sees to it that the lanes which a mask
 * names are active together. */
#include "devlib/thread.h"

static bool is_constant(uint32_t value, uint32_t expected)
{
    return __cupel_is_constant(value) && value == expected;
}

/* PTX packs a shuffle's segment mask and its bounding lane into one operand. */
static uint32_t segment_start(uint32_t control)
{
    return __msl_lane() & (control >> 8 & 31);
}

static int32_t segment_bound(uint32_t control)
{
    return (int32_t)(segment_start(control) | (control & 31 & ~(control >> 8)));
}

static int32_t source_idx(uint32_t operand, uint32_t control)
{
    return (int32_t)(segment_start(control) | (operand & 31 & ~(control >> 8)));
}

static int32_t source_up(uint32_t operand, uint32_t control)
{
    (void)control;
    return (int32_t)(__msl_lane() - (operand & 31));
}

static int32_t source_down(uint32_t operand, uint32_t control)
{
    (void)control;
    return (int32_t)(__msl_lane() + (operand & 31));
}

static int32_t source_bfly(uint32_t operand, uint32_t control)
{
    (void)control;
    return (int32_t)(__msl_lane() ^ (operand & 31));
}

/* A constant operand over the whole warp has a cheaper Metal function, `direct`. pairs.ll builds
 * the forms that return a predicate too. */
#define SHUFFLE(mode, comparison, whole_warp, direct)                                             \
    bool __cupel_shuffle_##mode##_has_source(uint32_t operand, uint32_t control)                  \
    {                                                                                             \
        return source_##mode(operand, control) comparison segment_bound(control);                 \
    }                                                                                             \
    uint32_t __cupel_nvvm_shfl_sync_##mode##_i32(uint32_t mask, uint32_t value, uint32_t operand, \
                                                 uint32_t control)                                \
    {                                                                                             \
        (void)mask;                                                                               \
        if (__cupel_is_constant(operand) && is_constant(control, whole_warp))                     \
            return direct(value, operand & 31);                                                   \
        bool has_source = __cupel_shuffle_##mode##_has_source(operand, control);                  \
        return __msl_shuffle(value, has_source ? (uint32_t)source_##mode(operand, control)        \
                                               : __msl_lane());                                   \
    }                                                                                             \
    float __cupel_nvvm_shfl_sync_##mode##_f32(uint32_t mask, float value, uint32_t operand,       \
                                              uint32_t control)                                   \
    {                                                                                             \
        uint32_t bits = __builtin_bit_cast(uint32_t, value);                                      \
        return __builtin_bit_cast(                                                                \
            float, __cupel_nvvm_shfl_sync_##mode##_i32(mask, bits, operand, control));            \
    }

SHUFFLE(idx, <=, 31, __msl_shuffle)
SHUFFLE(up, >=, 0, __msl_shuffle_up)
SHUFFLE(down, <=, 31, __msl_shuffle_down)
SHUFFLE(bfly, <=, 31, __msl_shuffle_xor)

uint32_t __cupel_nvvm_activemask(void)
{
    return __msl_active_mask();
}

void __cupel_nvvm_bar_warp_sync(uint32_t mask)
{
    (void)mask;
    __msl_simdgroup_barrier();
}

uint32_t __cupel_nvvm_vote_ballot_sync(uint32_t mask, bool predicate)
{
    return __msl_ballot(predicate) & mask;
}

bool __cupel_nvvm_vote_any_sync(uint32_t mask, bool predicate)
{
    return is_constant(mask, ALL_LANES) ? __msl_any(predicate)
                                        : (__msl_ballot(predicate) & mask) != 0;
}

bool __cupel_nvvm_vote_all_sync(uint32_t mask, bool predicate)
{
    return is_constant(mask, ALL_LANES) ? __msl_all(predicate)
                                        : (__msl_ballot(!predicate) & mask) == 0;
}

bool __cupel_nvvm_vote_uni_sync(uint32_t mask, bool predicate)
{
    uint32_t ayes = __msl_ballot(predicate);
    return ((predicate ? __msl_active_mask() & ~ayes : ayes) & mask) == 0;
}

/* One round for each distinct value. Every active lane takes every round. */
uint32_t __cupel_nvvm_match_any_sync_i32(uint32_t mask, uint32_t value)
{
    uint32_t result = 0, pending = __msl_active_mask();
    do {
        bool same = __msl_shuffle(value, first_lane(pending)) == value;
        uint32_t group = __msl_ballot(same);
        result = same ? group : result;
        pending &= ~group;
    } while (pending);
    return result & mask;
}

uint32_t __cupel_nvvm_match_any_sync_i64(uint32_t mask, uint64_t value)
{
    uint32_t low = __cupel_nvvm_match_any_sync_i32(mask, (uint32_t)value);
    return __cupel_nvvm_match_any_sync_i32(low, (uint32_t)(value >> 32));
}

bool __cupel_match_all(uint32_t mask, uint64_t value)
{
    uint32_t leader = first_lane(mask & __msl_active_mask());
    uint64_t high = __msl_shuffle((uint32_t)(value >> 32), leader);
    return __cupel_nvvm_vote_all_sync(mask, (high << 32 | __msl_shuffle((uint32_t)value, leader)) ==
                                                value);
}

/* One round for each distinct mask, in which the other lanes give the identity. Flipping `bias`
 * turns a signed order into an unsigned one. */
#define REDUCE(name, operation, identity, bias)                               \
    uint32_t __cupel_nvvm_redux_sync_##name(uint32_t value, uint32_t mask)    \
    {                                                                         \
        if (is_constant(mask, ALL_LANES))                                     \
            return operation(value ^ (bias)) ^ (bias);                        \
        uint32_t result = 0, pending = __msl_active_mask();                   \
        do {                                                                  \
            bool member = __msl_shuffle(mask, first_lane(pending)) == mask;   \
            uint32_t total = operation(member ? value ^ (bias) : (identity)); \
            result = member ? total : result;                                 \
            pending &= ~__msl_ballot(member);                                 \
        } while (pending);                                                    \
        return result ^ (bias);                                               \
    }

REDUCE(add, __msl_sum, 0, 0)
REDUCE(umin, __msl_min, UINT32_MAX, 0)
REDUCE(umax, __msl_max, 0, 0)
REDUCE(min, __msl_min, UINT32_MAX, 0x80000000u)
REDUCE(max, __msl_max, 0, 0x80000000u)
REDUCE(and, __msl_and, UINT32_MAX, 0)
REDUCE(or, __msl_or, 0, 0)
REDUCE(xor, __msl_xor, 0, 0)
