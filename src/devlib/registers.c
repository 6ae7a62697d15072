/* The special registers that the compiler does not provide itself. */
#include "devlib/thread.h"

#define REGISTER(name) __cupel_nvvm_read_ptx_sreg_##name(void)

/* Metal has no clock. Each read, by any warp, moves time on by this many ticks. */
enum { TICKS_PER_READ = 256 };

uint32_t REGISTER(lanemask_eq)
{
    return 1u << __msl_lane();
}
uint32_t REGISTER(lanemask_lt)
{
    return (1u << __msl_lane()) - 1;
}
uint32_t REGISTER(lanemask_le)
{
    return (2u << __msl_lane()) - 1;
}
uint32_t REGISTER(lanemask_gt)
{
    return ~1u << __msl_lane();
}
uint32_t REGISTER(lanemask_ge)
{
    return ALL_LANES << __msl_lane();
}
uint32_t REGISTER(warpid)
{
    return __msl_thread_index() / WARP_SIZE;
}
/* The warps that one core of sm_89 holds. */
uint32_t REGISTER(nwarpid)
{
    return 48;
}
uint32_t REGISTER(nsmid)
{
    return services()->core_count;
}
/* Metal does not say where a block runs. */
uint32_t REGISTER(smid)
{
    return block_index() % services()->core_count;
}
uint32_t REGISTER(dynamic_smem_size)
{
    return __cupel_launch_header()->dynamic_shared_bytes;
}

uint64_t REGISTER(clock64)
{
    uint32_t reads = 0;
    if (is_first_active_lane())
        reads = fetch_relaxed(add, &counters()->clock_reads, 1);
    return ((uint64_t)__msl_broadcast_first(reads) + 1) * TICKS_PER_READ;
}

uint32_t REGISTER(clock)
{
    return (uint32_t)__cupel_nvvm_read_ptx_sreg_clock64();
}
uint64_t REGISTER(globaltimer)
{
    return __cupel_nvvm_read_ptx_sreg_clock64();
}
uint32_t REGISTER(globaltimer_lo)
{
    return (uint32_t)__cupel_nvvm_read_ptx_sreg_clock64();
}

/* PTX allows any delay from none to twice the request. */
void __cupel_nvvm_nanosleep(uint32_t nanoseconds)
{
    (void)nanoseconds;
}
