#include "runtime/observe/checks.h"
#include "runtime/observe/marks.h"

typedef struct {
    Event event;
    uint64_t size;
    uint32_t object; /* as in a site */
    uint64_t offset; /* into the object, or else the address */
} Access;

static const ObservedObject *object_of(const CheckedBlock *block, uint32_t object)
{
    return &block->base.kernel->observation.objects.items[object - 1];
}

uint64_t accesses_object_size(const CheckedBlock *block, uint32_t object)
{
    return object_of(block, object)->kind == OBJECT_DYNAMIC_SHARED
               ? block->base.header->dynamic_shared_bytes
               : object_of(block, object)->size;
}

void accesses_start(CheckedBlock *block)
{
    size_t count = block->base.kernel->observation.objects.count * block->base.thread_count;
    block->addresses = ARENA_NEW(&block->base.arena, uint64_t, count);
}

static uint64_t *addresses_of(const CheckedBlock *block, uint32_t thread)
{
    return block->addresses + thread * block->base.kernel->observation.objects.count;
}

void accesses_declare(CheckedBlock *block, Event event)
{
    addresses_of(block, event.thread)[event.site->object - 1] = event.a;
}

/* Finds the shared or local variable that holds a tagged address, or else the nearest one. */
static Access locate(const CheckedBlock *block, Event event)
{
    const Site *site = event.site;
    Access access = {event, site->size ? site->size : event.b, site->object, event.a};
    uint64_t tag = event.a >> TAG_SHIFT, least = UINT32_MAX;
    if (site->object || tag == TAG_DEVICE)
        return access;
    const uint64_t *addresses = addresses_of(block, event.thread);
    for (uint32_t i = 0; least && i < block->base.kernel->observation.objects.count; i++) {
        uint64_t start = addresses[i], size = accesses_object_size(block, i + 1);
        uint64_t distance = event.a < start          ? start - event.a + 1
                            : event.a - start < size ? 0
                                                     : event.a - start - size + 1;
        if (start >> TAG_SHIFT == tag && distance < least) {
            least = distance;
            access.object = i + 1;
            access.offset = event.a - start;
        }
    }
    return access;
}

uint64_t accesses_identify(const CheckedBlock *block, Event event)
{
    Access access = locate(block, event);
    return access.offset +
           (access.object ? addresses_of(block, event.thread)[access.object - 1] : 0);
}

static void describe(CheckedBlock *block, const Access *access, Text *text)
{
    if (!access->object) {
        shadow_describe(text, access->offset);
        return;
    }
    const ObservedObject *object = object_of(block, access->object);
    uint64_t size = accesses_object_size(block, access->object);
    text_format(text, "Address %s ", shadow_relation(text->arena, (int64_t)access->offset, size));
    if (object->kind == OBJECT_DYNAMIC_SHARED)
        text_add(text, "the launch's dynamic shared memory");
    else
        text_format(text, *object->name ? "the variable '%s'" : "a variable%s", object->name);
    text_format(text, " of %llu bytes\n", (unsigned long long)size);
}

static const char *space_name(const CheckedBlock *block, const Access *access)
{
    static const char *const names[] = {[OBJECT_GLOBAL] = "global",
                                        [OBJECT_CONSTANT] = "constant",
                                        [OBJECT_LOCAL] = "local",
                                        [OBJECT_SHARED] = "shared",
                                        [OBJECT_DYNAMIC_SHARED] = "shared"};
    return names[access->object ? object_of(block, access->object)->kind : OBJECT_GLOBAL];
}

static bool refuse(CheckedBlock *block, const Access *access, DeviceStatus status,
                   DeviceError *error)
{
    const Site *site = access->event.site;
    if (!(sanitizer_checks & CHECK_MEMORY))
        return true;
    if (finding_is_first(block, site, FINDING_INVALID)) {
        Text details = {.arena = &block->base.arena};
        if (status == DEVICE_MISALIGNED_ADDRESS)
            text_format(&details, "Access is misaligned: it needs a multiple of %u\n",
                        site->alignment);
        describe(block, access, &details);
        const char *action = !(site->flags & SITE_WRITES) ? "read"
                             : site->flags & SITE_READS   ? "atomic"
                                                          : "write";
        finding_report(block, access->event,
                       arena_format(details.arena, "Invalid __%s__ %s of size %llu bytes",
                                    space_name(block, access), action,
                                    (unsigned long long)access->size),
                       text_string(&details));
    }
    return device_fail(error, status, "the sanitizer has stopped a kernel");
}

static Extent *find_extent(CheckedBlock *block, uint64_t address)
{
    for (unsigned i = 0; i < RECENT_EXTENTS; i++) {
        Extent *extent = block->recent[i];
        if (extent && address - extent->range.start < extent->range.size &&
            extent->state == EXTENT_USABLE)
            return extent;
    }
    return block->recent[block->oldest_recent++ % RECENT_EXTENTS] = shadow_find(address);
}

static bool fits(uint64_t offset, uint64_t size, uint64_t room)
{
    return offset < room && size <= room - offset;
}

/* A read counts if no byte of it has been written, so a struct's padding may be read with it. */
static void check_initialisation(CheckedBlock *block, const Access *access, Extent *extent)
{
    const Site *site = access->event.site;
    if (site->flags & SITE_READS && !extent_has_written(extent, access->offset, access->size) &&
        finding_is_first(block, site, FINDING_UNINITIALISED)) {
        Text details = {.arena = &block->base.arena};
        describe(block, access, &details);
        finding_report(block, access->event,
                       arena_format(details.arena,
                                    "Uninitialized __global__ memory read of size %llu bytes",
                                    (unsigned long long)access->size),
                       text_string(&details));
    }
    if (site->flags & SITE_WRITES)
        extent_write(extent, access->offset, access->size);
}

/* Parameters are not declared, and neither is what lies on the explicit stack. */
static bool is_beyond_checking(const CheckedBlock *block, const Access *access)
{
    uint64_t space = access->event.a >> 32 << 32;
    return !access->event.site->object && (space == (uint64_t)TAG_CONSTANT << TAG_SHIFT ||
                                           (space == (uint64_t)TAG_LOCAL << TAG_SHIFT &&
                                            block->base.kernel->observation.has_stack));
}

bool accesses_check(CheckedBlock *block, Event event, DeviceError *error)
{
    const Access access = locate(block, event);
    if (!access.size || is_beyond_checking(block, &access))
        return true;
    Extent *extent = access.object ? NULL : find_extent(block, access.offset);
    bool within =
        access.object
            ? fits(access.offset, access.size, accesses_object_size(block, access.object))
            : extent && extent->state == EXTENT_USABLE &&
                  fits(access.offset - extent->range.start, access.size, extent->range.size);
    if (!within)
        return refuse(block, &access, DEVICE_ILLEGAL_ADDRESS, error);
    if (access.offset & (event.site->alignment - 1))
        return refuse(block, &access, DEVICE_MISALIGNED_ADDRESS, error);
    if (extent && extent->written)
        check_initialisation(block, &access, extent);
    else if (access.object && object_of(block, access.object)->kind >= OBJECT_SHARED)
        races_check(block, event, access.object, access.offset, access.size);
    return true;
}
