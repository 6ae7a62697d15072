// Compares cuDNN's pooling, activations, softmax and normalisations with plain loops on seeded
// random shapes, types and layouts.
// nvcc: -O1 -std=c++17 -arch=sm_89 -lcudnn
#include "tensors.h"

// Some have long lines, and some very many.
static Ints any_sizes()
{
    switch (pick(10)) {
    case 0: return {2, 600 + pick(99), 1, 2};
    case 1: return {2, 3, 70, 60 + pick(9)};
    case 2: return {2 + pick(3), 1 + pick(9), 1 + pick(4), 1 + pick(4), 1 + pick(4)};
    default: return {2 + pick(3), 1 + pick(20), 1 + pick(7), 1 + pick(7)};
    }
}

struct Layer {
    Tensor x, y, dy, dx;
    Blend blend;

    Layer(const Ints &input, const Ints &output) : x(input), y(output), dy(output), dx(input) {}
    explicit Layer(const Ints &sizes = any_sizes()) : Layer(sizes, sizes) {}

    // Checks a forward pass twice: blended, and then plain, which leaves y for the way back.
    template <class Value, class Call> void forward(Value value, Call call)
    {
        for (Blend how : {blend, Blend{{1}, {0}}}) {
            how.apply(y, value);
            CHECK(call(how.alpha, how.beta));
            EXPECT_HOLDS(y);
        }
    }
};

// The sums of a term over the elements that share an index in `sizes`.
struct Sums {
    Tensor totals;

    template <class Term> Sums(const Ints &sizes, const Ints &whole, Term term) : totals(sizes)
    {
        std::fill(totals.values.begin(), totals.values.end(), 0);
        each(whole, [&](const Ints &at) { totals[at] += term(at); });
    }
    double operator[](const Ints &at) { return totals[at]; }
};

static void pooling()
{
    auto mode = cudnnPoolingMode_t(pick(4));
    bool average = mode != CUDNN_POOLING_MAX && mode != CUDNN_POOLING_MAX_DETERMINISTIC;
    Ints input{1 + pick(3), 1 + pick(5)}, output = input, window, paddings, strides;
    int rank = 2 + pick(2);
    for (int i = 0; i < rank; i++) {
        window.push_back(1 + pick(4));
        paddings.push_back(pick(window[i]));
        strides.push_back(1 + pick(3));
        input.push_back(window[i] + pick(6));
        output.push_back((input.back() + 2 * paddings[i] - window[i]) / strides[i] + 1);
    }
    Layer l(input, output);
    cudnnPoolingDescriptor_t how;
    CHECK(cudnnCreatePoolingDescriptor(&how));
    CHECK(cudnnSetPoolingNdDescriptor(how, mode, CUDNN_PROPAGATE_NAN, rank, window.data(),
                                      paddings.data(), strides.data()));
    Ints sizes(2 + rank);
    CHECK(cudnnGetPoolingNdForwardOutputDim(how, l.x.desc, 2 + rank, sizes.data()));
    EXPECT(sizes == output);

    // Gives `use` each input that counts towards an output, and its weight.
    auto each_source = [&](const Ints &out, auto use) {
        Ints inside, in = out;
        each(window, [&](const Ints &step) {
            for (int i = 0; i < rank; i++)
                if ((in[2 + i] = out[2 + i] * strides[i] - paddings[i] + step[i]) < 0 ||
                    in[2 + i] >= input[2 + i])
                    return;
            inside.push_back(l.x.flat(in));
        });
        if (!average)
            return use(
                *std::max_element(inside.begin(), inside.end(),
                                  [&](int a, int b) { return l.x.values[a] < l.x.values[b]; }),
                1);
        bool padded = mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
        for (int source : inside)
            use(source, 1.0 / (padded ? count_of(window) : inside.size()));
    };
    l.forward(
        [&](const Ints &at) {
            double sum = 0;
            each_source(at, [&](int source, double weight) { sum += weight * l.x.values[source]; });
            return sum;
        },
        [&](Factor alpha, Factor beta) {
            return cudnnPoolingForward(handle, how, alpha, BOTH_OF(l.x), beta, BOTH_OF(l.y));
        });
    l.blend.begin(l.dx);
    each(output, [&](const Ints &at) {
        each_source(at, [&](int source, double weight) {
            l.dx.values[source] += l.blend.alpha.value * weight * l.dy[at];
        });
    });
    CHECK(cudnnPoolingBackward(handle, how, l.blend.alpha, BOTH_OF(l.y), BOTH_OF(l.dy),
                               BOTH_OF(l.x), l.blend.beta, BOTH_OF(l.dx)));
    EXPECT_HOLDS(l.dx);
    CHECK(cudnnDestroyPoolingDescriptor(how));
}

static void activations()
{
    const double coefficient = 1.25, swish_beta = 0.75;
    int kind = trial / 4 % 6;
    Layer l;
    cudnnActivationDescriptor_t how;
    CHECK(cudnnCreateActivationDescriptor(&how));
    CHECK(cudnnSetActivationDescriptor(
        how, kind < 5 ? cudnnActivationMode_t(kind) : CUDNN_ACTIVATION_SWISH, CUDNN_PROPAGATE_NAN,
        coefficient));
    CHECK(cudnnSetActivationDescriptorSwishBeta(how, swish_beta));
    l.forward(
        [&](const Ints &at) {
            double x = l.x[at];
            double values[] = {1 / (1 + exp(-x)),
                               fmax(x, 0),
                               tanh(x),
                               fmin(fmax(x, 0), coefficient),
                               x > 0 ? x : coefficient * (exp(x) - 1),
                               x / (1 + exp(-swish_beta * x))};
            return values[kind];
        },
        [&](Factor alpha, Factor beta) {
            return cudnnActivationForward(handle, how, alpha, BOTH_OF(l.x), beta, BOTH_OF(l.y));
        });
    l.blend.apply(l.dx, [&](const Ints &at) {
        double x = l.x[at], y = l.y[at], e = exp(-swish_beta * x);
        double slopes[] = {y * (1 - y),
                           double(x > 0),
                           1 - y * y,
                           double(x > 0 && x < coefficient),
                           x > 0 ? 1 : y + coefficient,
                           (1 + e + swish_beta * x * e) / (1 + e) / (1 + e)};
        return l.dy[at] * slopes[kind];
    });
    CHECK(cudnnActivationBackward(handle, how, l.blend.alpha, BOTH_OF(l.y), BOTH_OF(l.dy),
                                  BOTH_OF(l.x), l.blend.beta, BOTH_OF(l.dx)));
    EXPECT_HOLDS(l.dx);
    CHECK(cudnnDestroyActivationDescriptor(how));
}

static void softmax()
{
    auto algorithm = cudnnSoftmaxAlgorithm_t(pick(3));
    auto mode = cudnnSoftmaxMode_t(pick(2));
    bool logarithm = algorithm == CUDNN_SOFTMAX_LOG;
    Layer l;
    // Its exponential overflows a float.
    l.x.fill([] { return 96.0 + pick(8); });
    Ints lines = l.x.sizes;
    std::fill(lines.begin() + 1,
              mode == CUDNN_SOFTMAX_MODE_CHANNEL ? lines.begin() + 2 : lines.end(), 1);
    Sums total(lines, l.x.sizes, [&](const Ints &at) { return exp(l.x[at]); });
    l.forward(
        [&](const Ints &at) {
            return logarithm ? l.x[at] - log(total[at]) : exp(l.x[at]) / total[at];
        },
        [&](Factor alpha, Factor beta) {
            return cudnnSoftmaxForward(handle, algorithm, mode, alpha, BOTH_OF(l.x), beta,
                                       BOTH_OF(l.y));
        });
    Sums back(lines, l.x.sizes,
              [&](const Ints &at) { return l.dy[at] * (logarithm ? 1 : l.y[at]); });
    l.blend.apply(l.dx, [&](const Ints &at) {
        return logarithm ? l.dy[at] - exp(l.y[at]) * back[at] : l.y[at] * (l.dy[at] - back[at]);
    });
    CHECK(cudnnSoftmaxBackward(handle, algorithm, mode, l.blend.alpha, BOTH_OF(l.y), BOTH_OF(l.dy),
                               l.blend.beta, BOTH_OF(l.dx)));
    EXPECT_HOLDS(l.dx);
}

static void response()
{
    const double weight = 0.5, power = 0.75, k = 1.5;
    const auto mode = CUDNN_LRN_CROSS_CHANNEL_DIM1;
    int width = 1 + pick(8);
    Layer l;
    cudnnLRNDescriptor_t how;
    CHECK(cudnnCreateLRNDescriptor(&how));
    CHECK(cudnnSetLRNDescriptor(how, width, weight, power, k));
    auto each_neighbour = [&](Ints at, auto use) {
        for (int first = at[1] - (width - 1) / 2, i = 0; i < width; i++)
            if ((at[1] = first + i) >= 0 && at[1] < l.x.sizes[1])
                use(at);
    };
    auto energy = [&](const Ints &at) {
        double sum = k;
        each_neighbour(at,
                       [&](const Ints &near) { sum += weight / width * l.x[near] * l.x[near]; });
        return sum;
    };
    l.forward([&](const Ints &at) { return l.x[at] * pow(energy(at), -power); },
              [&](Factor alpha, Factor beta) {
                  return cudnnLRNCrossChannelForward(handle, how, mode, alpha, BOTH_OF(l.x), beta,
                                                     BOTH_OF(l.y));
              });
    l.blend.apply(l.dx, [&](const Ints &at) { return l.dy[at] * pow(energy(at), -power); });
    each(l.x.sizes, [&](const Ints &at) {
        double to_energy = l.blend.alpha.value * l.dy[at] * -power * l.y[at] / energy(at);
        each_neighbour(at, [&](const Ints &near) {
            l.dx[near] += to_energy * 2 * weight / width * l.x[near];
        });
    });
    CHECK(cudnnLRNCrossChannelBackward(handle, how, mode, l.blend.alpha, BOTH_OF(l.y),
                                       BOTH_OF(l.dy), BOTH_OF(l.x), l.blend.beta, BOTH_OF(l.dx)));
    EXPECT_HOLDS(l.dx);
    CHECK(cudnnDestroyLRNDescriptor(how));
}

static void batch_norm()
{
    const double epsilon = 0.25, factor = 0.25;
    auto mode = cudnnBatchNormMode_t(pick(3));
    Layer l;
    Ints whole = l.x.sizes, sizes = whole;
    sizes[0] = 1;
    if (mode != CUDNN_BATCHNORM_PER_ACTIVATION)
        std::fill(sizes.begin() + 2, sizes.end(), 1);
    auto parameter = [&] { return Tensor(sizes, NCHW, compute_type()); };
    Tensor scale = parameter(), bias = parameter(), mean = parameter(), variance = parameter();
    Tensor saved_mean = parameter(), inverse = parameter(), dscale = parameter(),
           dbias = parameter();
    variance.fill([] { return pick(16) / 4.0; });

    l.forward(
        [&](const Ints &at) {
            return scale[at] * (l.x[at] - mean[at]) / sqrt(variance[at] + epsilon) + bias[at];
        },
        [&](Factor alpha, Factor beta) {
            return cudnnBatchNormalizationForwardInference(handle, mode, alpha, beta, BOTH_OF(l.x),
                                                           BOTH_OF(l.y), BOTH_OF(scale), bias.data,
                                                           mean.data, variance.data, epsilon);
        });

    double count = count_of(whole) / count_of(sizes);
    Sums average(sizes, whole, [&](const Ints &at) { return l.x[at] / count; });
    Sums squares(sizes, whole, [&](const Ints &at) { return pow(l.x[at] - average[at], 2); });
    each(sizes, [&](const Ints &at) {
        mean[at] += factor * (average[at] - mean[at]);
        variance[at] += factor * (squares[at] / (count - 1) - variance[at]);
        saved_mean[at] = average[at];
        inverse[at] = 1 / sqrt(squares[at] / count + epsilon);
    });
    auto normal = [&](const Ints &at) { return (l.x[at] - average[at]) * inverse[at]; };
    auto fusion = cudnnBatchNormOps_t(pick(3));
    bool rectify = fusion != CUDNN_BATCHNORM_OPS_BN,
         add = fusion == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION;
    Tensor z(whole), dz(whole);
    cudnnActivationDescriptor_t relu;
    CHECK(cudnnCreateActivationDescriptor(&relu));
    CHECK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
    l.blend.apply(l.y, [&](const Ints &at) {
        double value = scale[at] * normal(at) + bias[at] + add * z[at];
        return rectify ? fmax(value, 0) : value;
    });
    CHECK(cudnnBatchNormalizationForwardTrainingEx(
        handle, mode, fusion, l.blend.alpha, l.blend.beta, BOTH_OF(l.x), BOTH_OF(z), BOTH_OF(l.y),
        BOTH_OF(scale), bias.data, factor, mean.data, variance.data, epsilon, saved_mean.data,
        inverse.data, relu, nullptr, 0, nullptr, 0));
    for (Tensor *result : {&l.y, &mean, &variance, &saved_mean, &inverse})
        EXPECT_HOLDS(*result);

    for (size_t i = 0; rectify && i < l.dy.values.size(); i++)
        l.dy.values[i] *= l.y.values[i] > 0;
    if (add)
        l.blend.apply(dz, [&](const Ints &at) { return l.dy[at]; });
    Blend blend;
    Sums of_bias(sizes, whole, [&](const Ints &at) { return l.dy[at]; });
    Sums of_scale(sizes, whole, [&](const Ints &at) { return l.dy[at] * normal(at); });
    blend.apply(dbias, [&](const Ints &at) { return of_bias[at]; });
    blend.apply(dscale, [&](const Ints &at) { return of_scale[at]; });
    l.blend.apply(l.dx, [&](const Ints &at) {
        return scale[at] * inverse[at] *
               (l.dy[at] - (of_bias[at] + normal(at) * of_scale[at]) / count);
    });
    bool saved = pick(2);
    CHECK(cudnnBatchNormalizationBackwardEx(
        handle, mode, fusion, l.blend.alpha, l.blend.beta, blend.alpha, blend.beta, BOTH_OF(l.x),
        BOTH_OF(l.y), BOTH_OF(l.dy), BOTH_OF(dz), BOTH_OF(l.dx), BOTH_OF(scale), bias.data,
        dscale.data, dbias.data, epsilon, saved ? saved_mean.data.data : nullptr,
        saved ? inverse.data.data : nullptr, relu, nullptr, 0, nullptr, 0));
    for (Tensor *result : {&l.dx, &dz, &dscale, &dbias})
        EXPECT_HOLDS(*result);
    CHECK(cudnnDestroyActivationDescriptor(relu));
}

int main(int argc, char **argv)
{
    choose_tests(argc, argv);
    CHECK(cudnnCreate(&handle));
    run_typed_trials("pooling", 32, pooling);
    run_typed_trials("activations", 24, activations);
    run_typed_trials("softmax", 32, softmax);
    run_typed_trials("local response", 16, response);
    run_typed_trials("batch normalisation", 32, batch_norm);
    CHECK(cudnnDestroy(handle));
    return failures != 0;
}
