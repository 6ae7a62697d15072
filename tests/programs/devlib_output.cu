// A full printf buffer loses its oldest output, strings come from any space, and a failed
// assertion names its thread.
#undef NDEBUG
#include <cassert>
#include <cstdio>
#include <cstring>
#include <unistd.h>

__global__ void count_up(int lines)
{
    for (int line = 0; line < lines; line++)
        printf("%d is a line long enough to take more than one slot of the ring\n", line);
}

__global__ void spaces(int length)
{
    __shared__ char shared[4];
    char local[8] = "local";
    local[length] = 0;
    for (int i = 0; i < 4; i++)
        shared[i] = 'w' + i;
    printf("%s %.4s %.*s %zu %hhd %y %", local, shared, length, shared, size_t(length) << 32,
           85 * length);
    printf("\n");
}

__global__ void insist(unsigned thread)
{
    assert(threadIdx.y != thread || blockIdx.x != 1);
}

// What a synchronisation writes to a stream.
static FILE *capture(FILE *stream)
{
    fflush(stream);
    FILE *file = tmpfile();
    int original = dup(fileno(stream));
    dup2(fileno(file), fileno(stream));
    cudaDeviceSynchronize();
    fflush(stream);
    dup2(original, fileno(stream));
    rewind(file);
    return file;
}

int main()
{
    cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096);
    count_up<<<1, 1>>>(1000);
    FILE *output = capture(stdout);
    char line[400];
    int first = -1, last = -1, gaps = 0;
    while (fgets(line, sizeof line, output)) {
        gaps += last >= 0 && atoi(line) != last + 1;
        last = atoi(line);
        first = first < 0 ? last : first;
    }
    printf("oldest lost %d, some kept %d, last %d, gaps %d\n", first > 0, first < 990, last, gaps);

    spaces<<<1, 1>>>(3);
    cudaDeviceSynchronize();

    insist<<<2, dim3(1, 40)>>>(37);
    output = capture(stderr);
    while (fgets(line, sizeof line, output))
        if (strstr(line, "devlib_output.cu:"))
            printf("%s", strstr(line, "void"));
}
