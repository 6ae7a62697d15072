// Comes before each probe. A probe is the kernel `probe`, which judges itself with `check`.
#include <metal_stdlib>
using namespace metal;
#pragma METAL fp contract(off)

// Adding `zero` keeps a value from the optimiser. `scratch` is the GPU address of zeroed memory.
struct Inputs {
    ulong scratch;
    uint zero;
};

typedef uint __attribute__((may_alias)) any_uint;
typedef float __attribute__((may_alias)) any_float;

enum { PASSED, FAILED, COUNTER };

#define PROBE_PARAMETERS                                                                  \
    constant Inputs &inputs [[buffer(0)]], device atomic_uint *verdict [[buffer(1)]],     \
        uint index [[thread_index_in_threadgroup]], uint lane [[thread_index_in_simdgroup]]
#define check(condition) \
    atomic_fetch_add_explicit(verdict + ((condition) ? PASSED : FAILED), 1u, memory_order_relaxed)
#define barrier() threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device)
#define fence() \
    atomic_thread_fence(mem_flags::mem_device | mem_flags::mem_threadgroup, memory_order_seq_cst, thread_scope_device)
#define active_lanes() uint(simd_vote::vote_t(simd_active_threads_mask()))
#define opaque_float(bits) as_type<float>(uint(bits) + inputs.zero)
