// Reductions. A team takes a line, or a part of one when lines are few and long, and then a second
// launch joins the parts.
#include "libs/cudnn/kernels/elements.cuh"

namespace
{

constexpr unsigned NoIndex = ~0u, PartLength = 4096, EnoughBlocks = 256;

template <class R> struct Partial {
    R value;
    unsigned index;
};

DEVICE bool selects(cudnnReduceTensorOp_t op)
{
    return op >= CUDNN_REDUCE_TENSOR_MIN && op <= CUDNN_REDUCE_TENSOR_AMAX;
}

DEVICE bool multiplies(cudnnReduceTensorOp_t op)
{
    return op == CUDNN_REDUCE_TENSOR_MUL || op == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS;
}

template <class R> DEVICE R term(cudnnReduceTensorOp_t op, R x)
{
    switch (op) {
    case CUDNN_REDUCE_TENSOR_AMAX:
    case CUDNN_REDUCE_TENSOR_NORM1: return fabs(x);
    case CUDNN_REDUCE_TENSOR_NORM2: return x * x;
    case CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS: return x == 0 ? 1 : x;
    default: return x;
    }
}

// Of equal candidates the first wins, whatever the order in which they meet.
template <class R> DEVICE bool wins(const Reduction &how, Partial<R> a, Partial<R> b)
{
    if (a.index == NoIndex || b.index == NoIndex)
        return b.index == NoIndex;
    bool a_nan = a.value != a.value, b_nan = b.value != b.value;
    if (a_nan != b_nan)
        return a_nan == how.propagate_nans;
    if (a_nan || a.value == b.value)
        return a.index < b.index;
    return (a.value < b.value) == (how.op == CUDNN_REDUCE_TENSOR_MIN);
}

template <class R> DEVICE Partial<R> join(const Reduction &how, Partial<R> a, Partial<R> b)
{
    if (selects(how.op))
        return wins(how, a, b) ? a : b;
    return {multiplies(how.op) ? a.value * b.value : a.value + b.value, 0};
}

// The teams cover `pieces`, of which each line has `parts`. The input is `from` if that is given,
// and the output `to`.
template <class R>
__global__ void reduce(Layer layer, Reduction how, Lines pieces, unsigned parts, int width,
                       const Partial<R> *from, Partial<R> *to)
{
    Team team(pieces, width);
    unsigned line = team.line / parts, first = team.line % parts * pieces.length;
    Line<R> x(layer.x, line);
    Partial<R> total = {R(multiplies(how.op)), NoIndex};
    team.each([&](unsigned i) {
        if (from)
            total = join(how, total, from[line * pieces.length + i]);
        else if (first + i < layer.lines.length)
            total = join(how, total, {term(how.op, x[first + i]), first + i});
    });
    total = team.reduce(total, [&](Partial<R> a, Partial<R> b) { return join(how, a, b); });
    if (!team.leads())
        return;
    if (to) {
        to[team.line] = total;
        return;
    }
    if (how.op == CUDNN_REDUCE_TENSOR_AVG)
        total.value /= layer.lines.length;
    if (how.op == CUDNN_REDUCE_TENSOR_NORM2)
        total.value = sqrt(total.value);
    blend_into(layer.y.array, offset_of(layer.y.across, line), layer.blend, total.value);
    if (how.indices)
        how.indices[line] = total.index;
}

template <class R> void queue(Steps *steps, const Layer &layer, Reduction how)
{
    auto pass = [&](Lines pieces, unsigned parts, const Partial<R> *from, Partial<R> *to) {
        int width = team_width(pieces);
        step(steps, reduce<R>, blocks_for(pieces.count, width), layer, how, pieces, parts, width,
             from, to);
    };
    Lines lines = layer.lines;
    unsigned parts = min(lines.length / PartLength, EnoughBlocks / lines.count);
    if (parts <= 1)
        return pass(lines, 1, nullptr, nullptr);
    auto *partials = (Partial<R> *)steps_take(steps, lines.count * parts, sizeof(Partial<R>));
    pass({lines.count * parts, unsigned(divide_up(lines.length, parts)), lines.contiguous}, parts,
         nullptr, partials);
    pass({lines.count, parts, true}, 1, partials, nullptr);
}

} // namespace

void queue_reduction(Steps *steps, const Layer *layer, Reduction reduction)
{
    FOR_TYPE(queue, layer->x.array)(steps, *layer, reduction);
}
