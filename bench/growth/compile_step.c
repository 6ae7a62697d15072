/* One step of a kernel's first launch: prints the MSL of a cubin's kernel, or compiles that
 * MSL with one of mslc's back ends and discards the result. */
#include "compiler/compiler.h"
#include "image/launch.h"
#include "mslc/mslc.h"
#include "support/file.h"

#include <stdio.h>

enum { BLOCK = 64 };

static bool translate(Arena *arena, Bytes cubin, const char *kernel, Diagnostics *diagnostics)
{
    Image image;
    Translation translation;
    return image_read(arena, cubin, &image, diagnostics) &&
           compiler_translate(arena, &image, kernel, (Variant){0}, &translation, diagnostics) &&
           fputs(translation.source, stdout) >= 0;
}

static bool build(Arena *arena, Bytes msl, const char *kernel, bool cpu, Diagnostics *diagnostics)
{
    static const uint32_t constants[CONSTANT_COUNT] = {
        [CONSTANT_BLOCK_X] = BLOCK, [CONSTANT_BLOCK_Y] = 1, [CONSTANT_BLOCK_Z] = 1};
    MslcRequest request = {.source = {kernel, (const char *)msl.data, 310, true},
                           .entry = kernel,
                           .constants = constants,
                           .constant_count = CONSTANT_COUNT,
                           .threads = {BLOCK, 1, 1},
                           .target = cpu ? MSLC_TARGET_CPU : MSLC_TARGET_NVIDIA,
                           .processor = cpu ? "x86-64-v4" : "sm_90"};
    Bytes artifact;
    return mslc_build(arena, &request, &artifact, diagnostics);
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    Bytes input;
    if (count != 4 || !file_read(&arena, arguments[2], &input)) {
        fputs("Usage: compile_step translate|cpu|nvidia FILE KERNEL\n", stderr);
        return 2;
    }
    const char *step = arguments[1], *kernel = arguments[3];
    Diagnostics diagnostics = {.text.arena = &arena};
    bool done = string_equals(step, "translate")
                    ? translate(&arena, input, kernel, &diagnostics)
                    : build(&arena, input, kernel, string_equals(step, "cpu"), &diagnostics);
    fputs(text_string(&diagnostics.text), stderr);
    return !done;
}
