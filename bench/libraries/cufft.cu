// Forward transforms, out of place, in batches of 2^25 points.
#include "timing.cuh"

#include <cufftXt.h>
#include <vector>

__global__ void fill(float *values)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    values[index] = int(index * 2654435761U) * 0x1p-31f;
}

int main(int argc, char **)
{
    struct {
        const char *name;
        cufftType type;
        std::vector<int> sizes;
    } cases[] = {{"C2C 4096", CUFFT_C2C, {4096}},
                 {"C2C 64", CUFFT_C2C, {64}},
                 {"C2C 512", CUFFT_C2C, {512}},
                 {"C2C 1000", CUFFT_C2C, {1000}},
                 {"C2C 1009", CUFFT_C2C, {1009}},
                 {"C2C 2^20", CUFFT_C2C, {1 << 20}},
                 {"C2C 1024 x 1024", CUFFT_C2C, {1024, 1024}},
                 {"R2C 4096", CUFFT_R2C, {4096}},
                 {"R2C 96 x 96 x 96", CUFFT_R2C, {96, 96, 96}},
                 {"Z2Z 1024", CUFFT_Z2Z, {1024}}};
    size_t points = size_t(1) << (argc > 1 ? 20 : 25), floats = 4 * points;
    float *input, *output;
    CHECK(cudaMalloc(&input, floats * sizeof(float)));
    CHECK(cudaMalloc(&output, floats * sizeof(float)));
    fill<<<floats / 256, 256>>>(input);
    for (auto &[name, type, sizes] : cases) {
        int batch = points;
        for (int size : sizes)
            batch /= size;
        cufftHandle plan;
        CHECK(cufftPlanMany(&plan, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type,
                            batch));
        time_case(name, [&] { return cufftXtExec(plan, input, output, CUFFT_FORWARD); });
        CHECK(cufftDestroy(plan));
    }
}
