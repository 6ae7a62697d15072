/* cupel::warp_tile, under the name that programs written for mvcc use. */
#ifndef CUPEL_MVCC_TILE_CUH
#define CUPEL_MVCC_TILE_CUH

#include "../cupel/tile.cuh"

namespace mvcc
{
using cupel::warp_tile;
}

#endif
