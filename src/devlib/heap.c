/* malloc and free on the device. A page of the heap holds small blocks of one size, or is part of a
 * run that is one block. No lock is taken, so no lane waits for another, and the index lies apart
 * from the pages, where only atomics touch it. */
#include "devlib/thread.h"

/* A page's state is 0 while it is free. */
#define STATE_RUN 0x80000000u /* plus the run's length in its first page, or 0 in the others */
#define STATE_CLASS_SHIFT 16  /* else 1 + the class, above the number of blocks taken */
#define STATE_COUNT_MASK 0xffffu

#define RUN_CLASS HEAP_CLASS_COUNT
#define NO_PAGE UINT32_MAX

static GLOBAL HeapIndex *heap_index(void)
{
    __cupel_require(KERNEL_USES_HEAP);
    return (GLOBAL HeapIndex *)services()->heap_index;
}

static GLOBAL uint32_t *page_state(uint32_t page)
{
    return &heap_index()->pages[page].state;
}

static uint64_t page_address(uint32_t page)
{
    return services()->heap_pages + (uint64_t)page * HEAP_PAGE_BYTES;
}

static uint32_t blocks_per_page(uint32_t class)
{
    return HEAP_PAGE_BYTES / HEAP_GRAIN_BYTES >> class;
}

static void free_pages(uint32_t first, uint32_t count)
{
    while (count--)
        store_relaxed(page_state(first + count), 0);
}

/* Takes the pages after the first of a run, or else gives the first back. */
static bool extend_run(uint32_t first, uint32_t length)
{
    uint32_t taken = 1, state = 0;
    while (taken < length && state == 0)
        taken += replace_relaxed(page_state(first + taken), &state, STATE_RUN);
    if (taken < length)
        free_pages(first, taken);
    return taken == length;
}

/* The state in which a page holds one more block of the class, or 0 if it cannot. */
static uint32_t state_after_taking(uint32_t state, uint32_t class, uint32_t length)
{
    if (class == RUN_CLASS)
        return state ? 0 : STATE_RUN | length;
    uint32_t empty = (class + 1) << STATE_CLASS_SHIFT;
    if (state == 0)
        return empty + 1;
    return state - empty < blocks_per_page(class) ? state + 1 : 0;
}

/* Searches every page once, from where the last search of this class ended. Others skip a run as
 * soon as its first page is taken, so that they do not contend for the rest. */
static uint32_t reserve(uint32_t class, uint32_t length, uint64_t alignment)
{
    GLOBAL uint32_t *search_start = &heap_index()->search_start[class];
    uint32_t count = services()->heap_page_count, start = load_relaxed(search_start);
    for (uint32_t distance = 0; distance < count;) {
        uint32_t page = start + distance - (start + distance < count ? 0 : count);
        uint32_t state = load_relaxed(page_state(page));
        uint32_t next = state_after_taking(state, class, length);
        if (!next || length > count - page || page_address(page) & (alignment - 1)) {
            distance += state > STATE_RUN ? state - STATE_RUN : 1;
        } else if (replace_relaxed(page_state(page), &state, next)) {
            if (extend_run(page, length)) {
                store_relaxed(search_start, page);
                return page;
            }
            distance++;
        }
    }
    return NO_PAGE;
}

/* The caller is counted in the page's state, so some block there is free. */
static uint32_t take_block(uint32_t page, uint32_t class)
{
    uint32_t blocks = blocks_per_page(class);
    uint32_t valid = blocks < 32 ? (1u << blocks) - 1 : UINT32_MAX;
    for (uint32_t base = 0;;) {
        GLOBAL uint32_t *word = &heap_index()->pages[page].taken[base / 32];
        uint32_t vacant = ~load_relaxed(word) & valid, bit = vacant & -vacant;
        if (!vacant)
            base = (base + 32) & (blocks - 1);
        else if (!(fetch_relaxed(or, word, bit) & bit))
            return base + (uint32_t)__builtin_ctz(bit);
    }
}

void *__nv_aligned_device_malloc(size_t size, size_t alignment)
{
    if (size > (uint64_t)services()->heap_page_count * HEAP_PAGE_BYTES ||
        __builtin_popcountll(alignment) != 1)
        return NULL;
    /* A small block is aligned to its size. */
    uint64_t bytes = size > alignment ? size : alignment;
    uint32_t class = RUN_CLASS, length = 1;
    if (bytes <= HEAP_PAGE_BYTES / 2)
        class = 31 - (uint32_t)__builtin_clz(((uint32_t)bytes - 1) / HEAP_GRAIN_BYTES * 2 + 1);
    else if (size)
        length = (uint32_t)((size + HEAP_PAGE_BYTES - 1) / HEAP_PAGE_BYTES);

    uint32_t page = reserve(class, length, alignment);
    uint64_t address = page == NO_PAGE ? 0 : page_address(page);
    if (address && class != RUN_CLASS)
        address += take_block(page, class) * HEAP_GRAIN_BYTES << class;
    return (void *)(GLOBAL void *)address;
}

void *malloc(size_t size)
{
    return __nv_aligned_device_malloc(size, HEAP_GRAIN_BYTES);
}

static bool free_block(uint32_t page, uint32_t state, uint32_t class, uint32_t offset)
{
    uint32_t block = offset / HEAP_GRAIN_BYTES >> class, bit = 1u << block % 32;
    if (offset != block * HEAP_GRAIN_BYTES << class ||
        !(fetch_relaxed(and, &heap_index()->pages[page].taken[block / 32], ~bit) & bit))
        return false;
    while (!replace_relaxed(page_state(page), &state,
                            (state & STATE_COUNT_MASK) == 1 ? 0 : state - 1)) {
    }
    return true;
}

/* False if no live block starts there. */
static bool release(uint64_t heap_offset)
{
    if (heap_offset / HEAP_PAGE_BYTES >= services()->heap_page_count)
        return false;
    uint32_t page = (uint32_t)(heap_offset / HEAP_PAGE_BYTES),
             offset = heap_offset % HEAP_PAGE_BYTES;
    uint32_t state = load_relaxed(page_state(page)), class = RUN_CLASS;
    if (state > STATE_RUN && offset == 0) {
        free_pages(page, state - STATE_RUN);
    } else {
        class = (state >> STATE_CLASS_SHIFT) - 1;
        if (class >= HEAP_CLASS_COUNT || !free_block(page, state, class, offset))
            return false;
    }
    fetch_relaxed(min, &heap_index()->search_start[class], page);
    fetch_relaxed(min, &heap_index()->search_start[RUN_CLASS], page);
    return true;
}

void free(void *pointer)
{
    if (pointer && !release((uint64_t)pointer - services()->heap_pages))
        __cupel_fault(FAULT_ILLEGAL_ADDRESS);
}
