// Batch normalisation and local response normalisation.
#include "libs/cudnn/kernels/elements.cuh"

namespace
{

// A thread's element, in the order that keeps neighbouring threads close in memory.
struct Spot {
    unsigned line, i;
    bool exists;

    DEVICE explicit Spot(Lines lines)
    {
        unsigned item = own_item(), fast = lines.contiguous ? lines.length : lines.count;
        line = lines.contiguous ? item / fast : item % fast;
        i = lines.contiguous ? item % fast : item / fast;
        exists = item < lines.count * lines.length;
    }
};

template <class R> DEVICE R &entry(const void *array, unsigned offset)
{
    return static_cast<R *>(const_cast<void *>(array))[offset];
}

template <class R> struct Moments {
    R mean, variance;
};

// Two passes, so that a large mean does not cancel the variance.
template <class R> DEVICE Moments<R> moments(const Team &team, const Line<R> &x, R count)
{
    R mean = team.sum([&](unsigned i) { return x[i]; }) / count;
    return {mean, team.sum([&](unsigned i) { return squared_magnitude(x[i] - mean); }) / count};
}

template <class R> __global__ void batch_norm_inference(Layer layer, BatchNorm norm)
{
    Spot spot(layer.lines);
    if (!spot.exists)
        return;
    unsigned own = offset_of(norm.axes, spot.line);
    R centred = Line<R>(layer.x, spot.line)[spot.i] - entry<R>(norm.running_mean, own);
    R deviation = sqrt(entry<R>(norm.running_variance, own) + number<R>(norm.epsilon));
    R value = entry<R>(norm.scale, own) * centred / deviation + entry<R>(norm.bias, own);
    Line<R>(layer.y, spot.line).put(spot.i, layer.blend, value);
}

template <class R> DEVICE void follow(R &average, R value, R factor)
{
    average = factor == 1 ? value : average * (1 - factor) + value * factor;
}

template <class R> __global__ void batch_norm_forward(Layer layer, BatchNorm norm, int width)
{
    Team team(layer.lines, width);
    Line<R> x(layer.x, team.line), y(layer.y, team.line);
    R count = layer.lines.length;
    Moments<R> batch = moments(team, x, count);
    if (!team.length)
        return;
    unsigned own = offset_of(norm.axes, team.line);
    R inverse = 1 / sqrt(batch.variance + number<R>(norm.epsilon));
    R gain = entry<R>(norm.scale, own) * inverse, bias = entry<R>(norm.bias, own);
    Line<R> z(norm.z, team.line);
    team.each([&](unsigned i) {
        R value = (x[i] - batch.mean) * gain + bias + (norm.z.array.data ? z[i] : R(0));
        y.put(i, layer.blend, norm.rectify ? larger(value, R(0), norm.propagate_nans) : value);
    });
    if (team.leads() && norm.running_mean) {
        R factor = number<R>(norm.factor);
        R unbiased = batch.variance * count / fmax(count - 1, R(1));
        follow(entry<R>(norm.running_mean, own), batch.mean, factor);
        follow(entry<R>(norm.running_variance, own), unbiased, factor);
    }
    if (team.leads() && norm.saved_mean) {
        entry<R>(norm.saved_mean, own) = batch.mean;
        entry<R>(norm.saved_inverse_deviation, own) = inverse;
    }
}

template <class R> __global__ void batch_norm_backward(Layer layer, BatchNorm norm, int width)
{
    Team team(layer.lines, width);
    Line<R> x(layer.x, team.line), y(layer.y, team.line), dz(norm.z, team.line);
    Line<R> dy(layer.dy, team.line), dx(layer.dx, team.line);
    auto incoming = [&](unsigned i) { return !norm.rectify || y[i] > 0 ? dy[i] : R(0); };
    unsigned own = team.length ? offset_of(norm.axes, team.line) : 0;
    R count = layer.lines.length, mean, inverse;
    if (norm.saved_mean) {
        mean = entry<R>(norm.saved_mean, own);
        inverse = entry<R>(norm.saved_inverse_deviation, own);
    } else {
        Moments<R> batch = moments(team, x, count);
        mean = batch.mean;
        inverse = 1 / sqrt(batch.variance + number<R>(norm.epsilon));
    }
    R of_bias = team.sum(incoming);
    R of_scale = team.sum([&](unsigned i) { return incoming(i) * (x[i] - mean); }) * inverse;
    R gain = entry<R>(norm.scale, own) * inverse;
    R shift = of_bias / count, slope = of_scale * inverse / count;
    team.each([&](unsigned i) {
        R gradient = incoming(i);
        dx.put(i, layer.blend, gain * (gradient - shift - (x[i] - mean) * slope));
        if (norm.z.array.data)
            dz.put(i, layer.blend, gradient);
    });
    if (team.leads()) {
        constexpr auto type = sizeof(R) == sizeof(double) ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
        blend_into({norm.scale_gradient, type}, own, norm.gradient_blend, of_scale);
        blend_into({norm.bias_gradient, type}, own, norm.gradient_blend, of_bias);
    }
}

template <class R> DEVICE R energy(const Response &f, const Line<R> &x, int centre, int length)
{
    R squares = 0;
    ROLLED_FOR (int i = max(centre - f.behind, 0); i <= min(centre + f.ahead, length - 1); i++)
        squares += squared_magnitude(x[i]);
    return number<R>(f.k) + number<R>(f.weight) * squares;
}

template <class R> __global__ void response(Layer layer, Response f)
{
    Spot spot(layer.lines);
    if (!spot.exists)
        return;
    Line<R> x(layer.x, spot.line), y(layer.y, spot.line);
    int own = spot.i, length = layer.lines.length;
    R power = number<R>(f.power), gain = pow(energy(f, x, own, length), -power), input = x[own];
    if (!layer.dx.array.data)
        return y.put(own, layer.blend, input * gain);

    Line<R> dy(layer.dy, spot.line), dx(layer.dx, spot.line);
    R shared = 0;
    ROLLED_FOR (int i = max(own - f.ahead, 0); i <= min(own + f.behind, length - 1); i++)
        shared += dy[i] * y[i] / energy(f, x, i, length);
    dx.put(own, layer.blend, dy[own] * gain - 2 * power * number<R>(f.weight) * input * shared);
}

} // namespace

void queue_batch_norm_inference(Steps *steps, const Layer *layer, const BatchNorm *norm)
{
    step(steps, FOR_TYPE(batch_norm_inference, layer->x.array),
         blocks_for(layer->lines.count * layer->lines.length), *layer, *norm);
}

void queue_batch_norm_training(Steps *steps, const Layer *layer, const BatchNorm *norm)
{
    int width = team_width(layer->lines);
    step(steps,
         layer->dx.array.data ? FOR_TYPE(batch_norm_backward, layer->x.array)
                              : FOR_TYPE(batch_norm_forward, layer->x.array),
         blocks_for(layer->lines.count, width), *layer, *norm, width);
}

void queue_response(Steps *steps, const Layer *layer, Response f)
{
    step(steps, FOR_TYPE(response, layer->x.array),
         blocks_for(layer->lines.count * layer->lines.length), *layer, f);
}
