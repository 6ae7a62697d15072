// The operations that a model is made of. Each launches kernels, on pointers to device memory.
// Activations are floats, with a row for each token, and have room for max_batch rows.
#pragma once

#include "../files/number_type.h"

#include <cstdint>
#include <cuda_runtime.h>

constexpr int max_batch = 8;

// What changes from token to token lies on the device, so that one graph serves them all.
struct Step {
    int position; // of the first token
    int tokens[max_batch];
};

struct Pass {
    cudaStream_t stream;
    const Step *step;
    int count; // of tokens
};

// A row for each output. The columns are a multiple of 8.
struct Matrix {
    void *data;
    NumberType type;
    int rows, columns;
    const float *bias; // or null
};

enum class Output {
    store,
    add,
    swiglu, // silu of the first half of the rows, times the second half
};

// dense.cu

void embed(Pass pass, const Matrix &table, float *output);
// RMS normalisation. `halves`, unless it is null, receives the output too, for mix_experts. It
// has two rows for each token.
void normalize(Pass pass, const float *input, const float *weight, int size, float epsilon,
               float *output, uint16_t *halves);
void project(Pass pass, const Matrix &matrix, const float *input, float *output, Output how);
// Fills a matrix of bf16 so that it keeps the variance of its input.
void randomize(const Matrix &matrix, uint32_t seed);

// attention.cu

// So many warps share the positions that one head attends to.
constexpr int attention_parts = 32;

struct Attention {
    int heads, key_heads, head_size, rotary_size;
    bool gated; // each query is followed by the gate of its head's output
    float epsilon;
    const float *query_norm, *key_norm; // or null
    const float2 *rotations;            // cosine and sine: [position][rotary_size / 2]
    float *keys, *values;               // [position][key_heads][head_size]
    float *partial_sums;                // [max_batch][heads][attention_parts][head_size]
    float2 *partial_softmax;            // highest score and total weight, for each of those
};

// A row of `projected` holds the queries, the keys and the values. It is overwritten.
void attend(Pass pass, const Attention &attention, float *projected, float *output);

// delta_net.cu

struct DeltaNet {
    int key_heads, key_size, value_heads, value_size, taps;
    float epsilon;
    const float *filters; // [channel][taps]
    const float *log_rates, *time_biases, *norm;
    float *history; // [taps - 1][channel]
    float *state;   // [value_heads][value_size][key_size]
};

// A row of `projected` holds the queries, keys and values, which are the channels, and then z, b
// and a. It is overwritten.
void run_delta_net(Pass pass, const DeltaNet &net, float *projected, float *output);

// experts.cu

constexpr int int4_group = 32;

// A matrix for each expert. A group of weights in a row is 16 bytes and a half that scales them.
// Rows are a multiple of 32, and columns of 128.
struct Int4Matrices {
    uint4 *groups;
    uint16_t *scales;
    int rows, columns;
};

struct Experts {
    int count, chosen;
    Int4Matrices gate_up, down;
    int *choices;     // [max_batch][chosen]
    uint16_t *middle; // [max_batch][chosen][2][down.columns]
    float *outputs;   // [max_batch][chosen][down.rows]
};

// Rounds `source` into rows of `target`, which are counted through all its experts.
void quantize(const Matrix &source, const Int4Matrices &target, size_t first_row);
// Adds the chosen experts' outputs and `shared` to `hidden`. A row of `scores` has one for each
// expert, and then the gate of `shared`.
void mix_experts(Pass pass, const Experts &experts, const uint16_t *input, const float *scores,
                 const float *shared, float *hidden);
