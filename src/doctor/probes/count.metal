// Adds 1 to a word of each thread's own; for the probes that the host judges.
kernel void probe(PROBE_PARAMETERS, uint3 position [[thread_position_in_grid]])
{
    ((device any_uint *)inputs.scratch)[position.x] += 1u;
}
