/* The device library: C that is compiled to NVPTX bitcode, and linked into a kernel when it is
 * translated. A kernel reaches a function here in one of three ways:
 *
 *   by name        the headers declare it, as __nv_sinf or __cupel_heap_allocate. Users' images
 *                  hold these names, so a released one keeps its name and meaning for good.
 *   an intrinsic   llvm.nvvm.shfl.sync.idx.i32 is bound to __cupel_nvvm_shfl_sync_idx_i32, and
 *                  llvm.exp2.f32 to __cupel_llvm_exp2_f32, unless the compiler knows it itself.
 *   an operation   MSL lacks it, so the compiler calls the function that operations.h declares.
 *
 * Pointers are generic, as in CUDA. Nothing is contracted: write fma where one is meant. Tables
 * are `static const`, and their addresses are never stored.
 */
#ifndef CUPEL_DEVLIB_DEVLIB_H
#define CUPEL_DEVLIB_DEVLIB_H

#include "image/launch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __NVPTX__
#define GLOBAL __attribute__((address_space(1)))
#define SHARED __attribute__((address_space(3), loader_uninitialized))
#else
#define GLOBAL
#define SHARED
#endif

/* Keeps a function of scalars as a function in the MSL. Anything else is inlined. */
#define OUTLINED __attribute__((noinline))

#define METAL_PURE __attribute__((const))
#ifdef __clang__
#define METAL_CONVERGENT __attribute__((convergent))
#else
#define METAL_CONVERGENT
#endif
#define METAL_EFFECT
#define METAL(name, result, parameters, kind, spelling) METAL_##kind result __msl_##name parameters;
#include "devlib/metal.def"
#undef METAL

/* The compiler provides these. */
__attribute__((const)) const LaunchHeader *__cupel_launch_header(void);
__attribute__((const)) bool __cupel_is_shared(const void *pointer);
__attribute__((const)) bool __cupel_is_local(const void *pointer);
/* Ends the calling thread. */
_Noreturn void __cupel_exit(void);
/* Tells the runtime that a kernel which keeps this call has a KernelFeature. */
void __cupel_require(uint32_t constant_feature);

#endif
