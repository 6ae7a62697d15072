/* Mach's virtual memory calls. Allocated pages lie in one memory file, so they can be mapped
 * twice. */
#include "standin/resources.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define CARVEOUT_START (UINT64_C(64) << 30)
#define CARVEOUT_END (UINT64_C(448) << 30)

typedef struct {
    uint64_t address, size;
    off_t offset; /* in the file */
} Region;

EXPORT const uint32_t mach_task_self_ = 0x203;

static Arena arena;
static LIST(Region) regions;
static int file = -1;
static off_t file_size;

static void *at(uint64_t address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

/* xnu keeps this range from every process. A page in each GiB of it is enough to keep a window
 * out, and costs an emulator far less than the whole. */
__attribute__((constructor)) static void obstruct_carveout(void)
{
    for (uint64_t address = CARVEOUT_START; address < CARVEOUT_END; address += 1 << 30) {
        void *place = mmap(at(address), PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (place != MAP_FAILED && place != at(address))
            munmap(place, PAGE_BYTES);
    }
}

void *memory_map_pages(uint64_t size)
{
    uint8_t *wide = mmap(NULL, size + PAGE_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (wide == MAP_FAILED)
        return NULL;
    uint64_t head = align_up((uintptr_t)wide, PAGE_BYTES) - (uintptr_t)wide;
    if (head)
        munmap(wide, head);
    munmap(wide + head + size, PAGE_BYTES - head);
    return wide + head;
}

static Region *find_region(uint64_t address)
{
    FOR_EACH (region, regions)
        if (address - region->address < region->size)
            return region;
    return NULL;
}

bool memory_is_one_region(const void *start, uint64_t size)
{
    return msync((void *)start, size, MS_ASYNC) == 0 &&
           find_region((uintptr_t)start) == find_region((uintptr_t)start + size - 1);
}

static bool map_file(uint64_t address, uint64_t size, off_t offset)
{
    return mmap(at(address), size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, offset) !=
           MAP_FAILED;
}

int32_t mach_vm_allocate(uint32_t task, uint64_t *address, uint64_t size, int32_t flags)
{
    LOCKED();
    REQUIRE(task == mach_task_self_, "mach_vm_allocate was given another task");
    REQUIRE(flags == Mach_VM_FLAGS_ANYWHERE ||
                flags == (Mach_VM_FLAGS_FIXED | Mach_VM_FLAGS_OVERWRITE),
            "the stand-in allocates anywhere, or over a fixed place");
    size = align_up(size, PAGE_BYTES);
    if (file < 0)
        file = memfd_create("mach", MFD_CLOEXEC);
    if (call_fails(__func__, true) || ftruncate(file, file_size + (off_t)size) != 0)
        return Mach_KERN_NO_SPACE;
    uint64_t place = flags == Mach_VM_FLAGS_ANYWHERE ? (uintptr_t)memory_map_pages(size) : *address;
    if (!place || !map_file(place, size, file_size))
        return Mach_KERN_NO_SPACE;
    LIST_PUSH(&arena, &regions, (Region){place, size, file_size});
    file_size += (off_t)size;
    *address = place;
    return Mach_KERN_SUCCESS;
}

int32_t mach_vm_deallocate(uint32_t task, uint64_t address, uint64_t size)
{
    LOCKED();
    Region *region = find_region(address);
    REQUIRE(task == mach_task_self_ && region && region->address == address &&
                region->size == align_up(size, PAGE_BYTES),
            "mach_vm_deallocate was not given a whole allocation");
    REQUIRE(!buffer_wraps(at(address), size), "no-copy memory was unmapped while its buffer lives");
    munmap(at(address), region->size);
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, region->offset,
              (off_t)region->size);
    *region = regions.items[--regions.count];
    return Mach_KERN_SUCCESS;
}

int32_t mach_vm_remap(uint32_t task, uint64_t *target, uint64_t size, uint64_t mask, int32_t flags,
                      uint32_t source_task, uint64_t source, int32_t copy, int32_t *protection,
                      int32_t *most_protection, uint32_t inheritance)
{
    LOCKED();
    REQUIRE(task == mach_task_self_ && source_task == task && !mask && !copy &&
                flags == (Mach_VM_FLAGS_FIXED | Mach_VM_FLAGS_OVERWRITE) &&
                inheritance <= Mach_VM_INHERIT_NONE && (*target | source | size) % PAGE_BYTES == 0,
            "the stand-in only shares whole pages of this task, over a fixed place");
    const Region *region = find_region(source);
    if (!region || region != find_region(source + size - 1))
        return Mach_KERN_INVALID_ADDRESS;
    if (call_fails(__func__, true) || (*target < CARVEOUT_END && *target + size > CARVEOUT_START) ||
        !map_file(*target, size, region->offset + (off_t)(source - region->address)))
        return Mach_KERN_NO_SPACE;
    *protection = *most_protection = PROT_READ | PROT_WRITE;
    return Mach_KERN_SUCCESS;
}
