// Chains that must be fused and chains that must not. cases.expected has what cupel says of each.
#include "rig.cuh"

#include <cassert>
#include <thread>

#define KERNEL extern "C" __global__ void
#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)
#define EACH(name, result)                           \
    KERNEL name(float *to, const float *from, int n) \
    {                                                \
        int i = INDEX;                               \
        if (i < n)                                   \
            to[i] = result;                          \
    }

__constant__ float weights[4] = {0.3f, 1.7f, -2.1f, 0.9f};
__device__ float kept[256];

EACH(scale, from[i] * 1.1f)
EACH(shift, from[i] + 0.7f)
EACH(curve, expf(from[i]) + sinf(from[i]) * weights[i % 4] + float(double(from[i]) / 3))
EACH(mirror, from[n - 1 - i])
EACH(gather, from[__float_as_int(from[i]) & 127])
EACH(keep, kept[i] = from[i])
EACH(recall, kept[i + 1])
EACH(checked, (assert(from[i] < 100), from[i]))
EACH(shuffled, __shfl_sync(__activemask(), from[i], 0))
EACH(waiting, (__syncthreads(), from[i]))
EACH(ticking, from[i] + 0 * clock())
EACH(counting, atomicAdd(&to[i], from[i]))

KERNEL read_only(float *to, const float *from, int n)
{
    float value;
    asm("ld.global.nc.f32 %0, [%1];" : "=f"(value) : "l"(from + INDEX));
    to[INDEX] = value;
}

KERNEL flip(unsigned *bits)
{
    bits[INDEX] ^= 1u << 31;
}

KERNEL quads(float4 *to, const float4 *from)
{
    to[INDEX] = from[INDEX];
}

KERNEL strided(float *to, const float *from, int n)
{
    for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
        to[i] += from[i];
}

struct Picture {
    float *pixels;
    int width, height;
};

KERNEL brighten(Picture picture)
{
    int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= picture.width || y >= picture.height)
        return;
    picture.pixels[y * picture.width + x] *= 1.3f;
}

KERNEL indirect(float **rows)
{
    rows[0][INDEX] += 1;
}

#define RUN(kernel, ...) kernel<<<4, 64, 0, stream>>>(__VA_ARGS__)
#define CASE(name, ...) (fprintf(stderr, "%s\n", name), compare([&] { __VA_ARGS__; }))

enum { N = 200 };

static void chains(float *a, float *b, float *c)
{
    CASE("no fma across kernels", RUN(scale, b, a, N), RUN(shift, c, b, N));
    CASE("in place", RUN(scale, a, a, N), RUN(curve, a, a, N), RUN(curve, a, a, N));
    CASE("one type after another", RUN(scale, a, a, 256), RUN(flip, (unsigned *)a),
         RUN(read_only, c, a, 0));
    CASE("loops over the grid", RUN(strided, a, a + 1000, 1000), RUN(strided, a + 1000, a, 1000));
    CASE("a gather from elsewhere", RUN(gather, b, a, N), RUN(scale, c, b, N));
    CASE("a picture",
         for (int i = 0; i < 2; i++) brighten<<<dim3(3, 2), dim3(8, 4), 0, stream>>>({a, 21, 7}));
    CASE("arrays that touch", RUN(scale, a + N, a, N), RUN(shift, a + 2 * N, a + N, N));
    CASE("more than a chain holds", for (int i = 0; i < 9; i++) RUN(shift, a, a, N));

    CASE("two chains in one recording", RUN(scale, b, a, N), RUN(shift, c, b, N),
         RUN(mirror, a, c, N), RUN(scale, a, a, N));

    CASE("a neighbour's result", RUN(scale, b, a, N), RUN(shift, a + 1000, b + 1, N));
    CASE("a neighbour's input", RUN(scale, c, a + 1, N - 1), RUN(shift, a, c, N));
    CASE("a neighbour's output", RUN(scale, b, a, N), RUN(shift, b + 1, a, N));
    CASE("one word of overlap", RUN(scale, b, a, N), RUN(shift, a + 1000, b + N - 1, N));
    CASE("two kernels back", RUN(scale, b, a, N), RUN(shift, c, b, N), RUN(mirror, a, b, N));
    CASE("a gather of results", RUN(scale, b, a, N), RUN(gather, c, b, N));
    CASE("wider elements", RUN(scale, a, a, N), RUN(quads, (float4 *)(a + 2048), (float4 *)a));
    CASE("a variable", RUN(keep, b, a, N), RUN(recall, c, a, N - 1));
    CASE("other shapes", RUN(scale, b, a, N), shift<<<8, 32, 0, stream>>>(c, b, N));

    float **rows;
    CHECK(cudaMalloc(&rows, sizeof *rows));
    CHECK(cudaMemcpy(rows, &a, sizeof a, cudaMemcpyHostToDevice));
    CASE("obstacles", RUN(checked, b, a, N), RUN(shuffled, c, a, N), RUN(waiting, c, a, 256),
         RUN(ticking, c, a, N), RUN(counting, c, a, N), RUN(indirect, rows), RUN(scale, b, a, N));

    float *registered = (float *)aligned_alloc(1 << 14, 1 << 14), *twin;
    CHECK(cudaHostRegister(registered, 1 << 14, cudaHostRegisterMapped));
    CHECK(cudaHostGetDevicePointer(&twin, registered, 0));
    CASE("registered memory", RUN(scale, registered, a, N), RUN(mirror, b, twin, N));
}

static void updates(float *a, float *b, float *c)
{
    fprintf(stderr, "updates\n");
    float *source = b;
    auto work = [&] { RUN(scale, b, a, N), RUN(shift, c, source, N - 1); };
    cudaGraph_t graph = captured(work);
    cudaGraphExec_t executable;
    cudaGraphNode_t nodes[2];
    size_t count = 2;
    CHECK(cudaGraphGetNodes(graph, nodes, &count));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));

    int n = N - 1;
    void *arguments[] = {&c, &source, &n};
    cudaKernelNodeParams parameters = {(void *)shift, 4, 64, 0, arguments, nullptr};
    source = b + 1;
    CHECK(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &parameters));
    expect_same(executable, work);

    source = b;
    cudaGraphExecUpdateResultInfo result;
    CHECK(cudaGraphExecUpdate(executable, graph, &result));
    expect_same(executable, work);

    CHECK(cudaGraphNodeSetEnabled(executable, nodes[1], 0));
    expect_same(executable, [&] { RUN(scale, b, a, N); });
}

static void child(float *a, float *b)
{
    fprintf(stderr, "a child graph\n");
    auto work = [&] { RUN(scale, b, a, N), RUN(shift, a, b, N); };
    cudaGraph_t parent;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    CHECK(cudaGraphCreate(&parent, 0));
    CHECK(cudaGraphAddChildGraphNode(&node, parent, nullptr, 0, captured(work)));
    CHECK(cudaGraphInstantiate(&executable, parent, 0));
    expect_same(executable, work);
}

// Under CUPEL_GRAPH, with an edge from `scale` to `shift` and one from `shift` to `curve`.
static void streams(float *a, float *b, float *c)
{
    auto apart = [] { CHECK(cudaStreamSynchronize(stream)); };
    auto same = [&](const char *name, auto between, float *source) {
        fprintf(stderr, "%s\n", name);
        auto work = [&](auto pause) {
            RUN(scale, b, a, N), pause(), RUN(shift, c, source, N - 1), pause();
        };
        if (result_of([&] { work(apart); }) != result_of([&] { work(between); }))
            exit(1);
    };
    same("named", [] { CHECK(cudaGetLastError()); }, b);
    same("named, but wrong", [] {}, b + 1);

    fprintf(stderr, "three\n");
    result_of([&] { RUN(scale, b, a, N), RUN(shift, c, b, N), RUN(curve, c, c, N); });
    fprintf(stderr, "not named, or in another stream\n");
    result_of([&] { RUN(scale, b, a, N), RUN(curve, c, b, N); });
    result_of([&] { RUN(scale, b, a, N), shift<<<4, 64>>>(c, b, N); });

    fprintf(stderr, "the end of a thread\n");
    auto elsewhere = [&] { scale<<<4, 64, 0, cudaStreamPerThread>>>(b, a, N); };
    if (result_of([&] { std::thread(elsewhere).join(); }) != result_of(elsewhere))
        exit(1);

    fprintf(stderr, "a host that watches\n");
    volatile float *flag;
    CHECK(cudaMallocHost((void **)&flag, sizeof *flag));
    *flag = 0;
    RUN(shift, (float *)flag, a, 1);
    while (!*flag)
        std::this_thread::yield();
}

static void fault(float *a)
{
    cudaGraphExec_t executable =
        instantiated([&] { RUN(scale, a, a, N), RUN(shift, (float *)256, a, N); });
    CHECK(cudaGraphLaunch(executable, stream));
    puts(cudaGetErrorName(cudaStreamSynchronize(stream)));
}

int main(int, char **arguments)
{
    start();
    float *a = memory, *b = a + N, *c = a + 512;
    if (!strcmp(arguments[1], "graphs"))
        chains(a, a + 256, c), updates(a, b, c), child(a, b);
    else if (!strcmp(arguments[1], "streams"))
        streams(a, b, c);
    else if (!strcmp(arguments[1], "pair"))
        compare([&] { RUN(scale, b, a, N), RUN(shift, c, b, N); });
    else
        fault(a);
}
