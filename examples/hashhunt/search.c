/* The search in plain C. */
#include "md5.h"

uint32_t search_on_host(uint32_t count, int length, const Sines *sines, Digest wanted)
{
    uint32_t number = 0;
    while (number < count && !matches(number, length, sines, wanted))
        number++;
    return number;
}
