// A file that includes only stdio.h can use the C and C++ library names that nvcc's implicit
// cuda_runtime.h brings in.
#include <stdio.h>

constexpr float kEpsilon = std::numeric_limits<float>::epsilon();

struct Findings {
    int copied, largest_int;
    float root, epsilon;
};

__global__ void explore(const char *text, float square, Findings *out)
{
    char local[8];
    memset(local, 0, sizeof local);
    memcpy(local, text, 3);
    out->copied = local[0] + local[2] + local[7];
    out->largest_int = INT_MAX - threadIdx.x;
    out->root = std::sqrt(square) + fabsf(-square);
    out->epsilon = kEpsilon;
}

static int descending(const void *a, const void *b)
{
    return *static_cast<const int *>(b) - *static_cast<const int *>(a);
}

int main()
{
    char *text = static_cast<char *>(calloc(16, 1));
    strcpy(text, "cupel");
    text[0] = toupper(text[0]);
    printf("string.h, ctype.h: %s has %zu letters\n", text, strlen(text));

    int numbers[] = {atoi("12"), abs(-40), 7};
    qsort(numbers, 3, sizeof(int), descending);
    printf("stdlib.h: %d %d %d\n", numbers[0], numbers[1], numbers[2]);
    std::pair<int, int> pair = std::make_pair(numbers[0], numbers[2]);
    std::swap(pair.first, pair.second);
    printf("utility: %d %d\n", pair.first, pair.second);
    printf("type_traits: %d\n", std::is_unsigned<size_t>::value);
    printf("limits.h: %d %u\n", CHAR_BIT, UINT_MAX);
    printf("math.h, cmath: %.4f %.1f %d\n", M_PI, std::floor(-2.5), std::isinf(INFINITY) ? 1 : 0);
    time_t now = time(NULL);
    printf("time.h: %.0f\n", difftime(now + 90, now));
    printf("host forms of device functions: %.2f %.2f\n", rsqrtf(16.f), sinpif(0.5f));

    char *device_text;
    Findings *out, found;
    cudaMalloc(&device_text, 16);
    cudaMalloc(&out, sizeof found);
    cudaMemcpy(device_text, text, 16, cudaMemcpyHostToDevice);
    explore<<<1, 1>>>(device_text, 6.25f, out);
    cudaMemcpy(&found, out, sizeof found, cudaMemcpyDeviceToHost);
    printf("kernel: copied=%d INT_MAX=%d root=%.3f epsilon=%a\n", found.copied, found.largest_int,
           found.root, found.epsilon);
    printf("status: %s\n", cudaGetErrorName(cudaGetLastError()));
    free(text);
    return EXIT_SUCCESS;
}
