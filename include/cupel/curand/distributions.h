/* From random bits to uniform, normal, log-normal and Poisson variates. Uniform ones are in (0, 1].
 */
#ifndef CUPEL_CURAND_DISTRIBUTIONS_H
#define CUPEL_CURAND_DISTRIBUTIONS_H

#define CURAND_2POW32_INV (2.3283064e-10f)
#define CURAND_2POW32_INV_DOUBLE (2.3283064365386963e-10)
#define CURAND_2POW53_INV_DOUBLE (1.1102230246251565e-16)
#define CURAND_2PI (6.2831855f)
#define CURAND_2POW32_INV_2PI (CURAND_2POW32_INV * CURAND_2PI)

/* Programs that make their own bits call the names that begin with an underscore. */
__CUPEL_RANDOM float _curand_uniform(unsigned bits)
{
    return fmaf(float(bits), CURAND_2POW32_INV, CURAND_2POW32_INV / 2);
}
__CUPEL_RANDOM float _curand_uniform(unsigned long long bits)
{
    return _curand_uniform(unsigned(bits >> 32));
}
__CUPEL_RANDOM double _curand_uniform_double(unsigned bits)
{
    return fma(double(bits), CURAND_2POW32_INV_DOUBLE, CURAND_2POW32_INV_DOUBLE);
}
__CUPEL_RANDOM double _curand_uniform_double(unsigned long long bits)
{
    return fma(double(bits >> 11), CURAND_2POW53_INV_DOUBLE, CURAND_2POW53_INV_DOUBLE / 2);
}
__CUPEL_RANDOM double _curand_uniform_double_hq(unsigned low, unsigned high)
{
    return _curand_uniform_double((low ^ static_cast<unsigned long long>(high) << 21) << 11);
}
__CUPEL_RANDOM float4 _curand_uniform4(uint4 bits)
{
    return make_float4(_curand_uniform(bits.x), _curand_uniform(bits.y), _curand_uniform(bits.z),
                       _curand_uniform(bits.w));
}

namespace __cupel
{
/* Two normal variates from two uniform ones. */
__CUPEL_RANDOM float2 box_muller(float size, float turns)
{
    float radius = sqrtf(-2 * logf(size));
#ifdef __CUDA_ARCH__
    return make_float2(radius * __sinf(turns * CURAND_2PI), radius * __cosf(turns * CURAND_2PI));
#else
    return make_float2(radius * sinf(turns * CURAND_2PI), radius * cosf(turns * CURAND_2PI));
#endif
}
__CUPEL_RANDOM double2 box_muller(double size, double turns)
{
    double radius = sqrt(-2 * log(size));
    return make_double2(radius * sinpi(2 * turns), radius * cospi(2 * turns));
}

/* A normal variate by inversion, which keeps a quasirandom sequence even. Each half is measured
 * from its own end, where floating point is finest. */
template <class Word> __CUPEL_RANDOM bool in_upper_half(Word bits)
{
    return bits > Word(1) << (8 * sizeof bits - 1);
}
template <class Word> __CUPEL_RANDOM float inverted_normal(Word bits)
{
    float lower = normcdfinvf(_curand_uniform(in_upper_half(bits) ? Word(~bits) : bits));
    return in_upper_half(bits) ? -lower : lower;
}
template <class Word> __CUPEL_RANDOM double inverted_normal_double(Word bits)
{
    Word folded = in_upper_half(bits) ? Word(~bits) : bits;
    double lower = normcdfinv(_curand_uniform_double(folded) -
                              (sizeof bits == 4 ? CURAND_2POW32_INV_DOUBLE / 2 : 0));
    return in_upper_half(bits) ? -lower : lower;
}

/* Adds up probabilities from 0, or for the upper half from beyond the reach of 32 bits downward. */
__CUPEL_RANDOM unsigned searched_poisson(unsigned bits, float lambda)
{
    bool upper = in_upper_half(bits);
    float target = _curand_uniform(upper ? ~bits : bits), mass = expf(-lambda), k = 0;
    while (upper && (k < lambda || mass > 1e-15f))
        mass *= lambda / ++k;
    for (float sum = mass; sum < target && mass > 0 && (!upper || k > 0); sum += mass)
        mass *= upper ? k-- / lambda : lambda / ++k;
    return unsigned(k);
}

/* A Poisson variate by inversion. For a large mean this is Giles's expansion about the normal. */
__CUPEL_RANDOM unsigned inverted_poisson(unsigned bits, double lambda)
{
    if (lambda < 64)
        return lambda > 1e-20 ? searched_poisson(bits, float(lambda)) : 0;
    float w = inverted_normal(bits), root = sqrtf(float(lambda));
    return unsigned(lambda + (root * w + (2 + w * w) / 6 - w * (2 + w * w) / (72 * root)));
}
__CUPEL_RANDOM unsigned inverted_poisson(unsigned long long bits, double lambda)
{
    return inverted_poisson(unsigned(bits >> 32), lambda);
}
} // namespace __cupel

__CUPEL_RANDOM float2 _curand_box_muller(unsigned first, unsigned second)
{
    return __cupel::box_muller(_curand_uniform(first), _curand_uniform(second));
}

/* Uniform variates. */
template <class State> __CUPEL_RANDOM float curand_uniform(State *state)
{
    return _curand_uniform(curand(state));
}
template <class State> __CUPEL_RANDOM double curand_uniform_double(State *state)
{
    return _curand_uniform_double(curand(state));
}
__CUPEL_RANDOM double curand_uniform_double(curandStateXORWOW_t *state)
{
    unsigned low = curand(state);
    return _curand_uniform_double_hq(low, curand(state));
}
__CUPEL_RANDOM double curand_uniform_double(curandStateMRG32k3a_t *state)
{
    return curand_MRG32k3a(state) * 2.3283065498378288e-10;
}
__CUPEL_RANDOM float curand_uniform(curandStateMRG32k3a_t *state)
{
    return float(curand_uniform_double(state));
}
template <class State> __CUPEL_RANDOM float4 curand_uniform4(State *state)
{
    return _curand_uniform4(curand4(state));
}
template <class State> __CUPEL_RANDOM double2 curand_uniform2_double(State *state)
{
    uint4 bits = curand4(state);
    return make_double2(_curand_uniform_double_hq(bits.x, bits.y),
                        _curand_uniform_double_hq(bits.z, bits.w));
}
template <class State> __CUPEL_RANDOM double4 curand_uniform4_double(State *state)
{
    double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

/* Normal variates, several at a time. */
template <class State> __CUPEL_RANDOM float2 curand_normal2(State *state)
{
    float size = curand_uniform(state);
    return __cupel::box_muller(size, curand_uniform(state));
}
template <class State> __CUPEL_RANDOM double2 curand_normal2_double(State *state)
{
    double size = curand_uniform_double(state);
    return __cupel::box_muller(size, curand_uniform_double(state));
}
__CUPEL_RANDOM double2 curand_normal2_double(curandStatePhilox4_32_10_t *state)
{
    double2 uniform = curand_uniform2_double(state);
    return __cupel::box_muller(uniform.x, uniform.y);
}
template <class State> __CUPEL_RANDOM float4 curand_normal4(State *state)
{
    uint4 bits = curand4(state);
    float2 first = _curand_box_muller(bits.x, bits.y), second = _curand_box_muller(bits.z, bits.w);
    return make_float4(first.x, first.y, second.x, second.y);
}
template <class State> __CUPEL_RANDOM double4 curand_normal4_double(State *state)
{
    double4 uniform = curand_uniform4_double(state);
    double2 first = __cupel::box_muller(uniform.x, uniform.y),
            second = __cupel::box_muller(uniform.z, uniform.w);
    return make_double4(first.x, first.y, second.x, second.y);
}

/* One at a time: by inversion, or from a pair whose second half the state keeps. */
template <class State> __CUPEL_RANDOM float curand_normal(State *state)
{
    return __cupel::inverted_normal(curand(state));
}
template <class State> __CUPEL_RANDOM double curand_normal_double(State *state)
{
    return __cupel::inverted_normal_double(curand(state));
}

/* clang-format off */
#define __CUPEL_KEPT_NORMAL(Real, suffix, State) \
    __CUPEL_RANDOM Real curand_normal##suffix(State *state) \
    { \
        state->boxmuller_flag##suffix = !state->boxmuller_flag##suffix; \
        if (!state->boxmuller_flag##suffix) \
            return state->boxmuller_extra##suffix; \
        Real##2 pair = curand_normal2##suffix(state); \
        state->boxmuller_extra##suffix = pair.y; \
        return pair.x; \
    }
#define __CUPEL_NORMALS(Real, suffix) \
    __CUPEL_KEPT_NORMAL(Real, suffix, curandStateXORWOW_t) \
    __CUPEL_KEPT_NORMAL(Real, suffix, curandStateMRG32k3a_t) \
    __CUPEL_KEPT_NORMAL(Real, suffix, curandStatePhilox4_32_10_t) \
    template <class State> __CUPEL_RANDOM Real curand_log_normal##suffix(State *state, Real mean, Real deviation) \
    { return exp(mean + deviation * curand_normal##suffix(state)); } \
    template <class State> __CUPEL_RANDOM Real##2 curand_log_normal2##suffix(State *state, Real mean, Real deviation) \
    { \
        Real##2 v = curand_normal2##suffix(state); \
        return make_##Real##2(exp(mean + deviation * v.x), exp(mean + deviation * v.y)); \
    } \
    template <class State> __CUPEL_RANDOM Real##4 curand_log_normal4##suffix(State *state, Real mean, Real deviation) \
    { \
        Real##4 v = curand_normal4##suffix(state); \
        return make_##Real##4(exp(mean + deviation * v.x), exp(mean + deviation * v.y), \
                              exp(mean + deviation * v.z), exp(mean + deviation * v.w)); \
    }
__CUPEL_NORMALS(float, )
__CUPEL_NORMALS(double, _double)
/* clang-format on */

/* Poisson variates, each from one draw. */
template <class State> __CUPEL_RANDOM unsigned int curand_poisson(State *state, double lambda)
{
    return __cupel::inverted_poisson(curand(state), lambda);
}
template <class State> __CUPEL_RANDOM uint4 curand_poisson4(State *state, double lambda)
{
    uint4 bits = curand4(state);
    return make_uint4(
        __cupel::inverted_poisson(bits.x, lambda), __cupel::inverted_poisson(bits.y, lambda),
        __cupel::inverted_poisson(bits.z, lambda), __cupel::inverted_poisson(bits.w, lambda));
}
template <class State>
__CUPEL_RANDOM unsigned int curand_discrete(State *state, curandDiscreteDistribution_t distribution)
{
    return curand_poisson(state, distribution->lambda);
}
template <class State>
__CUPEL_RANDOM uint4 curand_discrete4(State *state, curandDiscreteDistribution_t distribution)
{
    return curand_poisson4(state, distribution->lambda);
}

#endif
