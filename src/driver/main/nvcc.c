/* nvcc: NVIDIA's command line, over clang and cupel's compiler. */
#include "driver/phases.h"

int main(int count, char **arguments)
{
    Arena arena = {0};
    Options options;
    StringList words = {.items = (const char **)arguments + 1, .count = (size_t)count - 1};
    int status = options_parse(&arena, words, &options) ? phases_run(&arena, &options) : 1;
    arena_free(&arena);
    return status;
}
