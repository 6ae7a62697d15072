// Tensor arithmetic and activations, a thread to an element.
#include "libs/cudnn/kernels/elements.cuh"

namespace
{

template <class R> DEVICE R operate(const Pointwise &job, unsigned i)
{
    R a = number<R>(job.a_alpha);
    if (job.op == OP_FILL)
        return a;
    a *= element<R>(job.a, i);
    switch (job.op) {
    case OP_COPY: return a;
    case CUDNN_OP_TENSOR_SQRT: return sqrt(a);
    case CUDNN_OP_TENSOR_NOT: return 1 - a;
    }
    R b = number<R>(job.b_alpha) * element<R>(job.b, i);
    switch (job.op) {
    case CUDNN_OP_TENSOR_ADD: return a + b;
    case CUDNN_OP_TENSOR_MUL: return a * b;
    case CUDNN_OP_TENSOR_MIN: return smaller(a, b, job.propagate_nans);
    default: return larger(a, b, job.propagate_nans);
    }
}

// The inputs are read as Input, and the output written as R.
template <class R, class Input = R> __global__ void pointwise(Pointwise job)
{
    unsigned i = own_item();
    if (i >= job.count)
        return;
    unsigned offset = offset_of(job.c.across, i);
    R value = operate<Input>(job, i), beta = number<R>(job.beta);
    store(job.c.array, offset, beta == 0 ? value : value + beta * load<R>(job.c.array, offset));
}

template <class R> DEVICE R sigmoid(R x)
{
    return 1 / (1 + exp(-x));
}

template <class R> DEVICE R activate(const Activation &f, R x)
{
    R coefficient = number<R>(f.coefficient);
    switch (f.mode) {
    case CUDNN_ACTIVATION_RELU: return larger(x, R(0), f.propagate_nans);
    case CUDNN_ACTIVATION_CLIPPED_RELU:
        return smaller(larger(x, R(0), f.propagate_nans), coefficient, f.propagate_nans);
    case CUDNN_ACTIVATION_TANH: return tanh(x);
    case CUDNN_ACTIVATION_ELU: return x > 0 ? x : coefficient * expm1(x);
    case CUDNN_ACTIVATION_SWISH: return x * sigmoid(coefficient * x);
    default: return sigmoid(x);
    }
}

// Where y says enough, x may have been overwritten with it.
template <class R> DEVICE R gradient(const Activation &f, R x, R y, R dy)
{
    R coefficient = number<R>(f.coefficient);
    switch (f.mode) {
    case CUDNN_ACTIVATION_RELU: return x > 0 ? dy : 0;
    case CUDNN_ACTIVATION_CLIPPED_RELU: return x > 0 && x < coefficient ? dy : 0;
    case CUDNN_ACTIVATION_TANH: return dy * (1 - y * y);
    case CUDNN_ACTIVATION_ELU: return x > 0 ? dy : dy * (y + coefficient);
    case CUDNN_ACTIVATION_SWISH: {
        R gate = sigmoid(coefficient * x);
        return dy * gate * (1 + coefficient * x * (1 - gate));
    }
    default: return dy * y * (1 - y);
    }
}

template <class R> __global__ void activation_forward(Layer layer, Activation f)
{
    unsigned i = own_item();
    if (i < layer.lines.count)
        blend_into(layer.y.array, offset_of(layer.y.across, i), layer.blend,
                   activate(f, element<R>(layer.x, i)));
}

template <class R> __global__ void activation_backward(Layer layer, Activation f)
{
    unsigned i = own_item();
    if (i < layer.lines.count)
        blend_into(
            layer.dx.array, offset_of(layer.dx.across, i), layer.blend,
            gradient(f, element<R>(layer.x, i), element<R>(layer.y, i), element<R>(layer.dy, i)));
}

} // namespace

double host_element(const void *element, cudnnDataType_t type)
{
    switch (type) {
    case CUDNN_DATA_DOUBLE: return *static_cast<const double *>(element);
    case CUDNN_DATA_HALF: return float(*static_cast<const __half *>(element));
    case CUDNN_DATA_BFLOAT16: return float(*static_cast<const __nv_bfloat16 *>(element));
    default: return *static_cast<const float *>(element);
    }
}

void queue_pointwise(Steps *steps, const Pointwise *job)
{
    auto kernel = FOR_TYPE(pointwise, job->c.array);
    bool wide_input = job->a.array.type == CUDNN_DATA_DOUBLE;
    if (wide_input != (job->c.array.type == CUDNN_DATA_DOUBLE))
        kernel = wide_input ? pointwise<float, double> : pointwise<double, float>;
    step(steps, kernel, blocks_for(job->count), *job);
}

void queue_activation(Steps *steps, const Layer *layer, Activation activation)
{
    step(steps,
         layer->dx.array.data ? FOR_TYPE(activation_backward, layer->x.array)
                              : FOR_TYPE(activation_forward, layer->x.array),
         blocks_for(layer->lines.count), *layer, activation);
}
