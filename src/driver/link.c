#include "driver/link.h"

#include "driver/commands.h"
#include "driver/compile.h"
#include "driver/foreign.h"
#include "driver/relocatable.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each unit's hook registers the unit's kernels and variables with the one image. The hooks are
 * weak, so that a program's own device link may cover units that a library has linked too. */
static const char registration_source[] =
    "void **__cudaRegisterFatBinary(const void *);\n"
    "void __cudaRegisterFatBinaryEnd(void **);\n"
    "void __cudaUnregisterFatBinary(void **);\n"
    "int atexit(void (*)(void));\n"
    "static const struct { int magic, version; const void *image, *unused; } wrapper =\n"
    "    {0x466243b1, 1, image, 0};\n"
    "static void **handle;\n"
    "static void unregister(void) { __cudaUnregisterFatBinary(handle); }\n"
    "static void register_unit(void (*register_globals)(void **)) {\n"
    "    if (!handle) {\n"
    "        handle = __cudaRegisterFatBinary(&wrapper);\n"
    "        atexit(unregister);\n"
    "    }\n"
    "    register_globals(handle);\n"
    "    __cudaRegisterFatBinaryEnd(handle);\n"
    "}\n"
    "#define UNIT(hook) __attribute__((weak, visibility(\"hidden\"))) \\\n"
    "    void hook(void (*register_globals)(void **)) { register_unit(register_globals); }\n";

static const char *find_archive(Build *build, const char *library)
{
    const char *name =
        *library == ':' ? library + 1 : arena_format(build->arena, "lib%s.a", library);
    StringList folders = {0};
    words_extend(build->arena, &folders, build->options.library_directories);
    LIST_PUSH(build->arena, &folders, toolkit_path(build->arena, "lib"));
    if (getenv("LIBRARY_PATH"))
        words_extend(build->arena, &folders,
                     words_split(build->arena, getenv("LIBRARY_PATH"), ':'));
    FOR_EACH (folder, folders) {
        const char *path = arena_format(build->arena, "%s/%s", *folder, name);
        if (file_exists(path))
            return path;
    }
    return NULL;
}

static bool find_in_file(Build *build, const char *path, RelocatableList *found)
{
    /* A shared library has had a device link of its own. */
    if (strstr(path_name(path), ".so.") || string_ends_with(path, ".so") ||
        string_ends_with(path, ".dylib"))
        return true;
    Bytes contents;
    Diagnostics diagnostics = {.text.arena = build->arena};
    bool searched = build_read(build, path, &contents) &&
                    relocatable_find(build->arena, path, contents, found, &diagnostics);
    report_diagnostics(&diagnostics);
    return searched;
}

static bool find_relocatables(Build *build, StringList objects, RelocatableList *found)
{
    FOR_EACH (object, objects)
        if (!find_in_file(build, *object, found))
            return false;
    FOR_EACH (library, build->options.libraries) {
        const char *archive = find_archive(build, *library);
        if (archive && !find_in_file(build, archive, found))
            return false;
    }
    return true;
}

static bool link_relocatables(Build *build, RelocatableList found, const char *name, Bytes *image)
{
    Bytes *units = ARENA_NEW(build->arena, Bytes, found.count);
    for (size_t i = 0; i < found.count; i++)
        units[i] = found.items[i].unit;
    return compile_link_units(build, name, units, found.count, image);
}

static bool write_registration(Build *build, RelocatableList found, const char *name, Text *source)
{
    Bytes image;
    if (!link_relocatables(build, found, name, &image))
        return false;

    text_add(source, "_Alignas(16) static const char image[] = \"");
    for (const uint8_t *byte = image.data; byte < image.data + image.size; byte++)
        text_append(source,
                    (char[]){'\\', '0' + (*byte >> 6), '0' + (*byte >> 3 & 7), '0' + (*byte & 7)},
                    4);
    text_add(source, "\";\n");
    text_add(source, registration_source);
    FOR_EACH (relocatable, found)
        text_format(source, "UNIT(" RELOCATABLE_HOOK_PREFIX "%s)\n", relocatable->id);
    return true;
}

static bool write_device_object(Build *build, RelocatableList found, const char *output)
{
    Text source = {.arena = build->arena};
    if (found.count && !write_registration(build, found, output, &source))
        return false;
    const char *path = build_intermediate(build, output, ".register.c");
    StringList command = command_host_back_end(build);
    WORDS_ADD(build->arena, &command, "-fPIC", "-std=c11", "-fno-temp-file", path, "-o", output);
    return build_write(build, path, text_bytes(&source)) && build_run(build, command);
}

bool link_device_object(Build *build, StringList objects, const char *output)
{
    RelocatableList found = {0};
    return find_relocatables(build, objects, &found) && write_device_object(build, found, output);
}

bool link_device_module(Build *build, StringList objects, const char *output)
{
    RelocatableList found = {0};
    Bytes image = {0};
    if (!find_relocatables(build, objects, &found))
        return false;
    if (!found.count && !build->options.dry_run)
        return report_fatal("No input has relocatable device code; compile with -rdc=true");
    return link_relocatables(build, found, output, &image) && build_write(build, output, image);
}

const char *link_toolkit_option(Arena *arena)
{
    return arena_format(arena, "-L%s", toolkit_path(arena, "lib"));
}

static void add_libraries(Build *build, StringList *command)
{
    Arena *arena = build->arena;
    const Options *options = &build->options;
    FOR_EACH (folder, options->library_directories)
        if (foreign_accept_folder(arena, *folder))
            LIST_PUSH(arena, command, arena_format(arena, "-L%s", *folder));
    LIST_PUSH(arena, command, link_toolkit_option(arena));
    FOR_EACH (library, options->libraries)
        LIST_PUSH(arena, command, arena_format(arena, "-l%s", *library));

    if (!options->device_runtime || string_equals(options->device_runtime, "static"))
        LIST_PUSH(arena, command, "-lcudadevrt");
    if (!options->runtime || string_equals(options->runtime, "static"))
        WORDS_ADD(arena, command, "-lcudart_static", "-lrt", "-lpthread", "-ldl");
    else if (string_equals(options->runtime, "shared"))
        LIST_PUSH(arena, command, "-lcudart");
    /* A C compiler named by -ccbin would not add these. */
    if (!strstr(path_name(command->items[0]), "++"))
        WORDS_ADD(arena, command, HOST_IS_APPLE ? "-lc++" : "-lstdc++", "-lm");
}

bool link_program(Build *build, StringList objects, const char *output)
{
    Arena *arena = build->arena;
    RelocatableList found = {0};
    if (!build->options.no_device_link && !find_relocatables(build, objects, &found))
        return false;

    StringList command = command_host_linker(build);
    if (build->options.shared)
        LIST_PUSH(arena, &command, "-shared");
    FOR_EACH (flag, build->options.linker_flags)
        WORDS_ADD(arena, &command, "-Xlinker", *flag);
    /* As with nvcc, the order of libraries does not matter. Apple's linker needs no telling. */
    if (!HOST_IS_APPLE)
        LIST_PUSH(arena, &command, "-Wl,--start-group");
    if (found.count) {
        const char *linked = build_intermediate(build, output, "_dlink.o");
        if (!write_device_object(build, found, linked))
            return false;
        LIST_PUSH(arena, &command, linked);
    }
    words_extend(arena, &command, objects);
    add_libraries(build, &command);
    /* The older kind of search path comes before LD_LIBRARY_PATH, which often names NVIDIA's. */
    if (!HOST_IS_APPLE)
        WORDS_ADD(arena, &command, "-Wl,--end-group", "-Wl,--disable-new-dtags");
    WORDS_ADD(arena, &command, "-Xlinker", "-rpath", "-Xlinker", toolkit_path(arena, "lib"), "-o",
              output);
    /* CMake links by itself, with just the -L and -l words that it read from this line under -v.
     * It passes on a library's name that has a slash unchanged, and the linker ignores a -I. */
    if (build->options.verbose && !strchr(toolkit_root(), ','))
        WORDS_ADD(arena, &command, "-I",
                  arena_format(arena, "-l-Wl,-rpath,%s%s", toolkit_path(arena, "lib"),
                               HOST_IS_APPLE ? "" : ",--disable-new-dtags"));
    return build_run(build, command);
}

bool link_archive(Build *build, StringList objects, const char *output)
{
    StringList command = {0};
    WORDS_ADD(build->arena, &command, build->options.archiver ? build->options.archiver : "ar");
    words_extend(build->arena, &command, build->options.archiver_flags);
    WORDS_ADD(build->arena, &command, "-qcs", output);
    words_extend(build->arena, &command, objects);
    if (!build->options.dry_run)
        unlink(output);
    return build_run(build, command);
}
