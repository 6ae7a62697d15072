// A model's shape, from config.json. Every size has been checked against what the kernels take.
#pragma once

#include <string>
#include <vector>

struct Config {
    explicit Config(const std::string &folder);

    int vocabulary, hidden_size;
    int mlp_size; // of the shared expert, where there are experts
    float epsilon;
    float norm_offset;           // what is added to a norm's stored weights
    bool tied;                   // the embedding is the output matrix too
    std::vector<bool> is_linear; // for each layer: delta-net, in place of attention
    std::vector<int> stop_tokens;

    int heads, key_heads, head_size;
    bool input_bias, output_bias, mlp_bias, normalizes_heads, gated;
    std::vector<float> frequencies; // for each rotated pair, in radians for each position

    struct {
        int key_heads, key_size, value_heads, value_size, taps;
    } linear = {};

    int experts = 0, chosen_experts = 0, expert_size = 0;
};
