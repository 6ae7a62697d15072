// Pooling, a thread to an element of the result. Going backward, an input gathers from the windows
// that hold it, so overlapping windows need no atomics.
#include "libs/cudnn/kernels/elements.cuh"

namespace
{

struct Point {
    int n, c, at[SPATIAL];
};

// Half-open.
struct Box {
    int begin[SPATIAL], end[SPATIAL];
};

BOTH unsigned count_of(const Volume &v)
{
    return v.size[0] * v.size[1] * v.size[2] * v.size[3] * v.size[4];
}

DEVICE Point point_of(const Volume &v, unsigned index)
{
    auto take = [&](unsigned size) {
        unsigned digit = index % size;
        index /= size;
        return digit;
    };
    Point p;
    bool channels_last = v.stride[1] < v.stride[4];
    if (channels_last)
        p.c = take(v.size[1]);
    UNROLLED_FOR (axis, SPATIAL)
        p.at[SPATIAL - 1 - axis] = take(v.size[SPATIAL + 1 - axis]);
    if (!channels_last)
        p.c = take(v.size[1]);
    p.n = index;
    return p;
}

DEVICE unsigned offset_of(const Volume &v, Point p)
{
    return p.n * v.stride[0] + p.c * v.stride[1] + p.at[0] * v.stride[2] + p.at[1] * v.stride[3] +
           p.at[2] * v.stride[4];
}

template <class R> DEVICE R element(const Volume &v, Point p)
{
    return load<R>(v.array, offset_of(v, p));
}

// Visits a box in the image of `p`, in row-major order.
template <class Use> DEVICE void each(Box box, Point p, Use use)
{
    ROLLED_FOR (p.at[0] = box.begin[0]; p.at[0] < box.end[0]; p.at[0]++) {
        ROLLED_FOR (p.at[1] = box.begin[1]; p.at[1] < box.end[1]; p.at[1]++) {
            ROLLED_FOR (p.at[2] = box.begin[2]; p.at[2] < box.end[2]; p.at[2]++)
                use(p);
        }
    }
}

DEVICE Box inputs_of(const Window &window, const Volume &x, Point output)
{
    Box box;
    UNROLLED_FOR (axis, SPATIAL) {
        int begin = output.at[axis] * window.stride[axis] - window.padding[axis];
        box.begin[axis] = max(begin, 0);
        box.end[axis] = max(min(begin + window.size[axis], x.size[2 + axis]), box.begin[axis]);
    }
    return box;
}

DEVICE Box outputs_of(const Window &window, const Volume &y, Point input)
{
    Box box;
    UNROLLED_FOR (axis, SPATIAL) {
        int padded = input.at[axis] + window.padding[axis], stride = window.stride[axis];
        box.begin[axis] = max(padded - window.size[axis] + stride, 0) / stride;
        box.end[axis] = min(padded / stride + 1, y.size[2 + axis]);
    }
    return box;
}

DEVICE bool averages(const Pooling &job)
{
    return job.mode != CUDNN_POOLING_MAX && job.mode != CUDNN_POOLING_MAX_DETERMINISTIC;
}

template <class R> DEVICE R divisor(const Pooling &job, Box box)
{
    bool padded = job.mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
    R count = 1;
    UNROLLED_FOR (axis, SPATIAL)
        count *= padded ? job.window.size[axis] : max(box.end[axis] - box.begin[axis], 1);
    return count;
}

template <class R> struct Maximum {
    R value;
    unsigned offset;
};

// The first of the largest.
template <class R> DEVICE Maximum<R> maximum(const Pooling &job, Box box, Point image)
{
    constexpr unsigned None = ~0u;
    Maximum<R> best = {-INFINITY, None};
    each(box, image, [&](Point p) {
        unsigned offset = offset_of(job.x, p);
        R x = load<R>(job.x.array, offset);
        if (x != x ? job.propagate_nans && best.value == best.value
                   : x > best.value || best.offset == None)
            best = {x, offset};
    });
    return best;
}

template <class R> __global__ void pool_forward(Pooling job)
{
    if (unsigned(own_item()) >= count_of(job.y))
        return;
    Point output = point_of(job.y, own_item());
    Box box = inputs_of(job.window, job.x, output);
    R value = 0;
    if (averages(job)) {
        each(box, output, [&](Point p) { value += element<R>(job.x, p); });
        value /= divisor<R>(job, box);
    } else {
        value = maximum<R>(job, box, output).value;
    }
    blend_into(job.y.array, offset_of(job.y, output), job.blend, value);
}

template <class R> __global__ void pool_backward(Pooling job)
{
    if (unsigned(own_item()) >= count_of(job.dx))
        return;
    Point input = point_of(job.dx, own_item());
    R value = 0;
    each(outputs_of(job.window, job.dy, input), input, [&](Point output) {
        Box box = inputs_of(job.window, job.dx, output);
        if (averages(job))
            value += element<R>(job.dy, output) / divisor<R>(job, box);
        else if (maximum<R>(job, box, output).offset == offset_of(job.x, input))
            value += element<R>(job.dy, output);
    });
    blend_into(job.dx.array, offset_of(job.dx, input), job.blend, value);
}

} // namespace

void queue_pooling(Steps *steps, const Pooling *job)
{
    if (job->dx.array.data)
        step(steps, FOR_TYPE(pool_backward, job->dx.array), blocks_for(count_of(job->dx)), *job);
    else
        step(steps, FOR_TYPE(pool_forward, job->y.array), blocks_for(count_of(job->y)), *job);
}
