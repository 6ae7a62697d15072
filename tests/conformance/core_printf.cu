// Checks device printf: conversions, flags, strings in every space and order of output.
#include <cmath>
#include <cstdio>
#include <cstdlib>

#define CHECK(call) check((call), __LINE__)
static void check(cudaError_t status, int line)
{
    if (status == cudaSuccess)
        return;
    std::printf("error at line %d: %s\n", line, cudaGetErrorName(status));
    std::exit(1);
}

__constant__ char constantText[] = "constant";

__global__ void conversions(int n, float x)
{
    printf("no arguments, 100%% literal\n");
    printf("int: %d %i %u %x %X %o %c\n", -n, n, unsigned(-n), n * 1000, n * 1000, n, 'A' + n % 26);
    printf("narrow: %hd %hu %d %d\n", short(-n), (unsigned short)-n, (signed char)(n * 5), n > 0);
    printf("wide: %lld %llu %llx %ld\n", -(1ll << 40) * n, ~0ull - n, 0xabcdef0123ull * n, -7l * n);
    printf("flags: [%6d] [%-6d] [%06d] [%+d] [% d] [%#x] [%.4d]\n", n, n, -n, n, n, n, n);
    printf("float: %f %e %g %E %G\n", x, x, x, x / 1024, x / 1048576);
    printf("precision: [%.0f] [%.2f] [%10.3f] [%-10.1e] [%+08.2f] [%.9g]\n", x, x, x, x, x, x / 7);
    printf("special: %f %f %f\n", x * INFINITY, -x * INFINITY, -x * 0.0f);
    printf("padding between arguments: %c %lld %d %f %c %s %d\n", 'q', 1ll << 33, 5, x, 'r', "s",
           6);
    printf("sixteen: %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", n, n + 1, n + 2, n + 3,
           n + 4, n + 5, n + 6, n + 7, n + 8, n + 9, n + 10, n + 11, n + 12, n + 13, n + 14,
           n + 15);
    printf("one line ");
    printf("from %d calls", 3);
    printf("\n");
}

__global__ void strings(const char *globalText, int n)
{
    printf("strings: [%s] [%10s] [%-10s] [%.3s]\n", "literal", "right", "left", "truncated");
    printf("spaces: %s %s\n", globalText, constantText);
    printf("chosen: %s\n", n % 2 ? "odd" : "even");
    printf(n > 10 ? "chosen format: big %d\n" : "chosen format: small %d\n", n);
    int none = printf("returns its number of arguments: ");
    int two = printf("%d %d ", 8, 9);
    printf("-> %d %d\n", none, two);
}

// Barriers put the threads in order, the last one first.
__global__ void takeTurns()
{
    for (int turn = 5; turn >= 0; --turn) {
        if (threadIdx.x == turn * 13)
            printf("thread %u has its turn\n", threadIdx.x);
        __syncthreads();
    }
}

// The lines are equal, so their order does not matter; none may be lost or torn.
__global__ void together(int n)
{
    if (threadIdx.x % 20 < 2)
        printf("concurrent %d %s %.1f\n", n, "line", n * 0.5f);
}

__global__ void announce(int launch)
{
    printf("launch %d\n", launch);
}

static void finish(const char *stage)
{
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    std::printf("host: after %s\n", stage);
    std::fflush(stdout);
}

int main()
{
    char *text;
    CHECK(cudaMalloc(&text, 7));
    CHECK(cudaMemcpy(text, "global", 7, cudaMemcpyHostToDevice));
    conversions<<<1, 1>>>(42, 3.14159274f);
    finish("conversions");
    strings<<<1, 1>>>(text, 7);
    finish("strings");
    takeTurns<<<1, 70>>>();
    finish("turns");
    together<<<2, 50>>>(5);
    finish("concurrent lines");
    for (int launch = 0; launch < 3; ++launch)
        announce<<<1, 1>>>(launch);
    finish("three launches");
    CHECK(cudaFree(text));
}
