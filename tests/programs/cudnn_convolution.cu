// Compares cuDNN's convolutions with plain loops on seeded random shapes, types and layouts.
// nvcc: -O1 -std=c++17 -arch=sm_89 -lcudnn
#include "tensors.h"

static const auto FORWARD = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
static const auto TO_DATA = CUDNN_CONVOLUTION_BWD_DATA_ALGO_1;
static const auto TO_FILTER = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1;

struct Shape {
    int groups;
    bool flipped = pick(2);
    Ints x, w, y, paddings, strides, dilations;

    // `slack` bounds what a padded axis has beyond the reach of the filter.
    Shape(int rank, int batch, int groups, int channels, int filters, int most_taps, int slack)
        : groups(groups), x{batch, groups * channels}, w{groups * filters, channels},
          y{batch, groups * filters}
    {
        for (int axis = 0; axis < rank; axis++) {
            int taps = 1 + pick(most_taps), padding = pick(3), stride = 1 + pick(2) * pick(4);
            int dilation = 1 + pick(2) * pick(3), reach = (taps - 1) * dilation + 1;
            int size = std::max(reach - 2 * padding, 1) + slack / 2 + pick(slack / 2 + 1);
            x.push_back(size);
            w.push_back(taps);
            y.push_back((size + 2 * padding - reach) / stride + 1);
            paddings.push_back(padding);
            strides.push_back(stride);
            dilations.push_back(dilation);
        }
    }
};

struct Case : Shape {
    Tensor x{Shape::x}, y{Shape::y};
    Filter w{Shape::w};
    Blend blend;
    cudnnConvolutionDescriptor_t how;

    explicit Case(const Shape &shape) : Shape(shape)
    {
        CHECK(cudnnCreateConvolutionDescriptor(&how));
        CHECK(cudnnSetConvolutionNdDescriptor(
            how, strides.size(), paddings.data(), strides.data(), dilations.data(),
            flipped ? CUDNN_CONVOLUTION : CUDNN_CROSS_CORRELATION, compute_type()));
        CHECK(cudnnSetConvolutionGroupCount(how, groups));
        Ints sizes(y.sizes.size());
        CHECK(
            cudnnGetConvolutionNdForwardOutputDim(how, x.desc, w.desc, sizes.size(), sizes.data()));
        EXPECT(sizes == y.sizes);
    }
    ~Case() { CHECK(cudnnDestroyConvolutionDescriptor(how)); }

    // Gives `use` the elements of x, w and y in each term of y = x * w.
    template <class Use> void each_term(Use use)
    {
        Ints in(x.sizes.size()), one_filter = w.sizes;
        one_filter[0] = 1;
        int taps = count_of(one_filter), filters = w.sizes[0] / groups;
        each(y.sizes, [&](const Ints &out) {
            double *weight = &w.values[out[1] * taps], &result = y[out];
            each(one_filter, [&](const Ints &tap) {
                in[0] = out[0];
                in[1] = out[1] / filters * w.sizes[1] + tap[1];
                bool inside = true;
                for (size_t i = 2; i < in.size(); i++) {
                    int step = flipped ? w.sizes[i] - 1 - tap[i] : tap[i];
                    in[i] = out[i] * strides[i - 2] - paddings[i - 2] + step * dilations[i - 2];
                    inside &= in[i] >= 0 && in[i] < x.sizes[i];
                }
                if (inside)
                    use(x[in], *weight, result);
                weight++;
            });
        });
    }

    Ints channel_sizes() const
    {
        Ints sizes(y.sizes.size(), 1);
        sizes[1] = y.sizes[1];
        return sizes;
    }
};

static void forward(const Shape &shape)
{
    Case c(shape);
    c.blend.begin(c.y);
    c.each_term([&](double x, double w, double &y) { y += c.blend.alpha.value * x * w; });
    CHECK(cudnnConvolutionForward(handle, c.blend.alpha, BOTH_OF(c.x), BOTH_OF(c.w), c.how, FORWARD,
                                  nullptr, 0, c.blend.beta, BOTH_OF(c.y)));
    EXPECT_HOLDS(c.y);
}

static void to_data(const Shape &shape)
{
    Case c(shape);
    c.blend.begin(c.x);
    c.each_term([&](double &dx, double w, double dy) { dx += c.blend.alpha.value * w * dy; });
    CHECK(cudnnConvolutionBackwardData(handle, c.blend.alpha, BOTH_OF(c.w), BOTH_OF(c.y), c.how,
                                       TO_DATA, nullptr, 0, c.blend.beta, BOTH_OF(c.x)));
    EXPECT_HOLDS(c.x);
}

static size_t largest_workspace;

// Half of the calls get no workspace, and half are replayed from a graph.
static void to_filter_and_bias(const Shape &shape)
{
    Case c(shape);
    Tensor db(c.channel_sizes());
    size_t size;
    CHECK(cudnnGetConvolutionBackwardFilterWorkspaceSize(handle, c.x.desc, c.y.desc, c.how,
                                                         c.w.desc, TO_FILTER, &size));
    EXPECT(size <= 2 * (c.x.data.size + c.w.data.size + c.y.data.size));
    largest_workspace = std::max(largest_workspace, size);
    Buffer workspace(pick(2) ? size : 0);
    c.blend.begin(c.w);
    c.blend.begin(db);
    c.each_term([&](double x, double &dw, double dy) { dw += c.blend.alpha.value * x * dy; });
    each(c.y.sizes, [&](const Ints &at) { db[at] += c.blend.alpha.value * c.y[at]; });
    auto work = [&] {
        CHECK(cudnnConvolutionBackwardFilter(handle, c.blend.alpha, BOTH_OF(c.x), BOTH_OF(c.y),
                                             c.how, TO_FILTER, workspace, workspace.size,
                                             c.blend.beta, BOTH_OF(c.w)));
        CHECK(cudnnConvolutionBackwardBias(handle, c.blend.alpha, BOTH_OF(c.y), c.blend.beta,
                                           BOTH_OF(db)));
    };
    pick(2) ? work() : Graph(work).run();
    EXPECT_HOLDS(c.w);
    EXPECT_HOLDS(db);
}

static void all_passes(const Shape &shape)
{
    forward(shape);
    to_data(shape);
    to_filter_and_bias(shape);
}

static Shape small_shape()
{
    int rank = 1 + pick(3);
    return Shape(rank, 1 + pick(3), 1 + pick(3), 1 + pick(8), 1 + pick(8), rank == 3 ? 3 : 5,
                 rank == 3 ? 2 : 6);
}

static void long_sums()
{
    bool depthwise = trial / 4 % 2;
    largest_workspace = 0;
    all_passes(Shape(2, 6, depthwise ? 3 : 1, depthwise ? 1 : 2, depthwise ? 1 : 6, 3, 60));
    EXPECT(largest_workspace > 0);
}

static void fused()
{
    Case c(small_shape());
    auto layout = Layout(pick(2));
    Tensor y(c.y.sizes, layout), separate(c.y.sizes, layout), bias(c.channel_sizes());
    Tensor &z = pick(2) ? y : separate;
    bool rectify = pick(2);
    cudnnActivationDescriptor_t activation;
    CHECK(cudnnCreateActivationDescriptor(&activation));
    CHECK(cudnnSetActivationDescriptor(activation,
                                       rectify ? CUDNN_ACTIVATION_RELU : CUDNN_ACTIVATION_IDENTITY,
                                       CUDNN_NOT_PROPAGATE_NAN, 0));
    each(y.sizes, [&](const Ints &at) { c.y[at] = c.blend.beta.value * z[at] + bias[at]; });
    c.each_term([&](double x, double w, double &y) { y += c.blend.alpha.value * x * w; });
    each(y.sizes, [&](const Ints &at) { y[at] = rectify ? fmax(c.y[at], 0) : c.y[at]; });
    CHECK(cudnnConvolutionBiasActivationForward(handle, c.blend.alpha, BOTH_OF(c.x), BOTH_OF(c.w),
                                                c.how, FORWARD, nullptr, 0, c.blend.beta,
                                                BOTH_OF(z), BOTH_OF(bias), activation, BOTH_OF(y)));
    EXPECT_HOLDS(y);
    CHECK(cudnnDestroyActivationDescriptor(activation));
}

static void searches()
{
    Case c(small_shape());
    int most, count;
    cudnnConvolutionFwdAlgoPerf_t forward[20];
    CHECK(cudnnGetConvolutionForwardAlgorithmMaxCount(handle, &most));
    CHECK(cudnnFindConvolutionForwardAlgorithm(handle, c.x.desc, c.w.desc, c.how, c.y.desc, 20,
                                               &count, forward));
    EXPECT(count == most && forward[0].status == CUDNN_STATUS_SUCCESS && forward[0].time >= 0);
    cudnnConvolutionBwdFilterAlgoPerf_t to_filter[2];
    CHECK(cudnnGetConvolutionBackwardFilterAlgorithm_v7(handle, c.x.desc, c.y.desc, c.how, c.w.desc,
                                                        2, &count, to_filter));
    EXPECT(count == 2 && to_filter[0].algo != to_filter[1].algo);

    // A search on the caller's tensors leaves the result of the pass.
    std::fill(c.x.values.begin(), c.x.values.end(), 0);
    c.each_term([&](double &dx, double w, double dy) { dx += w * dy; });
    cudnnConvolutionBwdDataAlgoPerf_t to_data;
    CHECK(cudnnFindConvolutionBackwardDataAlgorithmEx(
        handle, BOTH_OF(c.w), BOTH_OF(c.y), c.how, BOTH_OF(c.x), 1, &count, &to_data, nullptr, 0));
    EXPECT(count == 1 && to_data.determinism == CUDNN_DETERMINISTIC);
    EXPECT_HOLDS(c.x);
}

int main(int argc, char **argv)
{
    choose_tests(argc, argv);
    CHECK(cudnnCreate(&handle));
    run_typed_trials("small shapes", 32, [] { all_passes(small_shape()); });
    run_typed_trials("many channels", 8, [] {
        all_passes(Shape(2, 1 + pick(2), 1 + pick(2), 40 + pick(50), 40 + pick(50), 3, 4));
    });
    run_typed_trials("long sums", 8, long_sums);
    run_typed_trials("bias and activation", 12, fused);
    run_typed_trials("searches", 4, searches);
    CHECK(cudnnDestroy(handle));
    return failures != 0;
}
