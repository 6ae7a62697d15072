// What the kernels of an Operation share: which tile a block has, and what follows its sums.
#ifndef CUPEL_LIBS_CUBLAS_KERNELS_OPERATION_CUH
#define CUPEL_LIBS_CUBLAS_KERNELS_OPERATION_CUH

#include "libs/cublas/kernels/view.cuh"

template <class T> BOTH T least(T a, T b)
{
    return a < b ? a : b;
}
template <class T> BOTH T greatest(T a, T b)
{
    return a > b ? a : b;
}

template <class... Others>
cudaError_t launch_tiles(void (*kernel)(Operation, Others...), TileSize tile, cudaStream_t stream,
                         const Operation &operation, Others... others)
{
    int64_t blocks = divide_up(operation.rows, tile.rows) *
                     divide_up(operation.columns, tile.columns) * operation.slices *
                     operation.batches;
    return launch_blocks(kernel, blocks, {WarpSize, Warps}, stream, operation, others...);
}

struct Place {
    int64_t row, column; // of the tile's first element
    unsigned batch, output_batch;
    int64_t first, last; // the block's part of the depth
    bool is_stored;      // some of the tile lies on D's stored diagonals

    DEVICE Place(const Operation &operation, int rows, int columns)
    {
        unsigned row_tiles = uint64_t(operation.rows + rows - 1) / rows;
        unsigned column_tiles = uint64_t(operation.columns + columns - 1) / columns;
        unsigned rest = blockIdx.x / row_tiles, slices = operation.slices;
        row = int64_t(blockIdx.x % row_tiles) * rows;
        column = int64_t(rest % column_tiles) * columns;
        output_batch = rest / column_tiles;
        batch = output_batch / slices;
        first = output_batch % slices * operation.slice_depth;
        last = least(operation.depth, first + operation.slice_depth);
        is_stored =
            row - column - columns < operation.d.below && column - row - rows < operation.d.above;
    }

    // Leaves out the depth at which the tile's rows of A hold only zeros.
    DEVICE void keep_to_band(const Matrix &a, int rows)
    {
        int64_t reach = greatest(a.below, a.above);
        first = greatest(first, row - (a.symmetry ? reach : a.below));
        last = least(last, row + rows + (a.symmetry ? reach : a.above));
    }
};

// GELU in its tanh form, or its slope.
DEVICE float gelu(float x, bool slope)
{
    constexpr float Scale = 0.7978845608f, Cubic = 0.044715f;
    float t = tanhf(Scale * x * (1 + Cubic * x * x));
    return slope ? 0.5f * (1 + t + x * (1 - t * t) * Scale * (1 + 3 * Cubic * x * x))
                 : 0.5f * x * (1 + t);
}

// Turns sums into elements of D.
template <class T, bool WholeColumns = false> struct Output {
    const Operation &operation;
    T alpha, beta;
    View<T, WholeColumns> c, d, bias;

    DEVICE Output(const Operation &operation, const Place &place)
        : operation(operation), alpha(value_of<T>(operation.alpha)),
          beta(value_of<T>(operation.beta)), c(operation.c, place.batch),
          d(operation.d, place.output_batch), bias(operation.bias, place.batch), batch(place.batch)
    {
    }

    DEVICE bool has(int64_t row, int64_t column) const
    {
        return row < operation.rows && column < operation.columns && d.stores(row, column);
    }

    template <class Sum> DEVICE T linear(int64_t row, int64_t column, Sum sum) const
    {
        T value = blend(alpha, sum, beta, [&] { return c.get_stored(row, column); });
        if constexpr (is<T, float>)
            if (bias.data)
                value += bias.get_stored(row, column);
        return value;
    }

    // All lanes call this together, with consecutive rows from a multiple of 32.
    DEVICE void write(int64_t row, int64_t column, T sum) const
    {
        bool inside = has(row, column);
        T value = inside ? linear(row, column, [=] { return sum; }) : T(0);
        if constexpr (is<T, float>)
            if (operation.activation)
                value = activate(row, column, inside, value);
        if (inside)
            d.set(row, column, value);
    }

  private:
    unsigned batch;

    DEVICE float activate(int64_t row, int64_t column, bool inside, float value) const
    {
        Activation activation = operation.activation;
        View<float, true> saved(operation.saved, batch);
        unsigned positive = __ballot_sync(WholeWarp, value > 0);
        if (!inside)
            return value;
        if (activation == GELU || activation == GELU_GRADIENT) {
            if (activation == GELU && saved.data)
                saved.set(row, column, value);
            float result = gelu(activation == GELU ? value : saved.get_stored(row, column),
                                activation != GELU);
            return activation == GELU ? result : result * value;
        }
        uint8_t *bits = static_cast<uint8_t *>(saved.data) + saved.even_index(row >> 3, column);
        if (activation == RELU_GRADIENT)
            return *bits >> threadIdx.x % 8 & 1 ? value : 0;
        if (saved.data && threadIdx.x % 8 == 0)
            *bits = positive >> threadIdx.x;
        return value < 0 ? 0 : value;
    }
};

#endif
