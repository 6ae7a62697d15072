#include "driver/inspect/listing.h"

#include "driver/bitcode.h"

#include <inttypes.h>
#include <string.h>

const char *describe_kernel(Arena *arena, const ImageKernel *kernel)
{
    Text text = {.arena = arena};
    text_format(&text, "%u bytes of parameters, %u shared, %u local", kernel->parameter_bytes,
                kernel->shared_bytes, kernel->local_bytes);
    if (kernel->max_threads)
        text_format(&text, ", at most %u threads", kernel->max_threads);
    return text.data;
}

const char *describe_variable(Arena *arena, const ImageVariable *variable)
{
    return arena_format(arena, "%s, %" PRIu64 " bytes",
                        variable->constant                     ? "__constant__"
                        : variable->segment == SEGMENT_MANAGED ? "__managed__"
                                                               : "__device__",
                        variable->size);
}

static void list_image(Text *out, const Image *image)
{
    Arena *arena = out->arena;
    text_format(out, "  image: sm_%u%s, %zu bytes\n", image->architecture,
                image->flags & IMAGE_FLUSH_SUBNORMALS ? ", -ftz=true" : "", image->encoded.size);
    FOR_EACH (kernel, image->kernels)
        text_format(out, "    kernel %s: %s\n", printable_name(arena, kernel->name),
                    describe_kernel(arena, kernel));
    FOR_EACH (variable, image->variables)
        text_format(out, "    variable %s: %s\n", printable_name(arena, variable->name),
                    describe_variable(arena, variable));
}

static bool list_unit(Text *out, const Relocatable *unit, Diagnostics *diagnostics)
{
    LLVMModuleRef module = bitcode_open(unit->unit, diagnostics);
    if (!module)
        return false;
    text_format(out, "  relocatable unit: %zu bytes\n", unit->unit.size);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const char *name = bitcode_name(function);
        /* The toolkit provides these. */
        if (LLVMGetIntrinsicID(function) || string_starts_with(name, "__") ||
            LLVMGetLinkage(function) == LLVMPrivateLinkage)
            continue;
        bool is_kernel = LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
        text_format(out, "    %s %s\n",
                    LLVMIsDeclaration(function) ? "needs"
                    : is_kernel                 ? "kernel"
                                                : "function",
                    printable_name(out->arena, name));
    }
    LLVMContextDispose(LLVMGetModuleContext(module));
    return true;
}

/* Without parsing, so that PTX which cupel refuses is listed too. */
static void list_entries(Text *out, Bytes ptx)
{
    static const char keyword[] = ".entry ";
    for (const char *at = (const char *)ptx.data; at && (at = strstr(at, keyword));) {
        at += strlen(keyword);
        const char *name = arena_copy(out->arena, at, strcspn(at, "( \t\r\n"));
        text_format(out, "    kernel %s\n", printable_name(out->arena, name));
    }
}

static bool list_fat_binary(Text *out, const Contents *contents, const FatBinary *fat,
                            Diagnostics *diagnostics)
{
    static const char *const compressions[] = {
        [FAT_PLAIN] = "", [FAT_LZ4] = ", LZ4", [FAT_ZSTD] = ", Zstandard"};
    text_format(out, "  fat binary: %zu bytes\n", fat->bytes.size);
    FOR_EACH (entry, fat->entries)
        text_format(out, "    %s for sm_%u: %" PRIu64 " bytes%s\n",
                    entry->is_ptx ? "PTX" : "machine code", entry->architecture,
                    entry->code.expanded_size, compressions[entry->code.compression]);
    Bytes ptx;
    if (!contents_unpack(out->arena, contents, fat, &ptx, diagnostics))
        return false;
    list_entries(out, ptx);
    return true;
}

bool list_modules(Text *out, const Contents *contents, Diagnostics *diagnostics)
{
    text_format(out, "%s: %s, %zu bytes\n", contents->path, contents->format, contents->bytes.size);
    FOR_EACH (image, contents->images)
        list_image(out, image);
    FOR_EACH (ptx, contents->ptx_modules) {
        text_format(out, "  PTX: %zu bytes\n", ptx->size);
        list_entries(out, *ptx);
    }
    FOR_EACH (unit, contents->units)
        if (!list_unit(out, unit, diagnostics))
            return false;
    FOR_EACH (fat, contents->fat_binaries)
        if (!list_fat_binary(out, contents, fat, diagnostics))
            return false;
    return true;
}
