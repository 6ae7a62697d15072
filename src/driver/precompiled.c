#include "driver/precompiled.h"

#include "driver/commands.h"
#include "service/client.h"

const char *precompiled_header(Build *build, const char *header)
{
    Arena *arena = build->arena;
    const char *folder = service_cache_directory(arena);
    if (!folder)
        return NULL;
    StringList command = command_front_end(build, SIDE_DEVICE, "0");
    command_add_cuda_preprocessor(build, &command, SIDE_DEVICE);
    WORDS_ADD(arena, &command, "-emit-llvm", "-c", "-Xclang", "-emit-pch", "-x", "cuda", header);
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
