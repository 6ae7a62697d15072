/* The other names that math arrives under: NVVM's intrinsics from PTX, and LLVM's intrinsics and
 * C's own names from clang's builtins and from the optimiser. */
#include "devlib/fp64/format.h"
#include "devlib/math/library.h"

/* clang-format off */
#define C_NAME(name, result, parameters, arguments) result name parameters { return __nv_##name arguments; }
#define C_NAMES_STD(source, shape, name) EACH_ROUTINE_##source(C_NAME, shape, name)
#define C_NAMES_CUDA(source, shape, name)
#define __CUPEL_MATH(family, source, shape, name) C_NAMES_##family(source, SHAPE_##shape, name)
#include "cupel/math.def"

#define UNARY(name) \
    float __cupel_llvm_##name##_f32(float x) { return __nv_##name##f(x); } \
    double __cupel_llvm_##name##_f64(double x) { return __nv_##name(x); }
#define BINARY(name) \
    float __cupel_llvm_##name##_f32(float x, float y) { return __nv_##name##f(x, y); } \
    double __cupel_llvm_##name##_f64(double x, double y) { return __nv_##name(x, y); }
#define TO_INTEGER(name) \
    int64_t __cupel_llvm_##name##_i64_f32(float x) { return __nv_##name##f(x); } \
    int64_t __cupel_llvm_##name##_i64_f64(double x) { return __nv_##name(x); }
UNARY(acos) UNARY(asin) UNARY(atan) UNARY(cos) UNARY(cosh) UNARY(exp) UNARY(exp10) UNARY(exp2)
UNARY(log) UNARY(log10) UNARY(log2) UNARY(sin) UNARY(sinh) UNARY(tan) UNARY(tanh)
BINARY(atan2) BINARY(pow)
TO_INTEGER(llrint) TO_INTEGER(llround) TO_INTEGER(lrint) TO_INTEGER(lround)

#define OF_TYPE(T, type, f) \
    T __cupel_llvm_ldexp_##type##_i32(T x, int n) { return __nv_ldexp##f(x, n); } \
    T __cupel_llvm_powi_##type##_i32(T x, int n) { return __nv_pow##f(x, (T)n); } \
    typedef struct { T fraction; int exponent; } Frexp_##type; \
    typedef struct { T first, second; } Two_##type; \
    Frexp_##type __cupel_llvm_frexp_##type##_i32(T x) \
    { int exponent; T fraction = __nv_frexp##f(x, &exponent); return (Frexp_##type){fraction, exponent}; } \
    Two_##type __cupel_llvm_modf_##type(T x) \
    { T whole, fraction = __nv_modf##f(x, &whole); return (Two_##type){fraction, whole}; } \
    Two_##type __cupel_llvm_sincos_##type(T x) { return (Two_##type){__nv_sin##f(x), __nv_cos##f(x)}; }
OF_TYPE(float, f32, f)
OF_TYPE(double, f64, )

/* An instruction's .ftz form reads and writes subnormals as zero. */
INLINE float flush(float x) { return __builtin_fabsf(x) < 0x1p-126F ? __builtin_copysignf(0, x) : x; }
#define APPROXIMATE(name, suffix, routine) \
    float __cupel_nvvm_##name##_##suffix(float x) { return routine(x); } \
    float __cupel_nvvm_##name##_ftz_##suffix(float x) { return flush(routine(flush(x))); }
APPROXIMATE(cos_approx, f, __nv_fast_cosf)
APPROXIMATE(ex2_approx, f32, __nv_exp2f)
APPROXIMATE(lg2_approx, f, __nv_fast_log2f)
APPROXIMATE(rsqrt_approx, f, __nv_rsqrtf)
APPROXIMATE(sin_approx, f, __nv_fast_sinf)
APPROXIMATE(sqrt_approx, f, __builtin_sqrtf)
float __cupel_nvvm_rcp_approx_ftz_f(float x) { return flush(__msl_fast_divide(1, flush(x))); }
float __cupel_nvvm_div_approx_f(float x, float y) { return __nv_fast_fdividef(x, y); }
float __cupel_nvvm_div_approx_ftz_f(float x, float y) { return flush(__nv_fast_fdividef(flush(x), flush(y))); }
float __cupel_nvvm_div_full(float x, float y) { return x / y; }
float __cupel_nvvm_div_full_ftz(float x, float y) { return flush(flush(x) / flush(y)); }
float __cupel_nvvm_sqrt_f(float x) { return __builtin_sqrtf(x); }
double __cupel_nvvm_lg2_approx_d(double x) { return __nv_log2(x); }
double __cupel_nvvm_rcp_approx_ftz_d(double x) { return 1 / x; }
double __cupel_nvvm_rsqrt_approx_d(double x) { return __nv_rsqrt(x); }
double __cupel_nvvm_rsqrt_approx_ftz_d(double x) { return __nv_rsqrt(x); }

float __cupel_nvvm_saturate_f(float x) { return x > 0 ? __builtin_fminf(x, 1) : 0; }
float __cupel_nvvm_saturate_ftz_f(float x) { return __cupel_nvvm_saturate_f(flush(x)); }
double __cupel_nvvm_saturate_d(double x) { return x > 0 ? __builtin_fmin(x, 1) : 0; }
float __cupel_nvvm_fabs_f32(float x) { return __builtin_fabsf(x); }
float __cupel_nvvm_fabs_ftz_f32(float x) { return __builtin_fabsf(flush(x)); }
double __cupel_nvvm_fabs_f64(double x) { return __builtin_fabs(x); }
int32_t __cupel_nvvm_d2i_hi(double x) { return (int32_t)(double_to_bits(x) >> 32); }
int32_t __cupel_nvvm_d2i_lo(double x) { return (int32_t)double_to_bits(x); }
double __cupel_nvvm_lohi_i2d(uint32_t low, uint32_t high) { return double_from_bits((uint64_t)high << 32 | low); }
/* clang-format on */
