/* mslc/builtins.def on NVIDIA's GPUs, compiled to bitcode. nvidia_<name> implements __mslc_<name>.
 * A function that involves the active lanes takes their mask as one more, last argument; the mask
 * may also name lanes that have exited or never existed. */

typedef unsigned uint;
typedef _Bool bool;
typedef float float2 __attribute__((ext_vector_type(2)));

#define ALL_LANES 0xffffffffU

/* The back end replaces this call with a constant. */
bool nvidia_flushes(void);

#define POSITION(name, source) \
    uint nvidia_##name(void)   \
    {                          \
        return (uint)(source); \
    }
POSITION(thread_x, __nvvm_read_ptx_sreg_tid_x())
POSITION(thread_y, __nvvm_read_ptx_sreg_tid_y())
POSITION(thread_z, __nvvm_read_ptx_sreg_tid_z())
POSITION(group_x, __nvvm_read_ptx_sreg_ctaid_x())
POSITION(group_y, __nvvm_read_ptx_sreg_ctaid_y())
POSITION(group_z, __nvvm_read_ptx_sreg_ctaid_z())
POSITION(groups_x, __nvvm_read_ptx_sreg_nctaid_x())
POSITION(groups_y, __nvvm_read_ptx_sreg_nctaid_y())
POSITION(groups_z, __nvvm_read_ptx_sreg_nctaid_z())
POSITION(lane, __nvvm_read_ptx_sreg_laneid())

void nvidia_threadgroup_barrier(uint memory)
{
    (void)memory;
    __syncthreads();
}

void nvidia_simdgroup_barrier(uint memory, uint mask)
{
    (void)memory;
    __nvvm_bar_warp_sync(mask);
}

void nvidia_fence(uint memory, uint scope)
{
    enum { SCOPE_DEVICE = 3 };
    (void)memory;
    if (scope == SCOPE_DEVICE)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}

uint nvidia_ballot(bool vote, uint mask)
{
    return __nvvm_vote_ballot_sync(mask, vote);
}

bool nvidia_any(bool vote, uint mask)
{
    return __nvvm_vote_any_sync(mask, vote);
}

bool nvidia_all(bool vote, uint mask)
{
    return __nvvm_vote_all_sync(mask, vote);
}

#define SHUFFLE(name, mode, clamp)                                                      \
    uint nvidia_##name(uint value, uint lane, uint mask)                                \
    {                                                                                   \
        return (uint)__nvvm_shfl_sync_##mode##_i32(mask, (int)value, (int)lane, clamp); \
    }
SHUFFLE(shuffle, idx, 31)
SHUFFLE(broadcast, idx, 31)
SHUFFLE(shuffle_up, up, 0)
SHUFFLE(shuffle_down, down, 31)
SHUFFLE(shuffle_xor, bfly, 31)

#define REDUCTION(name, operation)                               \
    uint nvidia_##name(uint value, uint mask)                    \
    {                                                            \
        return (uint)__nvvm_redux_sync_##operation(value, mask); \
    }
REDUCTION(sum, add)
REDUCTION(min, umin)
REDUCTION(max, umax)
REDUCTION(and, and)
REDUCTION(or, or)
REDUCTION(xor, xor)

static float shuffle_float(float value, uint lane, uint mask)
{
    return __nvvm_shfl_sync_idx_f32(mask, value, (int)lane, 31);
}

uint nvidia_broadcast_first(uint value, uint mask)
{
    return nvidia_shuffle(value, (uint)__builtin_ctz(nvidia_ballot(1, mask)), mask);
}

float nvidia_sum_float(float value, uint mask)
{
    uint active = nvidia_ballot(1, mask);
    if (active == ALL_LANES) {
        for (int distance = 16; distance; distance /= 2)
            value += __nvvm_shfl_sync_bfly_f32(ALL_LANES, value, distance, 31);
        return value;
    }
    float sum = -0.0F;
    for (; active; active &= active - 1)
        sum += shuffle_float(value, (uint)__builtin_ctz(active), mask);
    return sum;
}

uint nvidia_prefix_sum(uint value, uint mask)
{
    uint active = nvidia_ballot(1, mask), lane = nvidia_lane(), sum = 0;
    if (active == ALL_LANES) {
        sum = value;
        for (uint distance = 1; distance < 32; distance *= 2) {
            uint below = nvidia_shuffle_up(sum, distance, ALL_LANES);
            sum += lane >= distance ? below : 0;
        }
        return sum - value;
    }
    for (; active; active &= active - 1) {
        uint source = (uint)__builtin_ctz(active), other = nvidia_shuffle(value, source, mask);
        sum += source < lane ? other : 0;
    }
    return sum;
}

float2 nvidia_matrix_multiply(float a0, float a1, float b0, float b1, float c0, float c1,
                              uint input, uint mask)
{
    enum { COLUMN_BITS = 9, ROW_BITS = 22 };
    (void)input;
    uint lane = nvidia_lane();
#pragma unroll
    for (uint k = 0; k < 8; k++) {
        uint a_lane = (lane & ROW_BITS) | (k >> 1 & 1) | (k >> 2) << 3;
        uint b_lane = (lane & COLUMN_BITS) | (k & 3) << 1 | (k >> 2) << 4;
        float a = shuffle_float(k & 1 ? a1 : a0, a_lane, mask);
        c0 = __builtin_fmaf(a, shuffle_float(b0, b_lane, mask), c0);
        c1 = __builtin_fmaf(a, shuffle_float(b1, b_lane, mask), c1);
    }
    return (float2){c0, c1};
}

float nvidia_rsqrt(float x)
{
    return (float)(1.0 / __builtin_sqrt(x));
}

#define APPROXIMATION(name, operation)                                 \
    float nvidia_fast_##name(float x)                                  \
    {                                                                  \
        return nvidia_flushes() ? __nvvm_##operation##_approx_ftz_f(x) \
                                : __nvvm_##operation##_approx_f(x);    \
    }
APPROXIMATION(rsqrt, rsqrt)
APPROXIMATION(exp2, ex2)
APPROXIMATION(log2, lg2)
APPROXIMATION(sin, sin)
APPROXIMATION(cos, cos)
