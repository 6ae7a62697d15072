/* compute-sanitizer: NVIDIA's command line, over `cupel sanitize`. */
#include "driver/report.h"
#include "driver/sanitize.h"

int main(int count, char **arguments)
{
    Arena arena = {0};
    StringList words = {.items = (const char **)arguments + 1, .count = (size_t)count - 1};
    report_as("compute-sanitizer");
    int status = tool_compute_sanitizer(&arena, words);
    arena_free(&arena);
    return status;
}
