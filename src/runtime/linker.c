#include "runtime/linker.h"

#include "image/fat_binary.h"
#include "service/client.h"

#include <string.h>

static const char wrapper_magic[] = "\xb1\x43\x62\x46", elf_magic[] = "\177ELF";

Bytes linker_measure(const void *input)
{
    if (string_starts_with(input, wrapper_magic))
        memcpy((void *)&input, (const char *)input + 8, sizeof input);
    size_t size = image_size_at(input);
    if (!size)
        size = fat_binary_size_at(input);
    return size ? (Bytes){input, size} : string_bytes(input);
}

static cudaError_t refuse(Linker *linker, cudaError_t status, const char *name, const char *reason)
{
    diagnose_error(&linker->log, (SourceLocation){name, 0}, "%s", reason);
    return status;
}

static cudaError_t add_image(Linker *linker, const char *name, Bytes input)
{
    Image image;
    if (linker->image.size || linker->units.count)
        return refuse(linker, cudaErrorNotSupported, name,
                      "a linked image cannot be linked again; give its PTX instead");
    if (!image_read(linker->arena, input, &image, &linker->log))
        return cudaErrorInvalidKernelImage;
    linker->image =
        (Bytes){arena_copy(linker->arena, input.data, image.encoded.size), image.encoded.size};
    return cudaSuccess;
}

/* The compiler gets only the entry that it needs, and decompresses it. */
static cudaError_t choose_ptx(Linker *linker, const char *name, Bytes input, Bytes *ptx)
{
    if (!fat_binary_is(input)) {
        *ptx = (Bytes){input.data, strnlen((const char *)input.data, input.size)};
        return cudaSuccess;
    }
    FatPtx entry;
    switch (fat_binary_find_ptx(name, input, runtime.architecture, &entry, &linker->log)) {
    case FAT_HAS_PTX: *ptx = fat_binary_of(linker->arena, &entry); return cudaSuccess;
    case FAT_LACKS_PTX: return cudaErrorNoKernelImageForDevice;
    default: return cudaErrorInvalidKernelImage;
    }
}

cudaError_t linker_add(Linker *linker, const char *name, Bytes input, bool alone)
{
    if (input.size >= IMAGE_HEADER_SIZE && image_size_at(input.data))
        return add_image(linker, name, input);
    if (bytes_start_with(input, elf_magic))
        return refuse(linker, cudaErrorNoKernelImageForDevice, name,
                      "this is NVIDIA's machine code (SASS); rebuild it with cupel's nvcc, "
                      "or give its PTX");
    if (linker->image.size)
        return refuse(linker, cudaErrorNotSupported, name,
                      "PTX cannot be added to a linked image; give that image's PTX instead");

    Bytes text, unit;
    TRY(choose_ptx(linker, name, input, &text));
    runtime_unlock();
    bool assembled = service_assemble(linker->arena, name, text, !alone, &unit, &linker->log);
    runtime_lock();
    if (!assembled)
        return cudaErrorInvalidPtx;
    LIST_PUSH(linker->arena, &linker->units, unit);
    return cudaSuccess;
}

cudaError_t linker_finish(Linker *linker, Bytes *image)
{
    *image = linker->image;
    if (image->size)
        return cudaSuccess;
    if (!linker->units.count)
        return refuse(linker, cudaErrorInvalidValue, NULL, "there is nothing to link");
    runtime_unlock();
    bool linked =
        service_link(linker->arena, linker->units.items, linker->units.count, image, &linker->log);
    runtime_lock();
    return linked ? cudaSuccess : cudaErrorInvalidPtx;
}

cudaError_t linker_load(Linker *linker, const char *name, Bytes input, Program **program)
{
    Bytes image;
    TRY(linker_add(linker, name, input, true));
    TRY(linker_finish(linker, &image));
    return program_create(image.data, true, program);
}
