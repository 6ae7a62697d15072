// Causal attention with grouped queries and rotary positions, over a cache of keys and values.
#include "common.cuh"

#include <cfloat>

namespace
{

// Queries are numbered from 0, and the keys and values follow on.
__device__ float *head_in(float *projected, const Attention &attention, int token, int head)
{
    int gates = attention.gated ? attention.heads : 0;
    int in_row = attention.heads + gates + 2 * attention.key_heads;
    return projected + (token * in_row + head + min(head, gates)) * attention.head_size;
}

// A warp normalises and rotates a query or a key. Keys and values go to the cache.
__global__ void prepare_heads(const Step *step, Attention attention, float *projected)
{
    int head = blockIdx.x, token = blockIdx.y, size = attention.head_size;
    int position = step->position + token, key_head = head - attention.heads;
    float *vector = head_in(projected, attention, token, head);
    if (const float *weight = key_head < 0 ? attention.query_norm : attention.key_norm) {
        Head normalized(vector, size);
        normalized.normalize(weight, size, attention.epsilon);
        normalized.store(vector, size);
    }
    __syncwarp();

    int pairs = attention.rotary_size / 2;
    for (int i = threadIdx.x; i < pairs; i += lanes) {
        float2 turn = attention.rotations[position * pairs + i];
        float x = vector[i], y = vector[i + pairs];
        vector[i] = x * turn.x - y * turn.y;
        vector[i + pairs] = y * turn.x + x * turn.y;
    }
    __syncwarp();

    if (key_head >= 0) {
        size_t place = (size_t(position) * attention.key_heads + key_head) * size;
        Head(vector, size).store(attention.keys + place, size);
        Head(vector + attention.key_heads * size, size).store(attention.values + place, size);
    }
}

// A warp takes every 32nd position for one head, with a running softmax.
__global__ void attend_in_parts(const Step *step, Attention attention, float *projected)
{
    int part = blockIdx.x * warps + threadIdx.y, head = blockIdx.y, token = blockIdx.z;
    int size = attention.head_size, key_head = head / (attention.heads / attention.key_heads);
    Head query(head_in(projected, attention, token, head), size), sum;
    float scale = rsqrtf(float(size)), highest = -FLT_MAX, total = 0;
    for (int at = part, last = step->position + token; at <= last; at += attention_parts) {
        size_t place = (size_t(at) * attention.key_heads + key_head) * size;
        Head key(attention.keys + place, size), value(attention.values + place, size);
        float score = query.dot(key) * scale, top = fmaxf(highest, score);
        float keep = expf(highest - top), take = expf(score - top);
        sum.blend(keep, take, value);
        total = keep * total + take;
        highest = top;
    }
    int slot = (token * attention.heads + head) * attention_parts + part;
    sum.store(attention.partial_sums + slot * size, size);
    if (threadIdx.x == 0)
        attention.partial_softmax[slot] = make_float2(highest, total);
}

// A thread takes one element of a head's output.
__global__ void join_parts(Attention attention, float *projected, float *output)
{
    static_assert(attention_parts == lanes, "a lane weighs one part");
    int head = blockIdx.y, token = blockIdx.z, size = attention.head_size;
    int element = blockIdx.x * lanes + threadIdx.x, slot = token * attention.heads + head;
    float2 softmax = attention.partial_softmax[slot * attention_parts + threadIdx.x];
    float highest = softmax.x;
    for (int distance = lanes / 2; distance; distance /= 2)
        highest = fmaxf(highest, __shfl_xor_sync(~0u, highest, distance));
    float weight = expf(softmax.x - highest);
    weight /= warp_sum(weight * softmax.y);

    const float *parts =
        attention.partial_sums + slot * attention_parts * size + min(element, size - 1);
    float sum = 0;
#pragma unroll
    for (int part = 0; part < attention_parts; part++)
        sum += __shfl_sync(~0u, weight, part) * parts[part * size];
    if (element >= size)
        return;
    if (attention.gated)
        sum *= sigmoid(head_in(projected, attention, token, head)[size + element]);
    output[slot * size + element] = sum;
}

} // namespace

void attend(Pass pass, const Attention &attention, float *projected, float *output)
{
    dim3 vectors(attention.heads + attention.key_heads, pass.count);
    dim3 parts(attention_parts / warps, attention.heads, pass.count);
    dim3 elements(blocks_for(attention.head_size, lanes), attention.heads, pass.count);
    prepare_heads<<<vectors, lanes, 0, pass.stream>>>(pass.step, attention, projected);
    attend_in_parts<<<parts, WARPS_BLOCK, 0, pass.stream>>>(pass.step, attention, projected);
    join_parts<<<elements, lanes, 0, pass.stream>>>(attention, projected, output);
    CHECK(cudaGetLastError());
}
