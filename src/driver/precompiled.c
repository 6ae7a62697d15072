#include "driver/precompiled.h"

#include "driver/commands.h"
#include "service/client.h"

#include <string.h>

static const char *const large_headers[] = {"cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h"};
/* Before the #include, these may hide it or change what it means. */
static const char *const hazards[] = {"#if", "# ", "#undef", "CUDA_NO_"};

static bool includes_plainly(Arena *arena, const char *source, const char *name)
{
    const char *line = strstr(source, arena_format(arena, "#include <%s>", name));
    if (!line)
        line = strstr(source, arena_format(arena, "#include \"%s\"", name));
    if (!line || (line > source && line[-1] != '\n'))
        return false;
    const char *before = arena_copy(arena, source, (size_t)(line - source));
    for (size_t i = 0; i < COUNT_OF(hazards); i++)
        if (strstr(before, hazards[i]))
            return false;
    /* Only the toolkit's own headers are known to leave it alone. */
    for (const char *c = before; (c = strstr(c, "#include")); c++)
        if (!string_starts_with(c, "#include <cuda_"))
            return false;
    return true;
}

/* A word of the flags is an option, a macro, a header or a folder. */
static bool is_replaced(Arena *arena, const char *name, const char *own, StringList flags)
{
    FOR_EACH (flag, flags) {
        const char *other = arena_format(arena, "%s/%s", *flag + (**flag == '-' ? 2 : 0), name);
        if (string_equals(*flag, "-include") || (file_exists(other) && !file_is_same(other, own)))
            return true;
    }
    return false;
}

void precompiled_add_wanted(Arena *arena, const char *source, StringList users_headers,
                            StringList users_flags, StringList *flags)
{
    for (size_t i = 0; i < COUNT_OF(large_headers); i++) {
        const char *name = large_headers[i];
        const char *own = arena_format(arena, "%s/%s", command_include_path(arena), name);
        if (includes_plainly(arena, source, name) && !words_contain(users_headers, name) &&
            !is_replaced(arena, name, own, users_flags))
            WORDS_ADD(arena, flags, "-include", own);
    }
}

const char *precompiled_header(Build *build)
{
    Arena *arena = build->arena;
    const char *cache = service_cache_directory(arena);
    if (!cache)
        return NULL;
    const char *folder = arena_format(arena, "%s/headers", cache);
    StringList command = command_front_end(build, SIDE_DEVICE, "0");
    command_add_cuda_preprocessor(build, &command, SIDE_DEVICE);
    WORDS_ADD(arena, &command, "-emit-llvm", "-c", "-Xclang", "-emit-pch", "-x", "cuda",
              "/dev/null");
    Digest key = hash_bytes(string_bytes(process_command_text(arena, command)));
    const char *path = arena_format(arena, "%s/%s.pch", folder, digest_hex(arena, key));
    if (file_exists(path))
        return path;

    /* clang renames its output into place, so processes may race here. */
    WORDS_ADD(arena, &command, "-o", path);
    Bytes output, errors;
    return directory_create(folder) &&
                   process_capture(arena, command, string_bytes(""), &output, &errors) == 0
               ? path
               : NULL;
}
