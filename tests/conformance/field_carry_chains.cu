// Inline PTX passes the carry flag along chains of add, subtract and multiply-add instructions.
#include <cstdio>

struct Operands {
    uint2 a, b; // x is the low word
};

struct Results {
    uint3 sum, difference;
    uint4 product;
};

__device__ uint3 add(uint2 a, uint2 b)
{
    uint3 r;
    asm("add.cc.u32 %0, %3, %5;\n\t"
        "addc.cc.u32 %1, %4, %6;\n\t"
        "addc.u32 %2, 0, 0;"
        : "=&r"(r.x), "=&r"(r.y), "=r"(r.z)
        : "r"(a.x), "r"(a.y), "r"(b.x), "r"(b.y));
    return r;
}

// Big-number libraries usually write one volatile statement per instruction, so the flag lives
// between statements.
__device__ uint3 subtract(uint2 a, uint2 b)
{
    uint3 r;
    asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(r.x) : "r"(a.x), "r"(b.x));
    asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(r.y) : "r"(a.y), "r"(b.y));
    asm volatile("subc.u32 %0, 0, 0;" : "=r"(r.z));
    return r;
}

__device__ void add_product(unsigned &low, unsigned &middle, unsigned &high, unsigned a, unsigned b)
{
    asm("mad.lo.cc.u32 %0, %3, %4, %0;\n\t"
        "madc.hi.cc.u32 %1, %3, %4, %1;\n\t"
        "addc.u32 %2, %2, 0;"
        : "+&r"(low), "+r"(middle), "+r"(high)
        : "r"(a), "r"(b));
}

__device__ uint4 multiply(uint2 a, uint2 b)
{
    uint4 r = {a.x * b.x, __umulhi(a.x, b.x), a.y * b.y, __umulhi(a.y, b.y)};
    add_product(r.y, r.z, r.w, a.x, b.y);
    add_product(r.y, r.z, r.w, a.y, b.x);
    return r;
}

__global__ void calculate(const Operands *operands, Results *results)
{
    auto [a, b] = operands[threadIdx.x];
    results[threadIdx.x] = {add(a, b), subtract(a, b), multiply(a, b)};
}

int main()
{
    Operands host[4] = {{{~0u, ~0u}, {~0u, ~0u}},
                        {{~0u, ~0u}, {1, 0}},
                        {{0, 7}, {1, 7}},
                        {{0x89abcdef, 0x01234567}, {0xf0e1d2c3, 0xb4a59687}}};
    Operands *operands;
    Results *results, found[4];
    cudaMalloc(&operands, sizeof host);
    cudaMalloc(&results, sizeof found);
    cudaMemcpy(operands, host, sizeof host, cudaMemcpyHostToDevice);
    calculate<<<1, 4>>>(operands, results);
    cudaMemcpy(found, results, sizeof found, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 4; i++) {
        auto [sum, difference, product] = found[i];
        printf("%d sum: %08x%08x carry=%u\n", i, sum.y, sum.x, sum.z);
        printf("%d difference: %08x%08x borrow=%08x\n", i, difference.y, difference.x,
               difference.z);
        printf("%d product: %08x%08x%08x%08x\n", i, product.w, product.z, product.y, product.x);
    }
    printf("status: %s\n", cudaGetErrorName(cudaGetLastError()));
}
