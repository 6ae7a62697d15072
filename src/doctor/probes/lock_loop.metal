// Lanes that take and give back a lock within one turn of a loop do not block each other.
kernel void probe(PROBE_PARAMETERS, uint3 threads [[threads_per_grid]])
{
    device atomic_uint *lock = (device atomic_uint *)inputs.scratch;
    device atomic_uint *count = lock + 64;
    uint before = 0u;
    bool done = false;
    for (uint turn = 0u; !simd_all(done) && turn < 1000000u; turn++) {
        if (!done && atomic_exchange_explicit(lock, 1u, memory_order_relaxed) == 0u) {
            before = atomic_load_explicit(count, memory_order_relaxed);
            atomic_store_explicit(count, before + 1u, memory_order_relaxed);
#if __METAL_VERSION__ >= 320
            fence();
#else
            simdgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
#endif
            atomic_store_explicit(lock, 0u, memory_order_relaxed);
            done = true;
        }
    }
    // No two threads saw the same count.
    check(done && before < threads.x &&
          atomic_exchange_explicit(count + 1u + before, 1u, memory_order_relaxed) == 0u);
}
