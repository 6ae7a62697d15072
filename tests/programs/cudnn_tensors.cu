// Compares cuDNN's tensor arithmetic, reductions and dropout with plain loops on seeded random
// shapes, types and layouts.
// nvcc: -O1 -std=c++17 -arch=sm_89 -lcudnn
#include "tensors.h"

static Ints any_sizes()
{
    Ints sizes(3 + pick(6));
    for (int &size : sizes)
        size = 1 + pick(sizes.size() > 5 ? 3 : 8);
    return sizes;
}

static Ints with_unit_axes(Ints sizes)
{
    for (int &size : sizes)
        size = pick(2) ? size : 1;
    return sizes;
}

static void copies()
{
    Blend blend;
    Tensor y(any_sizes()), part(with_unit_axes(y.sizes));
    Tensor other(y.sizes, Layout(pick(3)), cudnnDataType_t(pick(3)));
    blend.apply(y, [&](const Ints &at) { return other[at]; });
    CHECK(cudnnTransformTensor(handle, blend.alpha, BOTH_OF(other), blend.beta, BOTH_OF(y)));
    EXPECT_HOLDS(y);
    blend.apply(y, [&](const Ints &at) { return part[at]; });
    CHECK(cudnnAddTensor(handle, blend.alpha, BOTH_OF(part), blend.beta, BOTH_OF(y)));
    EXPECT_HOLDS(y);
    for (double &value : y.values)
        value *= -3;
    CHECK(cudnnScaleTensor(handle, BOTH_OF(y), Factor{-3}));
    EXPECT_HOLDS(y);

    Tensor one({1, 1, 1});
    std::fill(y.values.begin(), y.values.end(), one.values[0]);
    CHECK(cudnnSetTensor(handle, BOTH_OF(y), one.data.get<char>().data()));
    EXPECT_HOLDS(y);
}

static void operations()
{
    auto op = cudnnOpTensorOp_t(trial / 4 % 6);
    bool propagate = pick(2);
    cudnnOpTensorDescriptor_t operation;
    CHECK(cudnnCreateOpTensorDescriptor(&operation));
    CHECK(cudnnSetOpTensorDescriptor(operation, op, compute_type(),
                                     cudnnNanPropagation_t(propagate)));
    Tensor c(any_sizes()), a(c.sizes), b(with_unit_axes(c.sizes));
    a.fill([] { return pick(20) ? pick(32) / 8.0 : NAN; });
    Blend blend{{1}};
    blend.apply(c, [&](const Ints &at) {
        double x = 2 * a[at], y = -0.5 * b[at];
        double results[] = {x + y, x * y, fmin(x, y), fmax(x, y), sqrt(x), 1 - x};
        return propagate && isnan(x) ? x : results[op];
    });
    CHECK(cudnnOpTensor(handle, operation, Factor{2}, BOTH_OF(a), Factor{-0.5}, BOTH_OF(b),
                        blend.beta, BOTH_OF(c)));
    EXPECT_HOLDS(c);
    CHECK(cudnnDestroyOpTensorDescriptor(operation));
}

// Gives the index of a minimum or maximum.
static double reduced(cudnnReduceTensorOp_t op, std::vector<double> line, unsigned *index)
{
    double sum = 0, squares = 0, product = 1;
    for (double &x : line) {
        x = op == CUDNN_REDUCE_TENSOR_AMAX || op == CUDNN_REDUCE_TENSOR_NORM1 ? fabs(x) : x;
        sum += x, squares += x * x;
        product *= op == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS && x == 0 ? 1 : x;
    }
    auto best = op == CUDNN_REDUCE_TENSOR_MIN ? std::min_element(line.begin(), line.end())
                                              : std::max_element(line.begin(), line.end());
    *index = best - line.begin();
    double results[] = {sum, product,       *best,  *best, *best, sum / line.size(),
                        sum, sqrt(squares), product};
    return results[op];
}

static void reduce(const Ints &from, const Ints &to)
{
    auto op = cudnnReduceTensorOp_t(trial % 9);
    Blend blend;
    Tensor a(from), c(to);
    int length = a.values.size() / c.values.size();
    if (op == CUDNN_REDUCE_TENSOR_MUL || op == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS)
        a.fill([&] { return pick(length) > 1 ? 1 - 2 * pick(2) : pick(4) / 2.0; });
    cudnnReduceTensorDescriptor_t reduction;
    CHECK(cudnnCreateReduceTensorDescriptor(&reduction));
    CHECK(cudnnSetReduceTensorDescriptor(reduction, op, compute_type(), CUDNN_NOT_PROPAGATE_NAN,
                                         cudnnReduceTensorIndices_t(pick(4) > 0),
                                         CUDNN_32BIT_INDICES));
    size_t index_size, size;
    CHECK(cudnnGetReductionIndicesSize(handle, reduction, a.desc, c.desc, &index_size));
    CHECK(cudnnGetReductionWorkspaceSize(handle, reduction, a.desc, c.desc, &size));
    Buffer indices(index_size), workspace(size);

    std::vector<std::vector<double>> lines(c.values.size());
    std::vector<unsigned> wanted(lines.size());
    each(from, [&](const Ints &at) { lines[c.flat(at)].push_back(a[at]); });
    blend.apply(
        c, [&](const Ints &at) { return reduced(op, lines[c.flat(at)], &wanted[c.flat(at)]); });
    CHECK(cudnnReduceTensor(handle, reduction, indices, index_size, workspace, size, blend.alpha,
                            BOTH_OF(a), blend.beta, BOTH_OF(c)));
    EXPECT_HOLDS(c);
    EXPECT(!index_size || indices.get<unsigned>() == wanted);
    CHECK(cudnnDestroyReduceTensorDescriptor(reduction));
}

static void reductions()
{
    Ints sizes = any_sizes();
    reduce(sizes, with_unit_axes(sizes));
}

static void dropout()
{
    float probability = (1 + pick(3)) / 4.0;
    Tensor x({2, 3, 31, 29 + pick(8)}), y(x.sizes), dy(x.sizes), dx(x.sizes);
    size_t states_size, reserve_size;
    CHECK(cudnnDropoutGetStatesSize(handle, &states_size));
    CHECK(cudnnDropoutGetReserveSpaceSize(x.desc, &reserve_size));
    Buffer states(states_size), reserve(reserve_size);
    cudnnDropoutDescriptor_t how;
    CHECK(cudnnCreateDropoutDescriptor(&how));
    Graph graph([&] {
        CHECK(cudnnRestoreDropoutDescriptor(how, handle, probability, states, states_size, 0));
        CHECK(cudnnDropoutForward(handle, how, BOTH_OF(x), BOTH_OF(y), reserve, reserve_size));
        CHECK(cudnnDropoutBackward(handle, how, BOTH_OF(dy), BOTH_OF(dx), reserve, reserve_size));
    });
    auto next_mask = [&] {
        graph.run();
        auto mask = reserve.get<unsigned char>();
        double count = x.values.size(), dropped = 0;
        for (size_t i = 0; i < count; i++) {
            int kept = mask[i / 8] >> i % 8 & 1;
            y.values[i] = kept * x.values[i] / (1 - probability);
            dx.values[i] = kept * dy.values[i] / (1 - probability);
            dropped += !kept;
        }
        EXPECT(fabs(dropped / count - probability) < 0.03);
        EXPECT_HOLDS(y);
        EXPECT_HOLDS(dx);
        return mask;
    };
    auto first_mask = [&](unsigned long long seed) {
        CHECK(cudnnSetDropoutDescriptor(how, handle, probability, states, states_size, seed));
        return next_mask();
    };
    auto first = first_mask(trial);
    EXPECT(next_mask() != first);
    EXPECT(first_mask(trial + (1ull << 32)) != first);
    EXPECT(first_mask(trial) == first);
    CHECK(cudnnDestroyDropoutDescriptor(how));
}

int main(int argc, char **argv)
{
    choose_tests(argc, argv);
    CHECK(cudnnCreate(&handle));
    run_typed_trials("copies", 24, copies);
    run_typed_trials("operations", 48, operations);
    run_typed_trials("reductions", 72, reductions);
    run_typed_trials("long reductions", 18,
                     [] { reduce({5, 2, 60 + pick(9), 43}, {1, 1 + pick(2), 1, 1}); });
    run_typed_trials("dropout in a graph", 4, dropout);
    CHECK(cudnnDestroy(handle));
    return failures != 0;
}
