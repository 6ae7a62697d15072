/* libFuzzer's entry: any bytes either give PTX text or are refused with one message. */
#include "compiler/ptx/unpack.h"
#include "image/fat_binary.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diagnostics diagnostics = {.text.arena = &arena};
    Bytes input = {data, size}, text, again;
    FatPtx chosen;
    if (!ptx_unpack(&arena, "fuzz", input, 89, &text, &diagnostics)) {
        if (diagnostics.errors != 1)
            abort();
    } else if (fat_binary_find_ptx("fuzz", input, 89, &chosen, &diagnostics) != FAT_HAS_PTX ||
               !ptx_unpack(&arena, "fuzz", fat_binary_of(&arena, &chosen), 89, &again,
                           &diagnostics) ||
               again.size != text.size || memcmp(again.data, text.data, text.size) != 0) {
        abort();
    }
    arena_free(&arena);
    return 0;
}
