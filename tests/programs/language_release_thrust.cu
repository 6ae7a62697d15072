// Thrust as a release build compiles it, in a source that needs mending, with assertions turned on
// again afterwards.
// nvcc: -O2 -DNDEBUG -rdc=true
#include <cuda/std/array>
#include <thrust/random.h>

#undef NDEBUG
#include <cassert>
#include <cstdio>

__global__ void draw(unsigned expected)
{
    thrust::minstd_rand generator;
    cuda::std::array<unsigned, 1> drawn = {generator()};
    assert(drawn[0] == expected);
}

int main()
{
    draw<<<{1, 1}, 1>>>(48271);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    draw<<<1, 1>>>(0);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
