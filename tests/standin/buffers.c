/* Buffers and their GPU addresses. As on a Mac, the lowest free address is given out, so that of
 * a released buffer comes back; a guard page follows each. */
#include "standin/resources.h"

#include <inttypes.h>
#include <sys/mman.h>

static Arena arena;
static LIST(Buffer *) buffers; /* by address */

void buffer_check_options(uint64_t options)
{
    uint64_t hazard_bits =
        MTLResourceHazardTrackingModeTracked | MTLResourceHazardTrackingModeUntracked;
    REQUIRE(
        !(options & ~(MTLResourceCPUCacheModeWriteCombined | STORAGE_MODE_BITS | hazard_bits)) &&
            (options & hazard_bits) != hazard_bits &&
            (options & STORAGE_MODE_BITS) != MTLResourceStorageModeMemoryless,
        "%" PRIu64 " is no MTLResourceOptions for a buffer", options);
}

bool buffer_is_tracked(const Buffer *buffer)
{
    return !(buffer->options & MTLResourceHazardTrackingModeUntracked);
}

/* How many buffers start at or below the address. */
static size_t count_up_to(uint64_t address)
{
    size_t low = 0;
    for (size_t high = buffers.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (buffers.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Buffer *buffer_at(uint64_t address)
{
    size_t count = count_up_to(address);
    Buffer *buffer = count ? buffers.items[count - 1] : NULL;
    return buffer && address - buffer->address < buffer->length ? buffer : NULL;
}

bool buffer_wraps(const void *start, uint64_t size)
{
    FOR_EACH (buffer, buffers) {
        uintptr_t contents = (uintptr_t)(*buffer)->contents;
        if (contents < (uintptr_t)start + size && (uintptr_t)start < contents + (*buffer)->length)
            return true;
    }
    return false;
}

static uint64_t footprint(const Buffer *buffer)
{
    return align_up(buffer->length, PAGE_BYTES) + PAGE_BYTES;
}

static void assign_address(Buffer *buffer)
{
    /* CUPEL_STANDIN_REUSE=0 is a Metal that never gives an address twice. */
    static uint64_t highest;
    buffer->address = profile()->first_address;
    if (highest && !standin_number("REUSE", 1))
        buffer->address = highest;

    size_t place = count_up_to(buffer->address - 1);
    for (; place < buffers.count; place++) {
        const Buffer *next = buffers.items[place];
        if (buffer->address + footprint(buffer) <= next->address)
            break;
        buffer->address = next->address + footprint(next);
    }
    highest = buffer->address + footprint(buffer);
    LIST_PUSH(&arena, &buffers, buffer);
    for (size_t i = buffers.count - 1; i > place; i--)
        buffers.items[i] = buffers.items[i - 1];
    buffers.items[place] = buffer;
}

static void destroy(Id self)
{
    Buffer *buffer = (Buffer *)self;
    REQUIRE(!buffer->set_count, "a buffer was destroyed while a residency set has it");
    if (buffer->wrapped)
        REQUIRE(memory_is_one_region(buffer->contents, buffer->length),
                "no-copy memory was unmapped while its buffer lives");
    else
        munmap(buffer->contents, align_up(buffer->length, PAGE_BYTES));
    for (size_t i = count_up_to(buffer->address); i < buffers.count; i++)
        buffers.items[i - 1] = buffers.items[i];
    buffers.count--;
}

static Id new_buffer(void *pages, uint64_t length, uint64_t options)
{
    REQUIRE(length, "Cannot create buffer of zero length");
    buffer_check_options(options);
    if (length > profile()->largest_buffer)
        return NULL;
    void *contents = pages ? pages : memory_map_pages(align_up(length, PAGE_BYTES));
    if (!contents)
        return NULL;
    Buffer *buffer = object_new(CLASS_MTLBuffer, sizeof *buffer);
    buffer->base.destroy = destroy;
    buffer->length = length;
    buffer->options = options;
    buffer->contents = contents;
    buffer->wrapped = pages;
    assign_address(buffer);
    return &buffer->base;
}

Id standin_device_new_buffer(Id self, uint64_t length, uint64_t options)
{
    (void)self;
    return new_buffer(NULL, length, options);
}

Id standin_device_wrap_pages(Id self, void *pages, uint64_t length, uint64_t options,
                             void *deallocator)
{
    (void)self;
    REQUIRE(!deallocator, "the stand-in calls no deallocator");
    REQUIRE(pages && ((uintptr_t)pages | length) % PAGE_BYTES == 0,
            "no-copy memory must start and end at a multiple of 16384");
    REQUIRE(!length || memory_is_one_region(pages, length),
            "no-copy memory must lie within one VM region");
    REQUIRE((options & STORAGE_MODE_BITS) != MTLResourceStorageModePrivate,
            "no-copy memory cannot be private");
    return new_buffer(pages, length, options);
}

void *standin_buffer_contents(Id self)
{
    Buffer *buffer = (Buffer *)self;
    REQUIRE((buffer->options & STORAGE_MODE_BITS) != MTLResourceStorageModePrivate,
            "contents was asked of a private buffer, which is not CPU accessible");
    return buffer->contents;
}

uint64_t standin_buffer_gpu_address(Id self)
{
    return ((Buffer *)self)->address;
}

void standin_buffer_did_modify(Id self, NSRange range)
{
    const Buffer *buffer = (Buffer *)self;
    REQUIRE((buffer->options & STORAGE_MODE_BITS) == MTLResourceStorageModeManaged,
            "didModifyRange: only applies to a managed buffer");
    REQUIRE(range.location + range.length <= buffer->length, "the range lies outside its buffer");
}
