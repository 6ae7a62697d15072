/* The float intrinsics that trade accuracy for speed. Metal's fast logarithm and reciprocal are as
 * good as CUDA promises; its fast sine and exponential are not. */

/* The angle in turns, from -1/2 to 1/2. */
INLINE float to_turns(float x)
{
    float turns = x * (TWO_OVER_PI / 4);
    return turns - rint(turns);
}

/* For up to a quarter turn either way. */
INLINE float sine_of_turns(float turns)
{
    return turns * polynomial(turns * turns, SIN_OF_TURNS);
}

float __nv_fast_sinf(float x)
{
    float turns = to_turns(x);
    return sine_of_turns(fabs(turns) > 0.25F ? copysign(0.5F, turns) - turns : turns);
}

float __nv_fast_cosf(float x)
{
    return sine_of_turns(0.25F - fabs(to_turns(x)));
}

void __nv_fast_sincosf(float x, float *sine, float *cosine)
{
    *sine = __nv_fast_sinf(x);
    *cosine = __nv_fast_cosf(x);
}

float __nv_fast_fdividef(float x, float y)
{
    return x * __msl_fast_divide(1, y);
}

float __nv_fast_tanf(float x)
{
    return __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x));
}

float __nv_fast_log2f(float x)
{
    return __msl_fast_log2(x);
}

float __nv_fast_logf(float x)
{
    return __msl_fast_log2(x) * LN2.high;
}

float __nv_fast_log10f(float x)
{
    return __msl_fast_log2(x) * LOG10_2.high;
}

float __nv_fast_powf(float x, float y)
{
    return __nv_exp2f(y * __msl_fast_log2(x));
}

float __nv_frsqrt_rn(float x)
{
    return __msl_rsqrt(x);
}

float __cupel_relaxed_exp2f(float x)
{
    return __msl_fast_exp2(x);
}

float __cupel_relaxed_expf(float x)
{
    return __msl_fast_exp2(x * LOG2_E.high);
}

float __cupel_relaxed_exp10f(float x)
{
    return __msl_fast_exp2(x * LOG2_10);
}

float __cupel_relaxed_powf(float x, float y)
{
    return __msl_fast_exp2(y * __msl_fast_log2(x));
}
