// Each lane holds the two elements of a simdgroup_matrix that MLX expects it to.
kernel void probe(PROBE_PARAMETERS)
{
    threadgroup float tile[64];
    tile[lane] = float(lane);
    tile[lane + 32u] = float(lane + 32u);
    barrier();
    simdgroup_float8x8 matrix;
    simdgroup_load(matrix, tile, 8);
    uint row = (lane >> 1 & 3u) + 4u * (lane >> 4);
    uint column = 4u * (lane >> 3 & 1u) + 2u * (lane & 1u);
    check(matrix.thread_elements()[0] == float(row * 8u + column));
    check(matrix.thread_elements()[1] == float(row * 8u + column + 1u));
}
