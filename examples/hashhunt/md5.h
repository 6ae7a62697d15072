/* MD5 (RFC 1321) of the made-up words that the search tries, for C and for CUDA. */
#ifndef HASHHUNT_MD5_H
#define HASHHUNT_MD5_H

#include <stdint.h>

#ifdef __CUDACC__
#define BOTH __host__ __device__
#define UNROLL _Pragma("unroll")
#else
#define BOTH
#define UNROLL
#endif

enum { LETTERS = 26, LONGEST = 6 };

typedef struct {
    uint32_t words[4];
} Digest;

/* The whole part of 2^32 |sin(i + 1)|, for each step i. */
typedef struct {
    uint32_t of_step[64];
} Sines;

/* The words of one length are numbered in alphabetical order. The first letter is the lowest byte.
 */
BOTH static inline uint64_t spell(uint32_t number, int length)
{
    uint64_t text = 0;
    for (int i = 0; i < length; i++, number /= LETTERS)
        text = text << 8 | ('a' + number % LETTERS);
    return text;
}

BOTH static inline Digest md5(uint64_t text, int length, const Sines *sines)
{
    text |= (uint64_t)0x80 << 8 * length;
    uint32_t block[16] = {(uint32_t)text, (uint32_t)(text >> 32)};
    block[14] = 8 * length;
    const Digest start = {{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
    const int turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t a = start.words[0], b = start.words[1], c = start.words[2], d = start.words[3];
    UNROLL
    for (int i = 0; i < 64; i++) {
        const uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        const int places[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
        int turn = turns[i / 16][i % 4];
        uint32_t sum = a + mixes[i / 16] + sines->of_step[i] + block[places[i / 16] % 16];
        a = d;
        d = c;
        c = b;
        b += sum << turn | sum >> (32 - turn);
    }
    Digest digest = {
        {a + start.words[0], b + start.words[1], c + start.words[2], d + start.words[3]}};
    return digest;
}

BOTH static inline int matches(uint32_t number, int length, const Sines *sines, Digest wanted)
{
    Digest got = md5(spell(number, length), length, sines);
    return got.words[0] == wanted.words[0] && got.words[1] == wanted.words[1] &&
           got.words[2] == wanted.words[2] && got.words[3] == wanted.words[3];
}

#ifdef __cplusplus
extern "C" {
#endif

/* The number of the first of `count` words that has this digest, or else `count`. */
uint32_t search_on_host(uint32_t count, int length, const Sines *sines, Digest wanted);

#ifdef __cplusplus
}
#endif

#endif
