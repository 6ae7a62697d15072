/* mslc/builtins.def on NVIDIA's GPUs, compiled to bitcode. nvidia_<name> implements __mslc_<name>.
 * A function that involves the active lanes takes their mask as one more, last argument; the mask
 * may also name lanes that have exited or never existed.
 *
 * In a kernel that uses the tensor cores, Metal's lanes are numbered differently from the
 * hardware's. Masks are always in the hardware's numbering. */

typedef unsigned uint;
typedef _Bool bool;
typedef float float2 __attribute__((ext_vector_type(2)));
typedef uint uint4 __attribute__((ext_vector_type(4)));
typedef _Float16 half2 __attribute__((ext_vector_type(2)));

#define ALL_LANES 0xffffffffU

/* MslcMatrixInput. */
enum { INPUT_FLOAT, INPUT_HALF, INPUT_BFLOAT, INPUT_CHAR, INPUT_UCHAR };

/* The back end replaces these calls with constants. */
bool nvidia_flushes(void);
bool nvidia_renumbers(void);

/* From the hardware's number of a lane or a thread to Metal's. */
uint nvidia_renumber(uint index)
{
    return nvidia_renumbers() ? (index & ~14U) | (index << 2 & 8) | (index >> 1 & 6) : index;
}

static uint hardware_lane(uint lane)
{
    return nvidia_renumbers() ? (lane & 17) | (lane >> 2 & 2) | (lane << 1 & 12) : lane;
}

static uint swap_bits(uint word, uint low_bits, uint distance)
{
    uint difference = (word ^ word >> distance) & low_bits;
    return word ^ difference ^ difference << distance;
}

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
POSITION(lane, nvidia_renumber((uint)__nvvm_read_ptx_sreg_laneid()))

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
    uint votes = __nvvm_vote_ballot_sync(mask, vote);
    return nvidia_renumbers() ? swap_bits(swap_bits(votes, 0x0c0c0c0c, 2), 0x00f000f0, 4) : votes;
}

uint nvidia_agreeing(uint bits, uint mask)
{
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; @!p "
                     "not.b32 %0, %0; }"
                     : "=r"(lanes)
                     : "r"(bits), "r"(mask));
    return lanes;
}

bool nvidia_any(bool vote, uint mask)
{
    return __nvvm_vote_any_sync(mask, vote);
}

bool nvidia_all(bool vote, uint mask)
{
    return __nvvm_vote_all_sync(mask, vote);
}

uint nvidia_shuffle(uint value, uint lane, uint mask)
{
    return (uint)__nvvm_shfl_sync_idx_i32(mask, (int)value, (int)hardware_lane(lane), 31);
}

uint nvidia_broadcast(uint value, uint lane, uint mask)
{
    return nvidia_shuffle(value, lane, mask);
}

uint nvidia_shuffle_xor(uint value, uint bits, uint mask)
{
    return (uint)__nvvm_shfl_sync_bfly_i32(mask, (int)value, (int)hardware_lane(bits), 31);
}

static uint shuffle_or_keep(uint value, uint lane, uint mask)
{
    return nvidia_shuffle(value, lane < 32 ? lane : nvidia_lane(), mask);
}

uint nvidia_shuffle_up(uint value, uint distance, uint mask)
{
    return nvidia_renumbers() ? shuffle_or_keep(value, nvidia_lane() - distance, mask)
                              : (uint)__nvvm_shfl_sync_up_i32(mask, (int)value, (int)distance, 0);
}

uint nvidia_shuffle_down(uint value, uint distance, uint mask)
{
    return nvidia_renumbers()
               ? shuffle_or_keep(value, nvidia_lane() + distance, mask)
               : (uint)__nvvm_shfl_sync_down_i32(mask, (int)value, (int)distance, 31);
}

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
    return __nvvm_shfl_sync_idx_f32(mask, value, (int)hardware_lane(lane), 31);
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

/* Two floats that were widened from `input`, in their first form. */
static uint narrow_pair(float low, float high, uint input)
{
    if (input == INPUT_HALF)
        return __builtin_bit_cast(uint, ((half2){(_Float16)low, (_Float16)high}));
    return __builtin_bit_cast(uint, low) >> 16 | __builtin_bit_cast(uint, high);
}

/* The tensor cores' smallest product has 16 rows; the lower eight are left zero. */
static float2 multiply_on_cores(uint a, uint b, float c0, float c1, uint input)
{
    float unused0, unused1;
    __asm__("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(b));
#define MULTIPLY(type)                                                    \
    __asm__("mma.sync.aligned.m16n8k8.row.col.f32." type "." type ".f32 " \
            "{%0, %1, %2, %3}, {%4, %6}, {%5}, {%0, %1, %7, %7};"         \
            : "+f"(c0), "+f"(c1), "=f"(unused0), "=f"(unused1)            \
            : "r"(a), "r"(b), "r"(0), "f"(0.0F))
    if (input == INPUT_HALF)
        MULTIPLY("f16");
    else
        MULTIPLY("bf16");
#undef MULTIPLY
    return (float2){c0, c1};
}

uint4 nvidia_tile_multiply(uint a0, uint a1, uint a2, uint a3, uint b0, uint b1, uint c0, uint c1,
                           uint c2, uint c3, uint input, uint mask)
{
    (void)mask;
#define MULTIPLY(types, operands)                                                     \
    __asm__("mma.sync.aligned.m16n8k16.row.col." types " {%0, %1, %2, %3}, " operands \
            ", {%0, %1, %2, %3};"                                                     \
            : "+r"(c0), "+r"(c1), "+r"(c2), "+r"(c3)                                  \
            : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1))
    if (input == INPUT_HALF)
        MULTIPLY("f32.f16.f16.f32", "{%4, %5, %6, %7}, {%8, %9}");
    else if (input == INPUT_BFLOAT)
        MULTIPLY("f32.bf16.bf16.f32", "{%4, %5, %6, %7}, {%8, %9}");
    else if (input == INPUT_CHAR)
        MULTIPLY("s32.s8.s8.s32", "{%4, %5}, {%8}");
    else
        MULTIPLY("s32.u8.u8.s32", "{%4, %5}, {%8}");
#undef MULTIPLY
    return (uint4){c0, c1, c2, c3};
}

float2 nvidia_matrix_multiply(float a0, float a1, float b0, float b1, float c0, float c1,
                              uint input, uint mask)
{
    enum { COLUMN_BITS = 9, ROW_BITS = 22 };
    if (input != INPUT_FLOAT && nvidia_renumbers())
        return multiply_on_cores(narrow_pair(a0, a1, input), narrow_pair(b0, b1, input), c0, c1,
                                 input);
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
