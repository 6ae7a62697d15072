/* What the CUDA programs of this folder share. */
#ifndef CUPEL_TESTS_RUNTIME_CHECK_H
#define CUPEL_TESTS_RUNTIME_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define CHECK(call) REQUIRE((call) == cudaSuccess)

static void require(bool holds, const char *text, int line)
{
    if (holds)
        return;
    printf("line %d: %s does not hold; the last error is %s\n", line, text,
           cudaGetErrorName(cudaGetLastError()));
    fflush(stdout);
    _Exit(1);
}

#endif
