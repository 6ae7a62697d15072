/* The types and functions that half and bfloat16 share. cuda_fp16.h and cuda_bf16.h each include
 * this, having defined:
 *
 *   __CUPEL_T, __CUPEL_T2    the scalar and the pair; each has a plain <type>_raw beside it
 *   __CUPEL_NAME(a, b)       a, the type's part in function names, and b, pasted
 *   __CUPEL_FORMAT           its encode, decode and fma, on bits
 *   __CUPEL_OTHER            the other 16-bit type
 *   __CUPEL_HAS_CONVERSIONS, __CUPEL_HAS_OPERATORS, __CUPEL_HAS_PAIR_OPERATORS    unless turned off
 *
 * An operation is done in float and rounded again, which with so few bits is exact.
 */

/* clang-format off */
#define __CUPEL_PASTE_(a, b) a##b
#define __CUPEL_PASTE(a, b) __CUPEL_PASTE_(a, b)
#define __CUPEL_RAW __CUPEL_PASTE(__CUPEL_T, _raw)
#define __CUPEL_RAW2 __CUPEL_PASTE(__CUPEL_T2, _raw)
#define __CUPEL_EACH_INTEGER(X) \
    X(short) X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long) X(long long) X(unsigned long long)

struct __align__(2) __CUPEL_T {
  protected:
    unsigned short __x;

  public:
    __CUPEL_T() = default;
    __CUPEL_SMALL constexpr __CUPEL_T(const __CUPEL_RAW &raw) : __x(raw.x) {}
    __host__ __device__ explicit __CUPEL_T(const __CUPEL_OTHER other);
    __CUPEL_SMALL __CUPEL_T &operator=(const __CUPEL_RAW &raw) { return __x = raw.x, *this; }
    __CUPEL_SMALL volatile __CUPEL_T &operator=(const __CUPEL_RAW &raw) volatile { __x = raw.x; return *this; }
    __CUPEL_SMALL volatile __CUPEL_T &operator=(const volatile __CUPEL_RAW &raw) volatile { __x = raw.x; return *this; }
    __CUPEL_SMALL operator __CUPEL_RAW() const { return __CUPEL_RAW{__x}; }
    __CUPEL_SMALL operator __CUPEL_RAW() const volatile { return __CUPEL_RAW{__x}; }

#ifdef __CUPEL_HAS_CONVERSIONS
#define __CUPEL_FROM(Number) \
    __CUPEL_SMALL __CUPEL_T(const Number x) : __x(__CUPEL_FORMAT::encode(x, cudaRoundNearest)) {} \
    __CUPEL_SMALL __CUPEL_T &operator=(const Number x) { return *this = __CUPEL_T(x); }
    __CUPEL_FROM(float) __CUPEL_FROM(double) __CUPEL_EACH_INTEGER(__CUPEL_FROM)

    /* Implicit conversions all go through float. With a choice of several, clang finds mixed
     * expressions ambiguous that nvcc accepts. */
    __CUPEL_SMALL operator float() const { return __CUPEL_FORMAT::decode(__x); }
#define __CUPEL_TO(Integer) \
    __CUPEL_SMALL explicit operator Integer() const { return __cupel::saturate_to<Integer>(float(*this)); }
    __CUPEL_TO(char) __CUPEL_TO(signed char) __CUPEL_TO(unsigned char) __CUPEL_EACH_INTEGER(__CUPEL_TO)
    __CUPEL_SMALL explicit constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif
};

struct __align__(4) __CUPEL_T2 {
    __CUPEL_T x, y;

    __CUPEL_T2() = default;
    __CUPEL_SMALL constexpr __CUPEL_T2(const __CUPEL_T &low, const __CUPEL_T &high) : x(low), y(high) {}
    __CUPEL_SMALL __CUPEL_T2(const __CUPEL_RAW2 &raw) : x(__CUPEL_RAW{raw.x}), y(__CUPEL_RAW{raw.y}) {}
    /* A template, so that `pair = {low, high}` prefers the two numbers to their raw bits. */
    template <int = 0> __CUPEL_SMALL __CUPEL_T2 &operator=(const __CUPEL_RAW2 &raw) { return *this = __CUPEL_T2(raw); }
    __CUPEL_SMALL operator __CUPEL_RAW2() const { return __cupel::same_bits<__CUPEL_RAW2>(*this); }
};

/* Short names for the rest of this file. Pairs are taken apart and put together as one word, so
 * that they move to and from memory as one. */
#define __CUPEL_BITS(a) __cupel::same_bits<unsigned short>(a)
#define __CUPEL_WITH_BITS(bits) __cupel::same_bits<__CUPEL_T>(static_cast<unsigned short>(bits))
#define __CUPEL_WIDE(a) __CUPEL_FORMAT::decode(__CUPEL_BITS(a))
#define __CUPEL_NARROW(x) __CUPEL_WITH_BITS(__CUPEL_FORMAT::encode(x, cudaRoundNearest))
#define __CUPEL_LOW(a) __CUPEL_WITH_BITS(__cupel::same_bits<unsigned>(a))
#define __CUPEL_HIGH(a) __CUPEL_WITH_BITS(__cupel::same_bits<unsigned>(a) >> 16)
#define __CUPEL_PAIR_OF(low, high) __cupel::same_bits<__CUPEL_T2>(__CUPEL_BITS(low) | unsigned(__CUPEL_BITS(high)) << 16)
#define __CUPEL_NAN __CUPEL_WITH_BITS(0x7fff)

/* Conversions and moves. */
__CUPEL_BOTH__ float __CUPEL_NAME(__, 2float)(const __CUPEL_T a) { return __CUPEL_WIDE(a); }
__CUPEL_BOTH__ __CUPEL_T __CUPEL_NAME(__float2, )(const float x) { return __CUPEL_NARROW(x); }
__CUPEL_BOTH__ __CUPEL_T __CUPEL_NAME(__double2, )(const double x) { return __CUPEL_NARROW(x); }
__CUPEL_BOTH__ signed char __CUPEL_NAME(__, 2char_rz)(const __CUPEL_T a) { return __cupel::saturate_to<signed char>(__CUPEL_WIDE(a)); }
__CUPEL_BOTH__ unsigned char __CUPEL_NAME(__, 2uchar_rz)(const __CUPEL_T a) { return __cupel::saturate_to<unsigned char>(__CUPEL_WIDE(a)); }
__CUPEL_BOTH__ short __CUPEL_NAME(__, _as_short)(const __CUPEL_T a) { return short(__CUPEL_BITS(a)); }
__CUPEL_BOTH__ unsigned short __CUPEL_NAME(__, _as_ushort)(const __CUPEL_T a) { return __CUPEL_BITS(a); }
__CUPEL_BOTH__ __CUPEL_T __CUPEL_NAME(__short_as_, )(const short bits) { return __CUPEL_WITH_BITS(bits); }
__CUPEL_BOTH__ __CUPEL_T __CUPEL_NAME(__ushort_as_, )(const unsigned short bits) { return __CUPEL_WITH_BITS(bits); }

#define __CUPEL_ROUND_FROM(Number, number, suffix, mode) \
    __CUPEL_BOTH__ __CUPEL_T __CUPEL_NAME(__##number##2, suffix)(const Number x) \
    { return __CUPEL_WITH_BITS(__CUPEL_FORMAT::encode(x, mode)); }
#define __CUPEL_ROUND_BOTH(Integer, integer, suffix, mode, whole) \
    __CUPEL_ROUND_FROM(Integer, integer, suffix, mode) \
    __CUPEL_BOTH__ Integer __CUPEL_NAME(__, 2##integer##suffix)(const __CUPEL_T a) \
    { return __cupel::saturate_to<Integer>(__builtin_##whole(__CUPEL_WIDE(a))); }
#define __CUPEL_ROUND(suffix, mode, whole) \
    __CUPEL_ROUND_FROM(float, float, suffix, mode) \
    __CUPEL_ROUND_BOTH(short, short, suffix, mode, whole) \
    __CUPEL_ROUND_BOTH(unsigned short, ushort, suffix, mode, whole) \
    __CUPEL_ROUND_BOTH(int, int, suffix, mode, whole) \
    __CUPEL_ROUND_BOTH(unsigned, uint, suffix, mode, whole) \
    __CUPEL_ROUND_BOTH(long long, ll, suffix, mode, whole) \
    __CUPEL_ROUND_BOTH(unsigned long long, ull, suffix, mode, whole)
__CUPEL_ROUND(_rn, cudaRoundNearest, rintf)
__CUPEL_ROUND(_rz, cudaRoundZero, truncf)
__CUPEL_ROUND(_ru, cudaRoundPosInf, ceilf)
__CUPEL_ROUND(_rd, cudaRoundMinInf, floorf)

#define __CUPEL_MOVE(name, parameters, low, high) \
    __CUPEL_BOTH__ __CUPEL_T2 name parameters { return __CUPEL_PAIR_OF(low, high); }
__CUPEL_MOVE(__CUPEL_NAME(make_, 2), (const __CUPEL_T a, const __CUPEL_T b), a, b)
__CUPEL_MOVE(__CUPEL_NAME(__halves2, 2), (const __CUPEL_T a, const __CUPEL_T b), a, b)
__CUPEL_MOVE(__CUPEL_PASTE(__CUPEL_NAME(__, 2), __CUPEL_NAME(, 2)), (const __CUPEL_T a), a, a)
__CUPEL_MOVE(__CUPEL_NAME(__low2, 2), (const __CUPEL_T2 a), __CUPEL_LOW(a), __CUPEL_LOW(a))
__CUPEL_MOVE(__CUPEL_NAME(__high2, 2), (const __CUPEL_T2 a), __CUPEL_HIGH(a), __CUPEL_HIGH(a))
__CUPEL_MOVE(__CUPEL_NAME(__lows2, 2), (const __CUPEL_T2 a, const __CUPEL_T2 b), __CUPEL_LOW(a), __CUPEL_LOW(b))
__CUPEL_MOVE(__CUPEL_NAME(__highs2, 2), (const __CUPEL_T2 a, const __CUPEL_T2 b), __CUPEL_HIGH(a), __CUPEL_HIGH(b))
__CUPEL_MOVE(__lowhigh2highlow, (const __CUPEL_T2 a), __CUPEL_HIGH(a), __CUPEL_LOW(a))
__CUPEL_MOVE(__CUPEL_NAME(__float2, 2_rn), (const float x), __CUPEL_NARROW(x), __CUPEL_NARROW(x))
__CUPEL_MOVE(__CUPEL_NAME(__floats2, 2_rn), (const float x, const float y), __CUPEL_NARROW(x), __CUPEL_NARROW(y))
__CUPEL_MOVE(__CUPEL_NAME(__float22, 2_rn), (const float2 v), __CUPEL_NARROW(v.x), __CUPEL_NARROW(v.y))
__CUPEL_BOTH__ __CUPEL_T __CUPEL_NAME(__low2, )(const __CUPEL_T2 a) { return __CUPEL_LOW(a); }
__CUPEL_BOTH__ __CUPEL_T __CUPEL_NAME(__high2, )(const __CUPEL_T2 a) { return __CUPEL_HIGH(a); }
__CUPEL_BOTH__ float __low2float(const __CUPEL_T2 a) { return __CUPEL_WIDE(__CUPEL_LOW(a)); }
__CUPEL_BOTH__ float __high2float(const __CUPEL_T2 a) { return __CUPEL_WIDE(__CUPEL_HIGH(a)); }
__CUPEL_BOTH__ float2 __CUPEL_NAME(__, 22float2)(const __CUPEL_T2 a) { return make_float2(__low2float(a), __high2float(a)); }

/* A function of a and b, or of their values x and y, and its form for pairs. */
#define __CUPEL_ONE(where, name, pair_name, result) \
    where __CUPEL_T name(const __CUPEL_T a) { const float x = __CUPEL_WIDE(a); (void)x; return result; } \
    where __CUPEL_T2 pair_name(const __CUPEL_T2 a) { return __CUPEL_PAIR_OF(name(__CUPEL_LOW(a)), name(__CUPEL_HIGH(a))); }
#define __CUPEL_TWO_AS(name, pair_name, pragma, result) \
    __CUPEL_BOTH__ __CUPEL_T name(const __CUPEL_T a, const __CUPEL_T b) \
    { pragma const float x = __CUPEL_WIDE(a), y = __CUPEL_WIDE(b); return result; } \
    __CUPEL_BOTH__ __CUPEL_T2 pair_name(const __CUPEL_T2 a, const __CUPEL_T2 b) \
    { return __CUPEL_PAIR_OF(name(__CUPEL_LOW(a), __CUPEL_LOW(b)), name(__CUPEL_HIGH(a), __CUPEL_HIGH(b))); }
#define __CUPEL_TWO(name, pair_name, result) __CUPEL_TWO_AS(name, pair_name, , result)

/* Arithmetic. */
#ifdef __CUDACC__
#define __CUPEL_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __CUPEL_UNFUSED
#endif
#define __CUPEL_SATURATE(x) __CUPEL_NARROW((x) > 1 ? 1.0f : (x) > 0 ? (x) : 0.0f)
#define __CUPEL_OPERATION(name, op) \
    __CUPEL_TWO(name, name##2, __CUPEL_NARROW(x op y)) \
    __CUPEL_TWO_AS(name##_rn, name##2_rn, __CUPEL_UNFUSED, __CUPEL_NARROW(x op y)) \
    __CUPEL_TWO(name##_sat, name##2_sat, __CUPEL_SATURATE(x op y))
__CUPEL_OPERATION(__hadd, +)
__CUPEL_OPERATION(__hsub, -)
__CUPEL_OPERATION(__hmul, *)
__CUPEL_TWO(__hdiv, __h2div, __CUPEL_NARROW(x / y))
__CUPEL_ONE(__CUPEL_BOTH__, __habs, __habs2, x != x ? __CUPEL_NAN : __CUPEL_WITH_BITS(__CUPEL_BITS(a) & 0x7fff))
__CUPEL_ONE(__CUPEL_BOTH__, __hneg, __hneg2, x != x ? __CUPEL_NAN : __CUPEL_WITH_BITS(__CUPEL_BITS(a) ^ 0x8000))

/* Of two zeros, the negative one is the smaller. */
#define __CUPEL_BOUND16(name, op, merge) \
    __CUPEL_TWO(name, name##2, x == y ? __CUPEL_WITH_BITS(__CUPEL_BITS(a) merge __CUPEL_BITS(b)) \
                               : y != y ? (x != x ? __CUPEL_NAN : a) : x op y ? a : b) \
    __CUPEL_TWO(name##_nan, name##2_nan, x != x || y != y ? __CUPEL_NAN : name(a, b))
__CUPEL_BOUND16(__hmax, >, &)
__CUPEL_BOUND16(__hmin, <, |)

/* Comparisons. A final u means "or unordered". */
#define __CUPEL_TEST(name, result) \
    __CUPEL_BOTH__ bool __h##name(const __CUPEL_T a, const __CUPEL_T b) \
    { const float x = __CUPEL_WIDE(a), y = __CUPEL_WIDE(b); return result; } \
    __CUPEL_BOTH__ unsigned __h##name##2_mask(const __CUPEL_T2 a, const __CUPEL_T2 b) \
    { return (__h##name(__CUPEL_LOW(a), __CUPEL_LOW(b)) ? 0xffffU : 0) | (__h##name(__CUPEL_HIGH(a), __CUPEL_HIGH(b)) ? 0xffff0000U : 0); } \
    __CUPEL_BOTH__ bool __hb##name##2(const __CUPEL_T2 a, const __CUPEL_T2 b) { return __h##name##2_mask(a, b) == ~0U; } \
    __CUPEL_BOTH__ __CUPEL_T2 __h##name##2(const __CUPEL_T2 a, const __CUPEL_T2 b) \
    { return __cupel::same_bits<__CUPEL_T2>(__h##name##2_mask(a, b) & __CUPEL_BITS(__CUPEL_NARROW(1.0f)) * 0x10001U); }
__CUPEL_TEST(eq, x == y) __CUPEL_TEST(neu, !(x == y))
__CUPEL_TEST(lt, x < y)  __CUPEL_TEST(geu, !(x < y))
__CUPEL_TEST(le, x <= y) __CUPEL_TEST(gtu, !(x <= y))
__CUPEL_TEST(gt, x > y)  __CUPEL_TEST(leu, !(x > y))
__CUPEL_TEST(ge, x >= y) __CUPEL_TEST(ltu, !(x >= y))
__CUPEL_TEST(ne, x < y || x > y) __CUPEL_TEST(equ, !(x < y || x > y))
__CUPEL_BOTH__ bool __hisnan(const __CUPEL_T a) { return __hneu(a, a); }
__CUPEL_BOTH__ __CUPEL_T2 __hisnan2(const __CUPEL_T2 a) { return __hneu2(a, a); }
__CUPEL_BOTH__ int __hisinf(const __CUPEL_T a) { return __builtin_isinf_sign(__CUPEL_WIDE(a)); }

#define __CUPEL_OPERATOR(T, op, function) \
    __CUPEL_SMALL T operator op(const T &a, const T &b) { return function(a, b); } \
    __CUPEL_SMALL T &operator op##=(T &a, const T &b) { return a = function(a, b); }
#define __CUPEL_STEP(T, op, function, one) \
    __CUPEL_SMALL T &operator op(T &a) { return a = function(a, one); } \
    __CUPEL_SMALL T operator op(T &a, int) { const T old = a; op a; return old; }
#define __CUPEL_RELATION(T, op, function) \
    __CUPEL_SMALL bool operator op(const T &a, const T &b) { return function(a, b); }
#define __CUPEL_ALL_OPERATORS(T, two, all, divide, one) \
    __CUPEL_OPERATOR(T, +, __hadd##two) __CUPEL_OPERATOR(T, -, __hsub##two) \
    __CUPEL_OPERATOR(T, *, __hmul##two) __CUPEL_OPERATOR(T, /, divide) \
    __CUPEL_STEP(T, ++, __hadd##two, one) __CUPEL_STEP(T, --, __hsub##two, one) \
    __CUPEL_SMALL T operator+(const T &a) { return a; } \
    __CUPEL_SMALL T operator-(const T &a) { return __hneg##two(a); } \
    __CUPEL_RELATION(T, ==, all##eq##two) __CUPEL_RELATION(T, !=, all##neu##two) \
    __CUPEL_RELATION(T, <, all##lt##two) __CUPEL_RELATION(T, <=, all##le##two) \
    __CUPEL_RELATION(T, >, all##gt##two) __CUPEL_RELATION(T, >=, all##ge##two)
#ifdef __CUPEL_HAS_OPERATORS
__CUPEL_ALL_OPERATORS(__CUPEL_T, , __h, __hdiv, __CUPEL_NARROW(1.0f))
#endif
#ifdef __CUPEL_HAS_PAIR_OPERATORS
__CUPEL_ALL_OPERATORS(__CUPEL_T2, 2, __hb, __h2div, __CUPEL_NAME(__float2, 2_rn)(1.0f))
#endif

#ifdef __CUDACC__
#define __CUPEL_FUSED(suffix, result) \
    __CUPEL_DEVICE__ __CUPEL_T __hfma##suffix(const __CUPEL_T a, const __CUPEL_T b, const __CUPEL_T c) \
    { const __CUPEL_T sum = __CUPEL_WITH_BITS(__CUPEL_FORMAT::fma(__CUPEL_BITS(a), __CUPEL_BITS(b), __CUPEL_BITS(c))); return result; } \
    __CUPEL_DEVICE__ __CUPEL_T2 __hfma2##suffix(const __CUPEL_T2 a, const __CUPEL_T2 b, const __CUPEL_T2 c) \
    { return __CUPEL_PAIR_OF(__hfma##suffix(__CUPEL_LOW(a), __CUPEL_LOW(b), __CUPEL_LOW(c)), __hfma##suffix(__CUPEL_HIGH(a), __CUPEL_HIGH(b), __CUPEL_HIGH(c))); }
__CUPEL_FUSED(, sum)
__CUPEL_FUSED(_sat, __CUPEL_SATURATE(__CUPEL_WIDE(sum)))
__CUPEL_FUSED(_relu, __hmax_nan(sum, __CUPEL_WITH_BITS(0)))

/* a * b + c, with each pair as a complex number. */
__CUPEL_DEVICE__ __CUPEL_T2 __hcmadd(const __CUPEL_T2 a, const __CUPEL_T2 b, const __CUPEL_T2 c)
{
    return __CUPEL_PAIR_OF(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define __CUPEL_FUNCTION(name, value) __CUPEL_ONE(__CUPEL_DEVICE__, h##name, h2##name, __CUPEL_NARROW(value))
__CUPEL_FUNCTION(ceil, ceilf(x))   __CUPEL_FUNCTION(floor, floorf(x)) __CUPEL_FUNCTION(rint, rintf(x))
__CUPEL_FUNCTION(trunc, truncf(x)) __CUPEL_FUNCTION(rcp, 1 / x)       __CUPEL_FUNCTION(rsqrt, rsqrtf(x))
__CUPEL_FUNCTION(sqrt, sqrtf(x))   __CUPEL_FUNCTION(cos, cosf(x))     __CUPEL_FUNCTION(sin, sinf(x))
__CUPEL_FUNCTION(exp, expf(x))     __CUPEL_FUNCTION(exp10, exp10f(x)) __CUPEL_FUNCTION(exp2, exp2f(x))
__CUPEL_FUNCTION(log, logf(x))     __CUPEL_FUNCTION(log10, log10f(x)) __CUPEL_FUNCTION(log2, log2f(x))
__CUPEL_FUNCTION(tanh, tanhf(x))   __CUPEL_FUNCTION(tanh_approx, tanhf(x))

/* Shuffles, and loads and stores with a cache hint, move the bits. */
#define __CUPEL_SHUFFLE16(T, Bits, name, Lane) \
    __CUPEL_DEVICE__ T name##_sync(unsigned mask, T value, Lane lane, int width = 32) \
    { return __cupel::same_bits<T>(static_cast<Bits>(name##_sync(mask, unsigned(__cupel::same_bits<Bits>(value)), lane, width))); }
#define __CUPEL_LOAD16(T, Bits, name) \
    __CUPEL_DEVICE__ T name(const T *address) { return __cupel::same_bits<T>(name(reinterpret_cast<const Bits *>(address))); }
#define __CUPEL_STORE16(T, Bits, name) \
    __CUPEL_DEVICE__ void name(T *address, T value) { name(reinterpret_cast<Bits *>(address), __cupel::same_bits<Bits>(value)); }
#define __CUPEL_TRANSFERS(...) \
    __CUPEL_SHUFFLE16(__VA_ARGS__, __shfl, int) __CUPEL_SHUFFLE16(__VA_ARGS__, __shfl_xor, int) \
    __CUPEL_SHUFFLE16(__VA_ARGS__, __shfl_up, unsigned) __CUPEL_SHUFFLE16(__VA_ARGS__, __shfl_down, unsigned) \
    __CUPEL_LOAD16(__VA_ARGS__, __ldg) __CUPEL_LOAD16(__VA_ARGS__, __ldca) __CUPEL_LOAD16(__VA_ARGS__, __ldcg) \
    __CUPEL_LOAD16(__VA_ARGS__, __ldcs) __CUPEL_LOAD16(__VA_ARGS__, __ldcv) __CUPEL_LOAD16(__VA_ARGS__, __ldlu) \
    __CUPEL_STORE16(__VA_ARGS__, __stcg) __CUPEL_STORE16(__VA_ARGS__, __stcs) \
    __CUPEL_STORE16(__VA_ARGS__, __stwb) __CUPEL_STORE16(__VA_ARGS__, __stwt)
__CUPEL_TRANSFERS(__CUPEL_T, unsigned short)
__CUPEL_TRANSFERS(__CUPEL_T2, unsigned)

#define __CUPEL_ATOMIC_ADD(T, Bits, add) \
    __CUPEL_DEVICE__ T atomicAdd(T *address, T value) \
    { \
        Bits *word = reinterpret_cast<Bits *>(address), old = __atomic_load_n(word, __ATOMIC_RELAXED), expected; \
        do { \
            expected = old; \
            old = atomicCAS(word, expected, __cupel::same_bits<Bits>(add(__cupel::same_bits<T>(expected), value))); \
        } while (old != expected); \
        return __cupel::same_bits<T>(old); \
    }
/* For older architectures, programs define these themselves. */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__CUPEL_ATOMIC_ADD(__CUPEL_T, unsigned short, __hadd_rn)
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__CUPEL_ATOMIC_ADD(__CUPEL_T2, unsigned, __hadd2_rn)
#endif
#endif
/* clang-format on */

#undef __CUPEL_T
#undef __CUPEL_T2
#undef __CUPEL_NAME
#undef __CUPEL_FORMAT
#undef __CUPEL_OTHER
#undef __CUPEL_HAS_CONVERSIONS
#undef __CUPEL_HAS_OPERATORS
#undef __CUPEL_HAS_PAIR_OPERATORS
