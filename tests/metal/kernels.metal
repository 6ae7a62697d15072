// The kernels of the stand-in's own tests.
#include <metal_stdlib>
using namespace metal;

constant uint seven [[function_constant(0)]];

struct Padded {
    ulong wide;
    uint narrow;
};

kernel void append_digit(device uint *words [[buffer(0)]], constant uint &digit [[buffer(1)]])
{
    words[0] = words[0] * 10u + digit;
}

kernel void store_constant(device uint *words [[buffer(0)]]) { words[0] = seven; }

kernel void take_struct(device uint *words [[buffer(0)]], constant Padded &padded [[buffer(1)]])
{
    words[0] = padded.narrow;
}

kernel void write_through(constant ulong &address [[buffer(1)]]) { *(device uint *)address = 1u; }

[[max_total_threads_per_threadgroup(64)]] kernel void capped(device uint *words [[buffer(0)]])
{
    words[0] = 1u;
}

kernel void read_threadgroup(device uint *words [[buffer(0)]],
                             threadgroup uint *dynamic [[threadgroup(0)]],
                             uint index [[thread_index_in_threadgroup]])
{
    threadgroup uint fixed[1024];
    fixed[words[1] + 1u] = 1u;
    threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
    words[2] = fixed[index];
    words[3] = dynamic[index];
}

kernel void halve(device float *values [[buffer(0)]]) { values[0] = values[0] * 0.5f; }

// Each of these runs as two threadgroups. Whichever comes second reads word 1, which the first
// has set, into word 2.
static bool comes_first(device atomic_uint *ticket)
{
    return atomic_fetch_add_explicit(ticket, 1u, memory_order_relaxed) == 0u;
}

static void fence()
{
    atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device);
}

kernel void hand_over_plainly(device uint *words [[buffer(0)]], uint3 group [[threadgroup_position_in_grid]])
{
    if (group.x == 1u)
        words[1] = 5u;
    fence();
    if (!comes_first((device atomic_uint *)words))
        words[2] = words[1];
}

kernel void hand_over_unfenced(device uint *words [[buffer(0)]], uint3 group [[threadgroup_position_in_grid]])
{
    coherent(device) device uint *shared = (coherent(device) device uint *)(ulong)words;
    if (group.x == 1u)
        shared[1] = 5u;
    if (!comes_first((device atomic_uint *)words))
        shared[2] = shared[1];
}

kernel void hand_over_properly(device uint *words [[buffer(0)]], uint3 group [[threadgroup_position_in_grid]])
{
    coherent(device) device uint *shared = (coherent(device) device uint *)(ulong)words;
    if (group.x == 1u)
        shared[1] = 5u;
    fence();
    if (!comes_first((device atomic_uint *)words)) {
        fence();
        shared[2] = shared[1];
    }
}

// Each threadgroup waits a while for all the others to start, and counts in word 1 if they did.
kernel void meet(device atomic_uint *words [[buffer(0)]], uint3 groups [[threadgroups_per_grid]])
{
    atomic_fetch_add_explicit(words, 1u, memory_order_relaxed);
    for (uint spin = 0u; spin < 1000u; spin++) {
        if (atomic_load_explicit(words, memory_order_relaxed) == groups.x) {
            atomic_fetch_add_explicit(words + 1, 1u, memory_order_relaxed);
            return;
        }
    }
}
