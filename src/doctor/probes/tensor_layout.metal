// A cooperative tensor of 16 x 32 is laid out over the lanes as on M5.
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
#include <metal_tensor>

kernel void probe(PROBE_PARAMETERS)
{
    namespace operations = mpp::tensor_ops;
    using Tile = tensor<threadgroup half, dextents<int, 2>, tensor_inline>;
    constexpr auto shape = operations::matmul2d_descriptor(16, 32, 16, false, true, false);
    operations::matmul2d<shape, execution_simdgroup> product;
    auto result = product.get_destination_cooperative_tensor<Tile, Tile, float>();
    check(result.get_capacity() == 16);
    for (ushort slot = 0; slot < result.get_capacity(); slot++) {
        auto place = result.get_multidimensional_index(slot);
        uint row = (lane >> 1 & 3u) + 4u * (lane >> 4) + 8u * (slot >> 2 & 1u);
        uint column = 8u * (lane >> 3 & 1u) + 4u * (lane & 1u) + (slot & 3u) + 16u * (slot >> 3);
        check(uint(place[0]) == column && uint(place[1]) == row);
    }
}
