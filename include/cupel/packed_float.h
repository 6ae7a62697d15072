/* What the 8-, 6- and 4-bit types share: each is a code in `__x`, alone, in twos and in fours,
 * with explicit conversions. */
#ifndef CUPEL_PACKED_FLOAT_H
#define CUPEL_PACKED_FLOAT_H

#include "../cuda_bf16.h"

/* clang-format off */
/* __nv_cvt_*_to_<name> and to <name>x2, from __cupel::to_<name>. The options have one type each,
 * and a pair's second code starts at bit `stride`. */
#define __CUPEL_PACKING_FROM(name, stride, First, Second, from, From, value, from2, From2, low, high) \
    __CUPEL_BOTH__ unsigned char __nv_cvt_##from##_to_##name(const From x, const First first, const Second second) \
    { return static_cast<unsigned char>(__cupel::to_##name(__cupel::rounded_to_odd(value), first, second)); } \
    __CUPEL_BOTH__ __cupel::Codes<2 * stride>::type __nv_cvt_##from2##_to_##name##x2(const From2 x, const First first, const Second second) \
    { return static_cast<__cupel::Codes<2 * stride>::type>(__nv_cvt_##from##_to_##name(low, first, second) | \
                                                           __nv_cvt_##from##_to_##name(high, first, second) << stride); }
#define __CUPEL_PACKING(bfloat_pair, ...) \
    __CUPEL_PACKING_FROM(__VA_ARGS__, float, float, x, float2, float2, x.x, x.y) \
    __CUPEL_PACKING_FROM(__VA_ARGS__, double, double, x, double2, double2, x.x, x.y) \
    __CUPEL_PACKING_FROM(__VA_ARGS__, bfloat16raw, __nv_bfloat16_raw, __bfloat162float(x), \
                         bfloat_pair, __nv_bfloat162_raw, __nv_bfloat16_raw{x.x}, __nv_bfloat16_raw{x.y})

/* Those, and the conversions with half, for a family whose format is an `Interpretation`. */
#define __CUPEL_PACKED_FAMILY(name, stride, First, Second, Interpretation) \
    __CUPEL_PACKING(bfloat16raw2, name, stride, First, Second) \
    __CUPEL_PACKING_FROM(name, stride, First, Second, halfraw, __half_raw, __half2float(x), \
                         halfraw2, __half2_raw, __half_raw{x.x}, __half_raw{x.y}) \
    __CUPEL_BOTH__ __half_raw __nv_cvt_##name##_to_halfraw(const unsigned char code, const Interpretation format) \
    { return __float2half(__cupel::from_##name(code, format)); } \
    __CUPEL_BOTH__ __half2_raw __nv_cvt_##name##x2_to_halfraw2(const __cupel::Codes<2 * stride>::type codes, const Interpretation format) \
    { return __floats2half2_rn(__cupel::from_##name(codes, format), __cupel::from_##name(unsigned(codes) >> stride, format)); }

#define __CUPEL_PACKED_FROM(T, Number) __CUPEL_SMALL explicit T(const Number x) : __x(pack(__cupel::rounded_to_odd(x))) {}
#define __CUPEL_PACKED_TO(Integer) \
    __CUPEL_SMALL explicit operator Integer() const { return __cupel::saturate_to<Integer>(float(*this)); }
#define __CUPEL_PACKED_BOTH(T, Integer) __CUPEL_PACKED_FROM(T, Integer) __CUPEL_PACKED_TO(Integer)

/* The three types of a format. `encoded` is the code of the float x, and `decoded` the reverse. */
#define __CUPEL_PACKED_TYPES(T, T2, T4, stride, encoded, decoded) \
    struct T { \
        unsigned char __x; \
        T() = default; \
        __CUPEL_SMALL explicit T(const __half x) : T(__half2float(x)) {} \
        __CUPEL_SMALL explicit T(const __nv_bfloat16 x) : T(__bfloat162float(x)) {} \
        __CUPEL_PACKED_FROM(T, float) __CUPEL_PACKED_FROM(T, double) \
        __CUPEL_PACKED_BOTH(T, short) __CUPEL_PACKED_BOTH(T, unsigned short) \
        __CUPEL_PACKED_BOTH(T, int) __CUPEL_PACKED_BOTH(T, unsigned) \
        __CUPEL_PACKED_BOTH(T, long) __CUPEL_PACKED_BOTH(T, unsigned long) \
        __CUPEL_PACKED_BOTH(T, long long) __CUPEL_PACKED_BOTH(T, unsigned long long) \
        __CUPEL_PACKED_TO(char) __CUPEL_PACKED_TO(signed char) __CUPEL_PACKED_TO(unsigned char) \
        __CUPEL_SMALL explicit operator float() const { return unpack(__x); } \
        __CUPEL_SMALL explicit operator double() const { return unpack(__x); } \
        __CUPEL_SMALL explicit operator __half() const { return __float2half(unpack(__x)); } \
        __CUPEL_SMALL explicit operator __nv_bfloat16() const { return __float2bfloat16(unpack(__x)); } \
        __CUPEL_SMALL explicit operator bool() const { return unpack(__x) != 0; } \
      private: \
        friend struct T2; \
        friend struct T4; \
        static __CUPEL_SMALL unsigned char pack(float x) { return static_cast<unsigned char>(encoded); } \
        static __CUPEL_SMALL float unpack(unsigned code) { return decoded; } \
    }; \
    struct T2 { \
        __cupel::Codes<2 * stride>::type __x; \
        T2() = default; \
        __CUPEL_SMALL explicit T2(const float2 v) : __x(T(v.x).__x | T(v.y).__x << stride) {} \
        __CUPEL_SMALL explicit T2(const double2 v) : __x(T(v.x).__x | T(v.y).__x << stride) {} \
        __CUPEL_SMALL explicit T2(const __half2 v) : T2(__half22float2(v)) {} \
        __CUPEL_SMALL explicit T2(const __nv_bfloat162 v) : T2(__bfloat1622float2(v)) {} \
        __CUPEL_SMALL explicit operator float2() const { return make_float2(T::unpack(__x), T::unpack(unsigned(__x) >> stride)); } \
        __CUPEL_SMALL explicit operator __half2() const { return __float22half2_rn(float2(*this)); } \
        __CUPEL_SMALL explicit operator __nv_bfloat162() const { return __float22bfloat162_rn(float2(*this)); } \
    }; \
    struct T4 { \
        __cupel::Codes<4 * stride>::type __x; \
        T4() = default; \
        __CUPEL_SMALL explicit T4(const __half2 low, const __half2 high) : T4(T2(low), T2(high)) {} \
        __CUPEL_SMALL explicit T4(const __nv_bfloat162 low, const __nv_bfloat162 high) : T4(T2(low), T2(high)) {} \
        __CUPEL_SMALL explicit T4(const float4 v) : T4(T2(make_float2(v.x, v.y)), T2(make_float2(v.z, v.w))) {} \
        __CUPEL_PACKED_FROM_DOUBLES(T2, T4, double4) \
        __CUPEL_PACKED_FROM_DOUBLES(T2, T4, double4_16a) \
        __CUPEL_PACKED_FROM_DOUBLES(T2, T4, double4_32a) \
        __CUPEL_SMALL explicit operator float4() const \
        { return make_float4(T::unpack(__x), T::unpack(unsigned(__x) >> stride), \
                             T::unpack(unsigned(__x) >> 2 * stride), T::unpack(unsigned(__x) >> 3 * stride)); } \
      private: \
        __CUPEL_SMALL T4(T2 low, T2 high) : __x(low.__x | unsigned(high.__x) << 2 * stride) {} \
    };
#define __CUPEL_PACKED_FROM_DOUBLES(T2, T4, Doubles) \
    __CUPEL_SMALL explicit T4(const Doubles v) : T4(T2(make_double2(v.x, v.y)), T2(make_double2(v.z, v.w))) {}

namespace __cupel {
template <int bits> struct Codes { typedef unsigned type; };
template <> struct Codes<16> { typedef unsigned short type; };
template <> struct Codes<8> { typedef unsigned char type; };
} // namespace __cupel
/* clang-format on */

#endif
