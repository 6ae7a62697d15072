// What the tests of cuDNN share: tensors with a reference copy in double, and a copy on the device
// in a type and a layout chosen at run time.
#include "matrices.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cudnn.h>

#include <algorithm>

#define EXPECT_HOLDS(tensor) (tensor).compare(#tensor, __LINE__)

typedef std::vector<int> Ints;

static cudnnHandle_t handle;
static cudnnDataType_t data_type;

inline cudnnDataType_t compute_type()
{
    return data_type == CUDNN_DATA_DOUBLE ? data_type : CUDNN_DATA_FLOAT;
}

inline int count_of(const Ints &sizes)
{
    int count = 1;
    for (int size : sizes)
        count *= size;
    return count;
}

// Visits the indices of a shape in row-major order.
template <class Use> void each(const Ints &sizes, Use use)
{
    Ints at(sizes.size());
    for (int left = count_of(sizes); left > 0; left--) {
        use(at);
        for (int axis = sizes.size() - 1; axis >= 0 && ++at[axis] == sizes[axis]; axis--)
            at[axis] = 0;
    }
}

// A scaling factor, which converts to a pointer to it in the right precision.
struct Factor {
    double value;
    float narrow = value;

    operator const void *() const
    {
        return data_type == CUDNN_DATA_DOUBLE ? (const void *)&value : &narrow;
    }
};

enum Layout { NCHW, NHWC, SCATTERED };

inline Ints strides_of(const Ints &sizes, Layout layout)
{
    int rank = sizes.size(), next = 1;
    Ints order, strides(rank);
    for (int axis = rank - 1; axis >= 0; axis--)
        order.insert(layout == NHWC && axis == 1 ? order.begin() : order.end(), axis);
    for (int i = 1; layout == SCATTERED && i < rank; i++)
        std::swap(order[i], order[pick(i + 1)]);
    for (int axis : order) {
        strides[axis] = next += layout == SCATTERED && pick(2);
        next *= sizes[axis];
    }
    return strides;
}

// Starts with random values that are exact in every type. Gaps must stay as they are.
struct Tensor {
    Ints sizes, strides;
    cudnnDataType_t stored;
    std::vector<double> values;
    cudnnTensorDescriptor_t desc = describe();
    Buffer data{bytes()};

    explicit Tensor(const Ints &sizes, Layout layout = Layout(pick(3)),
                    cudnnDataType_t stored = data_type)
        : sizes(sizes), strides(strides_of(sizes, layout)), stored(stored), values(count_of(sizes))
    {
        fill([] { return (pick(65) - 32) / 16.0; });
    }
    ~Tensor() { CHECK(cudnnDestroyTensorDescriptor(desc)); }

    // An axis of one element is broadcast.
    int flat(const Ints &at) const
    {
        int index = 0;
        for (size_t axis = 0; axis < sizes.size(); axis++)
            index = index * sizes[axis] + (sizes[axis] > 1 ? at[axis] : 0);
        return index;
    }
    double &operator[](const Ints &at) { return values[flat(at)]; }

    template <class Next> void fill(Next next)
    {
        std::vector<char> host(data.size, -1);
        each(sizes, [&](const Ints &at) {
            with_element(host.data(), at, [&](auto &element) { element = (*this)[at] = next(); });
        });
        CHECK(cudaMemcpy(data, host.data(), data.size, cudaMemcpyHostToDevice));
    }

    // Compares the two copies, and then takes the device's values as the reference.
    void compare(const char *name, int line)
    {
        double tolerance = stored == CUDNN_DATA_DOUBLE  ? 1e-11
                           : stored == CUDNN_DATA_FLOAT ? 5e-5
                           : stored == CUDNN_DATA_HALF  ? 0x1p-10
                                                        : 0x1p-7;
        auto host = data.get<char>();
        each(sizes, [&](const Ints &at) {
            with_element(host.data(), at, [&](auto &element) {
                double found = double(element), &wanted = (*this)[at];
                if (!(fabs(found - wanted) <= tolerance * fmax(1, fabs(wanted))) &&
                    !(isnan(found) && isnan(wanted))) {
                    char what[200];
                    snprintf(what, sizeof what, "%s[%d] of type %d is %.9g, not %.9g", name,
                             flat(at), stored, found, wanted);
                    expect(false, what, line);
                }
                wanted = found;
                memset((void *)&element, -1, sizeof element);
            });
        });
        expect(size_t(std::count(host.begin(), host.end(), char(-1))) == host.size(),
               "gaps are kept", line);
    }

  private:
    cudnnTensorDescriptor_t describe() const
    {
        cudnnTensorDescriptor_t made;
        CHECK(cudnnCreateTensorDescriptor(&made));
        CHECK(cudnnSetTensorNdDescriptor(made, stored, sizes.size(), sizes.data(), strides.data()));
        return made;
    }
    size_t bytes() const
    {
        size_t size;
        CHECK(cudnnGetTensorSizeInBytes(desc, &size));
        return size;
    }
    template <class Use> void with_element(char *host, const Ints &at, Use use) const
    {
        size_t offset = 0;
        for (size_t axis = 0; axis < sizes.size(); axis++)
            offset += at[axis] * strides[axis];
        switch (stored) {
        case CUDNN_DATA_DOUBLE: return use(((double *)host)[offset]);
        case CUDNN_DATA_FLOAT: return use(((float *)host)[offset]);
        case CUDNN_DATA_HALF: return use(((__half *)host)[offset]);
        default: return use(((__nv_bfloat16 *)host)[offset]);
        }
    }
};

// A tensor as two arguments.
#define BOTH_OF(tensor) (tensor).desc, (tensor).data

struct Filter : Tensor {
    cudnnFilterDescriptor_t desc;

    explicit Filter(const Ints &sizes, Layout layout = Layout(pick(2))) : Tensor(sizes, layout)
    {
        CHECK(cudnnCreateFilterDescriptor(&desc));
        CHECK(cudnnSetFilterNdDescriptor(desc, stored, cudnnTensorFormat_t(layout), sizes.size(),
                                         sizes.data()));
    }
    ~Filter() { CHECK(cudnnDestroyFilterDescriptor(desc)); }
};

struct Blend {
    Factor alpha{pick(2) ? 1 : -0.5}, beta{pick(2) ? 0 : 0.25};

    // Scales the reference by beta. With a beta of zero the device's copy must not be read.
    void begin(Tensor &result) const
    {
        if (beta.value == 0)
            result.fill([] { return double(NAN); });
        for (double &value : result.values)
            value = beta.value == 0 ? 0 : beta.value * value;
    }
    // Gives the reference the blend of a value for each index.
    template <class Value> void apply(Tensor &result, Value value) const
    {
        begin(result);
        each(result.sizes, [&](const Ints &at) { result[at] += alpha.value * value(at); });
    }
};

// Records the calls of `work` in a graph, on a stream of its own.
struct Graph {
    cudaStream_t stream;
    cudaGraphExec_t executable;

    template <class Work> explicit Graph(Work work)
    {
        cudaGraph_t graph;
        CHECK(cudaStreamCreate(&stream));
        CHECK(cudnnSetStream(handle, stream));
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        work();
        CHECK(cudaStreamEndCapture(stream, &graph));
        CHECK(cudnnSetStream(handle, nullptr));
        CHECK(cudaGraphInstantiate(&executable, graph, 0));
        CHECK(cudaGraphDestroy(graph));
    }
    ~Graph()
    {
        CHECK(cudaGraphExecDestroy(executable));
        CHECK(cudaStreamDestroy(stream));
    }
    void run()
    {
        CHECK(cudaGraphLaunch(executable, stream));
        CHECK(cudaStreamSynchronize(stream));
    }
};

// Runs `trials` of a test, which take the four types in turn, and prints the verdict.
inline void run_typed_trials(const char *name, int trials, void (*test)())
{
    if (!strstr(name, chosen_tests))
        return;
    const cudnnDataType_t types[] = {CUDNN_DATA_FLOAT, CUDNN_DATA_HALF, CUDNN_DATA_DOUBLE,
                                     CUDNN_DATA_BFLOAT16};
    int before = failures;
    for (trial = 0; trial < trials * repeats; trial++) {
        data_type = types[trial % 4];
        test();
    }
    printf("%s: %s\n", name, failures == before ? "ok" : "FAILED");
    fflush(stdout);
}
