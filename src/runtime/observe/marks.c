#include "runtime/observe/marks.h"

enum { WORD_BITS = 64 };

size_t extent_mark_words(const Extent *extent)
{
    return align_up(extent->range.size, WORD_BITS) / WORD_BITS;
}

/* The bits from `*bit` towards `end` that lie in one word. Moves past them. */
static uint64_t take_bits(uint64_t *bit, uint64_t end)
{
    uint64_t shift = *bit % WORD_BITS, count = smaller(end - *bit, WORD_BITS - shift);
    *bit += count;
    return UINT64_MAX >> (WORD_BITS - count) << shift;
}

static bool has_any(const Extent *extent, uint64_t address, uint64_t size, bool written)
{
    if (!extent || !extent->written)
        return written;
    for (uint64_t bit = address - extent->range.start, end = bit + size; bit < end;) {
        uint64_t word =
            atomic_load_explicit(&extent->written[bit / WORD_BITS], memory_order_relaxed);
        if (take_bits(&bit, end) & (written ? word : ~word))
            return true;
    }
    return false;
}

void extent_mark(Extent *extent, uint64_t address, uint64_t size, bool written)
{
    for (uint64_t bit = address - extent->range.start, end = bit + size; bit < end;) {
        _Atomic(uint64_t) *word = &extent->written[bit / WORD_BITS];
        uint64_t bits = take_bits(&bit, end);
        if (written)
            atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
        else
            atomic_fetch_and_explicit(word, ~bits, memory_order_relaxed);
    }
}

bool extent_has_written(const Extent *extent, uint64_t address, uint64_t size)
{
    return has_any(extent, address, size, true);
}

void extent_write(Extent *extent, uint64_t address, uint64_t size)
{
    if (has_any(extent, address, size, false))
        extent_mark(extent, address, size, true);
}

void extent_copy_marks(Extent *target, uint64_t to, const Extent *source, uint64_t from,
                       uint64_t size)
{
    bool written = has_any(source, from, size, true);
    if (!written || !has_any(source, from, size, false)) {
        extent_mark(target, to, size, written);
        return;
    }
    uint64_t half = size / 2;
    extent_copy_marks(target, to, source, from, half);
    extent_copy_marks(target, to + half, source, from + half, size - half);
}
