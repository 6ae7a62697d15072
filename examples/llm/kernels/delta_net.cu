// Gated delta-net, the linear attention of Qwen3.5. In place of a cache, each head has a matrix
// that maps keys to values. A token fades it, and then corrects it towards its own key and value.
#include "common.cuh"

namespace
{

constexpr int channel_block = 128;

// Where the parts of a projected row start. The queries are first.
struct Row {
    int keys, values, z, b, a, size;

    explicit Row(const DeltaNet &net)
    {
        keys = net.key_heads * net.key_size;
        values = 2 * keys;
        z = values + net.value_heads * net.value_size;
        b = z + net.value_heads * net.value_size;
        a = b + net.value_heads;
        size = a + net.value_heads;
    }
};

// A thread filters one channel through time.
__global__ void convolve(DeltaNet net, Row row, float *projected, int count)
{
    int channel = blockIdx.x * channel_block + threadIdx.x, channels = row.z;
    if (channel >= channels)
        return;
    const float *filter = net.filters + channel * net.taps;
    for (int token = 0; token < count; token++) {
        float *element = projected + token * row.size + channel;
        float newer = *element, sum = newer * filter[net.taps - 1];
        for (int tap = net.taps - 2; tap >= 0; tap--) {
            float older = net.history[tap * channels + channel];
            net.history[tap * channels + channel] = newer;
            sum += older * filter[tap];
            newer = older;
        }
        *element = silu(sum);
    }
}

__device__ float softplus(float x)
{
    return x > 20 ? x : log1pf(expf(x));
}

// A warp holds the row of a head's matrix that gives one element of the value.
__global__ void apply_delta_rule(DeltaNet net, Row row, const float *projected, int count,
                                 float *output)
{
    constexpr float length_epsilon = 1e-6f;
    int head = blockIdx.y, in_head = blockIdx.x * warps + threadIdx.y, size = net.key_size;
    if (in_head >= net.value_size)
        return;
    int element = head * net.value_size + in_head;
    int key_start = head / (net.value_heads / net.key_heads) * size;
    float rate = expf(net.log_rates[head]);
    Head state(net.state + element * size, size);
    for (int token = 0; token < count; token++, projected += row.size) {
        Head query(projected + key_start, size), key(projected + row.keys + key_start, size);
        float query_scale = rsqrtf((query.dot(query) + length_epsilon) * size);
        float key_scale = rsqrtf(key.dot(key) + length_epsilon);
        float fade = expf(-rate * softplus(projected[row.a + head] + net.time_biases[head]));
        float error = projected[row.values + element] - fade * key_scale * state.dot(key);
        state.blend(fade, sigmoid(projected[row.b + head]) * error * key_scale, key);
        float answer = state.dot(query) * query_scale;
        if (threadIdx.x == 0)
            output[token * net.value_heads * net.value_size + element] = answer;
    }
    state.store(net.state + element * size, size);
}

// A warp normalises a head's output, and gates it by z.
__global__ void gate_heads(DeltaNet net, Row row, const float *projected, float *output)
{
    int head = blockIdx.x, token = blockIdx.y, size = net.value_size;
    output += (token * net.value_heads + head) * size;
    Head vector(output, size), gate(projected + token * row.size + row.z + head * size, size);
    vector.normalize(net.norm, size, net.epsilon);
#pragma unroll
    for (int i = 0; i < head_registers; i++)
        vector.elements[i] *= silu(gate.elements[i]);
    vector.store(output, size);
}

} // namespace

void run_delta_net(Pass pass, const DeltaNet &net, float *projected, float *output)
{
    Row row(net);
    unsigned channels = blocks_for(row.z, channel_block);
    dim3 elements(blocks_for(net.value_size, warps), net.value_heads);
    dim3 heads(net.value_heads, pass.count);
    convolve<<<channels, channel_block, 0, pass.stream>>>(net, row, projected, pass.count);
    apply_delta_rule<<<elements, WARPS_BLOCK, 0, pass.stream>>>(net, row, projected, pass.count,
                                                                output);
    gate_heads<<<heads, lanes, 0, pass.stream>>>(net, row, projected, output);
    CHECK(cudaGetLastError());
}
