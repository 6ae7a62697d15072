#include "sampler.h"

#include <algorithm>
#include <cmath>
#include <vector>

// SplitMix64, to a number from 0 up to 1.
static double next_uniform(uint64_t &state)
{
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return double((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// Best first. Few tokens beat the worst that is kept, so this is little more than one pass.
static std::vector<int> best_tokens(const float *logits, int count, size_t wanted)
{
    auto better = [&](int left, int right) { return logits[left] > logits[right]; };
    std::vector<int> best;
    float threshold = -INFINITY;
    for (int token = 0; token < count; token++) {
        if (logits[token] <= threshold)
            continue;
        best.insert(std::upper_bound(best.begin(), best.end(), token, better), token);
        if (best.size() >= wanted) {
            best.resize(wanted);
            threshold = logits[best.back()];
        }
    }
    return best;
}

int Sampler::draw(const float *logits, int count)
{
    if (temperature == 0)
        return best_tokens(logits, count, 1)[0];
    std::vector<int> best = best_tokens(logits, count, top_k);
    std::vector<double> sums;
    double sum = 0;
    for (int token : best)
        sums.push_back(sum += exp(double(logits[token] - logits[best[0]]) / temperature));
    auto last = std::lower_bound(sums.begin(), sums.end(), top_p * sum);
    return best[std::upper_bound(sums.begin(), last, *last * next_uniform(state)) - sums.begin()];
}
