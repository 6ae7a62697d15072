// Usage: hashhunt [MD5]. Finds the word of up to six small letters that has this digest, on the
// device and then on one core of the host. Build it with search.c.
#include "../check.h"
#include "md5.h"

#include <chrono>
#include <cmath>
#include <cstring>

__managed__ uint32_t first_match;

__global__ void search(uint32_t count, int length, Sines sines, Digest wanted)
{
    uint32_t number = blockIdx.x * blockDim.x + threadIdx.x;
    if (number < count && matches(number, length, &sines, wanted))
        atomicMin(&first_match, number);
}

static uint32_t search_on_device(uint32_t count, int length, const Sines *sines, Digest wanted)
{
    first_match = count;
    search<<<(count + 255) / 256, 256>>>(count, length, *sines, wanted);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return first_match;
}

// The word as spell() has it, or 0.
static uint64_t hunt(const char *where, decltype(search_on_host) search_words, Digest wanted)
{
    Sines sines;
    for (int i = 0; i < 64; i++)
        sines.of_step[i] = uint32_t(fabs(sin(i + 1.0)) * 0x1p32);
    search_words(1, 1, &sines, wanted); // The first launch compiles the kernel.

    auto start = std::chrono::steady_clock::now();
    uint64_t word = 0;
    uint32_t count = 1;
    for (int length = 1; length <= LONGEST && !word; length++) {
        uint32_t found = search_words(count *= LETTERS, length, &sines, wanted);
        word = found < count ? spell(found, length) : 0;
    }
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    printf("%s: %s after %.3f s\n", where, word ? (const char *)&word : "no word", taken.count());
    return word;
}

int main(int count, char **arguments)
{
    const char *text = count > 1 ? arguments[1] : "98006d61e36cc91b09814e1d5a257b80";
    if (strlen(text) != 32 || strspn(text, "0123456789abcdefABCDEF") != 32) {
        fprintf(stderr, "'%s' is not a digest of 32 hexadecimal digits\n", text);
        return 2;
    }
    Digest wanted;
    for (int i = 0; i < 16; i++)
        sscanf(text + 2 * i, "%2hhx", (unsigned char *)&wanted + i);
    uint64_t word = hunt("device", search_on_device, wanted);
    return word != hunt("host", search_on_host, wanted) || !word;
}
