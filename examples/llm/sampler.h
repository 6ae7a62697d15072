// Draws the next token.
#pragma once

#include <cstdint>

struct Sampler {
    float temperature = 0.7f; // 0 takes the likeliest
    int top_k = 20;
    float top_p = 0.9f;
    uint64_t state = 0;

    int draw(const float *logits, int count);
};
