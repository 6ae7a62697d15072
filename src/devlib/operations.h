/* The functions that the compiler calls in place of operations that MSL lacks. */
#ifndef CUPEL_DEVLIB_OPERATIONS_H
#define CUPEL_DEVLIB_OPERATIONS_H

#include "devlib/devlib.h"

/* Records a Fault for the runtime. The compiler ends the thread afterwards. */
void __cupel_fault(uint32_t fault);

/* IEEE binary64 on bit patterns, rounding to nearest even. These use no `double` themselves.
 * The compiler does negation, absolute value and copysign in place. */
uint64_t __cupel_f64_add(uint64_t a, uint64_t b);
uint64_t __cupel_f64_mul(uint64_t a, uint64_t b);
uint64_t __cupel_f64_div(uint64_t a, uint64_t b);
uint64_t __cupel_f64_fma(uint64_t a, uint64_t b, uint64_t c);
uint64_t __cupel_f64_sqrt(uint64_t a);
uint64_t __cupel_f64_min(uint64_t a, uint64_t b);
uint64_t __cupel_f64_max(uint64_t a, uint64_t b);
uint64_t __cupel_f64_floor(uint64_t a);
uint64_t __cupel_f64_ceil(uint64_t a);
uint64_t __cupel_f64_trunc(uint64_t a);
uint64_t __cupel_f64_rint(uint64_t a);
uint64_t __cupel_f64_round(uint64_t a);
bool __cupel_f64_equal(uint64_t a, uint64_t b);
bool __cupel_f64_less(uint64_t a, uint64_t b);
bool __cupel_f64_unordered(uint64_t a, uint64_t b);
uint64_t __cupel_f64_from_f32(uint32_t bits);
uint64_t __cupel_f64_from_i32(int32_t value);
uint64_t __cupel_f64_from_u32(uint32_t value);
uint64_t __cupel_f64_from_i64(int64_t value);
uint64_t __cupel_f64_from_u64(uint64_t value);
uint32_t __cupel_f64_to_f32(uint64_t a);
uint16_t __cupel_f64_to_f16(uint64_t a);
uint16_t __cupel_f64_to_bf16(uint64_t a);
/* Toward zero and saturating; NaN gives what PTX's cvt gives. */
int32_t __cupel_f64_to_i32(uint64_t a);
uint32_t __cupel_f64_to_u32(uint64_t a);
int64_t __cupel_f64_to_i64(uint64_t a);
uint64_t __cupel_f64_to_u64(uint64_t a);

/* frem calls __nv_fmodf or __nv_fmod.
 *
 * Relaxed atomics, other than 32-bit integer load, store, exchange, compare-exchange, add, sub,
 * and, or, xor, min and max, call
 *
 *     bits __cupel_atomic_<operation>_<type>(void *address, bits operand)
 *     bits __cupel_atomic_cas_<type>(void *address, bits expected, bits desired)
 *
 * which return the old value. <operation> is LLVM's name (add, umin, fadd, uinc_wrap, xchg, ...),
 * <type> is i8, i16, i32, i64, f16, bf16, f32, f64, v2f16 or v2bf16, and `bits` is the unsigned
 * integer of that size. Where only the `cas` of that size exists, the compiler loops on it. The
 * compiler adds the fences that a stronger order needs. */

#endif
