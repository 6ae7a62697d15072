/* cupel: the toolkit's own commands. */
#include "driver/tools.h"

#include "doctor/doctor.h"
#include "driver/report.h"
#include "driver/sanitize.h"
#include "service/server.h"

#include <stdio.h>

static int serve(Arena *arena, StringList words)
{
    (void)arena;
    return words.count ? !report_fatal("'serve' takes no arguments") : service_serve();
}

static int doctor(Arena *arena, StringList words)
{
    (void)arena;
    return doctor_main((int)words.count, (char **)words.items);
}

static const struct {
    const char *name, *arguments, *summary;
    int (*run)(Arena *arena, StringList words);
} tools[] = {
    {"compile", "[--emit=ir|msl|metallib|exe] [--entry KERNEL] [nvcc options] FILE",
     "Show what a source becomes, or build it as nvcc does", tool_compile},
    {"explain", "[--entry KERNEL] [nvcc options] FILE | --run PROGRAM [ARGUMENTS]",
     "Say how each kernel's matrix products run, what threadgroup memory it needs and whether it\n"
     "    can be fused; or run a program, and say which launches are fused, or why not",
     tool_explain},
    {"check", "[--policy] [--std=3.1|3.2|4.0] FILE.metal...",
     "Check MSL by Apple's rules, and with --policy by cupel's own too", tool_check},
    {"run", "PROGRAM [ARGUMENTS]",
     "Run a program with cupel's libraries in place of NVIDIA's. NVIDIA's licence restricts\n"
     "    translating what NVIDIA's own compiler has built",
     tool_run},
    {"sanitize", "[--tool TOOL,...] [--leak-check] [--log-file FILE] PROGRAM [ARGUMENTS]",
     "Find a program's bad accesses, races, divergent barriers and uninitialised reads",
     tool_sanitize},
    {"profile", "[-o TIMELINE.json] [--range] [--capture[=FILE.gputrace]] PROGRAM [ARGUMENTS]",
     "Time a program's kernels and copies, and say what is slow on an Apple GPU", tool_profile},
    {"inspect", "[--validate] FILE...",
     "List the device code in a program, object, fat binary or Metal library", tool_inspect},
    {"diff", "[--msl] OLD NEW", "Compare the device code of two such files, kernel by kernel",
     tool_diff},
    {"precompile", "[-o FOLDER] [--entry KERNEL] [--msl=3.1|3.2|4.0] FILE...",
     "Compile their kernels with Xcode, for the metal device to load from CUPEL_METALLIB_DIR",
     tool_precompile},
    {"surface", "[runtime|driver|nvrtc|libraries|nvcc|ptx|settings]... | --diagnostics",
     "List what is supported, or every message with its remedy", tool_surface},
    {"doctor", "[--report [FILE]]", "Check the installation, and try the device", doctor},
    {"serve", "", "Compile kernels for a running program, which starts this itself", serve},
    {"rtc", "", "Compile programs for NVRTC, which starts this itself", tool_rtc},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: cupel COMMAND ..., cupel --help or cupel --version\n", stream);
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        fprintf(stream, "\ncupel %s %s\n    %s.\n", tools[i].name, tools[i].arguments,
                tools[i].summary);
}

static bool asks_for_help(const char *word)
{
    return string_equals(word, "--help") || string_equals(word, "-h");
}

int main(int count, char **arguments)
{
    report_as("cupel");
    if (count < 2) {
        print_usage(stderr);
        return 1;
    }
    if (asks_for_help(arguments[1]) || (count > 2 && asks_for_help(arguments[2]))) {
        print_usage(stdout);
        return 0;
    }
    if (string_equals(arguments[1], "--version")) {
        puts("cupel " CUPEL_VERSION);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (string_equals(arguments[1], tools[i].name)) {
            Arena arena = {0};
            StringList words = {.items = (const char **)arguments + 2, .count = (size_t)count - 2};
            int status = tools[i].run(&arena, words);
            arena_free(&arena);
            return status;
        }
    }
    return !report_fatal("Unknown command '%s'; cupel --help lists them", arguments[1]);
}
