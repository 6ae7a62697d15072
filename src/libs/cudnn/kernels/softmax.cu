// Softmax, a team to a line. The maximum is always taken out first.
#include "libs/cudnn/kernels/elements.cuh"

namespace
{

template <class R> __global__ void softmax_forward(Layer layer, bool logarithm, int width)
{
    Team team(layer.lines, width);
    Line<R> x(layer.x, team.line), y(layer.y, team.line);
    R top = -INFINITY;
    team.each([&](unsigned i) { top = fmax(top, x[i]); });
    top = team.reduce(top, [](R a, R b) { return fmax(a, b); });
    R total = team.sum([&](unsigned i) { return exp(x[i] - top); });
    R norm = logarithm ? log(total) : 1 / total;
    team.each([&](unsigned i) {
        R shifted = x[i] - top;
        y.put(i, layer.blend, logarithm ? shifted - norm : exp(shifted) * norm);
    });
}

template <class R> __global__ void softmax_backward(Layer layer, bool logarithm, int width)
{
    Team team(layer.lines, width);
    Line<R> y(layer.y, team.line), dy(layer.dy, team.line), dx(layer.dx, team.line);
    R total = team.sum([&](unsigned i) { return dy[i] * (logarithm ? R(1) : y[i]); });
    team.each([&](unsigned i) {
        R output = y[i], incoming = dy[i];
        dx.put(i, layer.blend,
               logarithm ? incoming - exp(output) * total : output * (incoming - total));
    });
}

} // namespace

void queue_softmax(Steps *steps, const Layer *layer, bool logarithm)
{
    int width = team_width(layer->lines);
    step(steps,
         layer->dx.array.data ? FOR_TYPE(softmax_backward, layer->y.array)
                              : FOR_TYPE(softmax_forward, layer->y.array),
         blocks_for(layer->lines.count, width), *layer, logarithm, width);
}
