/* The atomics that Metal lacks, built on its 32-bit ones. */
#include "devlib/thread.h"

uint32_t __cupel_atomic_fadd_f32(void *address, uint32_t operand)
{
    float addend = __builtin_bit_cast(float, operand);
    if (!__cupel_is_shared(address) && !__cupel_is_local(address))
        return __builtin_bit_cast(uint32_t,
                                  __msl_atomic_add_float((GLOBAL float *)address, addend));

    uint32_t *word = address, old = load_relaxed(word);
    while (!replace_relaxed(
        word, &old, __builtin_bit_cast(uint32_t, __builtin_bit_cast(float, old) + addend))) {
    }
    return old;
}

/* A byte or a half is a field of the word that holds it. */
static uint32_t *word_of(void *field)
{
    return (uint32_t *)((char *)field - ((uintptr_t)field & 3));
}

static uint32_t shift_of(const void *field)
{
    return ((uintptr_t)field & 3) * 8;
}

static uint32_t replace_field(void *field, uint32_t mask, uint32_t expected, uint32_t desired)
{
    uint32_t shift = shift_of(field), old = load_relaxed(word_of(field));
    while ((old >> shift & mask) == expected &&
           !replace_relaxed(word_of(field), &old, old ^ (expected ^ desired) << shift)) {
    }
    return old >> shift & mask;
}

static void store_field(void *field, uint32_t mask, uint32_t value)
{
    uint32_t shift = shift_of(field), old = load_relaxed(word_of(field));
    while (!replace_relaxed(word_of(field), &old, (old & ~(mask << shift)) | value << shift)) {
    }
}

#define FIELD_ACCESSES(bits)                                                                \
    uint##bits##_t __cupel_atomic_load_i##bits(void *address)                               \
    {                                                                                       \
        return (uint##bits##_t)(load_relaxed(word_of(address)) >> shift_of(address));       \
    }                                                                                       \
    void __cupel_atomic_store_i##bits(void *address, uint##bits##_t value)                  \
    {                                                                                       \
        store_field(address, UINT##bits##_MAX, value);                                      \
    }                                                                                       \
    uint##bits##_t __cupel_atomic_cas_i##bits(void *address, uint##bits##_t expected,       \
                                              uint##bits##_t desired)                       \
    {                                                                                       \
        return (uint##bits##_t)replace_field(address, UINT##bits##_MAX, expected, desired); \
    }

FIELD_ACCESSES(8)
FIELD_ACCESSES(16)

/* A value of 64 or 128 bits. */
typedef struct {
    uint64_t low, high;
} Wide;

typedef Wide Update(Wide old, Wide operand, Wide expected);

static uint64_t load_pair(uint32_t *words)
{
    return load_relaxed(&words[0]) | (uint64_t)load_relaxed(&words[1]) << 32;
}

/* The result depends on every access to the pair, so it exists only once they are done. `is_stale`
 * says that memory may not hold `old`. */
static uint32_t store_pair(uint32_t *words, uint64_t old, uint64_t value, bool is_stale)
{
    uint32_t witness = (uint32_t)old ^ (uint32_t)(old >> 32);
    if (is_stale || value != old)
        witness = exchange_relaxed(&words[0], (uint32_t)value) ^
                  exchange_relaxed(&words[1], (uint32_t)(value >> 32));
    return witness;
}

static GLOBAL uint32_t *lock_for(const void *address)
{
    /* Every block has the same shared addresses. */
    uint32_t key = (uint32_t)((uintptr_t)address >> 4) +
                   (__cupel_is_shared(address) ? block_index() * 4099 : 0);
    return &counters()->locks[key * 0x9e3779b1u >> (32 - LOCK_BITS)];
}

static uint64_t shuffle_pair(uint64_t value, uint32_t lane)
{
    return __msl_shuffle((uint32_t)value, lane) |
           (uint64_t)__msl_shuffle((uint32_t)(value >> 32), lane) << 32;
}

/* One local address is another cell in each lane. */
static bool is_uniform(const void *address)
{
    uint64_t first = shuffle_pair((uint64_t)address, first_lane(__msl_active_mask()));
    return __msl_all((uint64_t)address == first && !__cupel_is_local(address));
}

/* An update, under a lock whose lowest bit says that it is held.
 *
 * The warp leaves the loop together, by a vote. No optimiser can therefore move the update to after
 * the loop, where the holder would wait for the lanes that wait for it. A lane takes and releases
 * its lock within one turn. But where all lanes name one 64-bit cell, they take their turns under
 * one holding of the lock, and pass the value on by shuffle.
 *
 * There is no fence, which Metal 3.1 lacks. The words are themselves read and written atomically,
 * so no cache holds them; the reads depend on winning the lock, and the release depends on the
 * writes' results. */
static inline __attribute__((always_inline)) Wide update_locked(void *address, unsigned bits,
                                                                Update *update, Wide operand,
                                                                Wide expected)
{
    GLOBAL uint32_t *lock = lock_for(address);
    uint32_t *words = address, pending = __msl_active_mask(), own = 1u << __msl_lane();
    bool together = bits == 64 && is_uniform(address), held = false;
    Wide old = {0}, value = {0};
    for (uint32_t tries = 0; pending && tries < SPIN_LIMIT; tries++) {
        uint32_t turn = together ? pending & -pending : pending;
        bool wins = turn & own && (held || !(fetch_relaxed(or, lock, 1) & 1));
        if (wins) {
            old = held ? value : (Wide){load_pair(words), bits == 128 ? load_pair(words + 2) : 0};
            value = update(old, operand, expected);
        }
        if (wins && turn == pending) {
            uint32_t witness = store_pair(words, old.low, value.low, held);
            if (bits == 128)
                witness ^= store_pair(words + 2, old.high, value.high, held);
            store_relaxed(lock, witness << 1);
        }
        uint32_t winners = __msl_ballot(wins);
        pending &= ~winners;
        held = together && winners;
        if (held)
            value.low = shuffle_pair(value.low, first_lane(winners));
    }
    if (pending)
        __cupel_fault(FAULT_SPIN_TIMEOUT);
    return old;
}

#define LOCKED(name, value)                                                         \
    static Wide name(Wide old, Wide operand, Wide expected)                         \
    {                                                                               \
        (void)expected;                                                             \
        uint64_t a = old.low, b = operand.low;                                      \
        return (Wide){value, 0};                                                    \
    }                                                                               \
    uint64_t __cupel_atomic_##name(void *address, uint64_t operand)                 \
    {                                                                               \
        return update_locked(address, 64, name, (Wide){operand, 0}, (Wide){0}).low; \
    }

LOCKED(add_i64, a + b)
LOCKED(sub_i64, a - b)
LOCKED(and_i64, (a & b))
LOCKED(or_i64, a | b)
LOCKED(xor_i64, a ^ b)
LOCKED(umin_i64, a < b ? a : b)
LOCKED(umax_i64, a > b ? a : b)
LOCKED(min_i64, (int64_t)a < (int64_t)b ? a : b)
LOCKED(max_i64, (int64_t)a > (int64_t)b ? a : b)
LOCKED(fadd_f64, __cupel_f64_add(a, b))

static Wide exchange(Wide old, Wide operand, Wide expected)
{
    (void)old, (void)expected;
    return operand;
}

static Wide compare_exchange(Wide old, Wide operand, Wide expected)
{
    bool same = old.low == expected.low && old.high == expected.high;
    return (Wide){same ? operand.low : old.low, same ? operand.high : old.high};
}

uint64_t __cupel_atomic_xchg_i64(void *address, uint64_t operand)
{
    return update_locked(address, 64, exchange, (Wide){operand, 0}, (Wide){0}).low;
}

uint64_t __cupel_atomic_cas_i64(void *address, uint64_t expected, uint64_t desired)
{
    return update_locked(address, 64, compare_exchange, (Wide){desired, 0}, (Wide){expected, 0})
        .low;
}

static Wide split(__uint128_t value)
{
    return (Wide){(uint64_t)value, (uint64_t)(value >> 64)};
}

static __uint128_t join(Wide value)
{
    return (__uint128_t)value.high << 64 | value.low;
}

__uint128_t __cupel_atomic_xchg_i128(void *address, __uint128_t operand)
{
    return join(update_locked(address, 128, exchange, split(operand), (Wide){0}));
}

__uint128_t __cupel_atomic_cas_i128(void *address, __uint128_t expected, __uint128_t desired)
{
    return join(update_locked(address, 128, compare_exchange, split(desired), split(expected)));
}

__uint128_t __cupel_atomic_load_i128(void *address)
{
    return __cupel_atomic_cas_i128(address, 0, 0);
}

void __cupel_atomic_store_i128(void *address, __uint128_t value)
{
    __cupel_atomic_xchg_i128(address, value);
}
