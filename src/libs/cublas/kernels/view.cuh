// How kernels read and write the views and factors of the host.
#ifndef CUPEL_LIBS_CUBLAS_KERNELS_VIEW_CUH
#define CUPEL_LIBS_CUBLAS_KERNELS_VIEW_CUH

#include "libs/common/device.cuh"
#include "libs/cublas/kernels.h"

// Most blocks are WarpSize x Warps threads, so threadIdx.x is the lane and threadIdx.y the warp.
constexpr int Warps = 8, Threads = WarpSize * Warps;

template <class T, class U> constexpr bool is = __is_same(T, U);

// Calls `visit` with a zero of the type that computes as `type` does.
template <class Visit> cudaError_t with_type(cudaDataType type, Visit visit)
{
    switch (type) {
    case CUDA_R_32F: return visit(float());
    case CUDA_R_64F: return visit(double());
    case CUDA_C_32F: return visit(Complex<float>());
    case CUDA_C_64F: return visit(Complex<double>());
    default: return cudaErrorNotSupported;
    }
}

// Launches so many blocks in a row.
template <class... Arguments>
cudaError_t launch_blocks(void (*kernel)(Arguments...), int64_t blocks, dim3 block,
                          cudaStream_t stream, typename NotDeduced<Arguments>::Type... arguments)
{
    if (blocks > INT32_MAX)
        return cudaErrorInvalidConfiguration;
    return launch(kernel, {unsigned(blocks), block, stream}, arguments...);
}

// Calls `visit` with `data` as an array of its `type`, which arithmetic in T can hold.
template <class T, class Visit>
DEVICE void with_elements(void *data, cudaDataType type, Visit visit)
{
    if constexpr (is<T, float>) {
        if (type == CUDA_R_16F)
            return visit(static_cast<__half *>(data));
        if (type == CUDA_R_16BF)
            return visit(static_cast<__nv_bfloat16 *>(data));
    }
    visit(static_cast<T *>(data));
}

template <class T> DEVICE T load(const void *data, cudaDataType type, int64_t index)
{
    if constexpr (is<T, float> || is<T, int>)
        if (type == CUDA_R_8I)
            return static_cast<const int8_t *>(data)[index];
    T value;
    with_elements<T>(const_cast<void *>(data), type,
                     [&](auto *elements) { value = T(elements[index]); });
    return value;
}

template <class T> DEVICE void store(void *data, cudaDataType type, int64_t index, T value)
{
    with_elements<T>(data, type, [&](auto *elements) { elements[index] = value; });
}

template <class T> DEVICE T conjugate_if(T value, bool condition)
{
    return condition ? conjugate(value) : value;
}

template <class T> DEVICE T value_of(const Scalar &scalar)
{
    auto known = [&](int part) -> Real<T> {
        if constexpr (is<T, int>)
            return scalar.integer;
        else if constexpr (is<Real<T>, float>)
            return scalar.narrow[part];
        else
            return scalar.wide[part];
    };
    auto part = [&](int index) {
        return scalar.device ? load<Real<T>>(scalar.device, scalar.type, index) : known(index);
    };
    if constexpr (is_complex<T>) {
        bool is_real = scalar.type != CUDA_C_32F && scalar.type != CUDA_C_64F;
        return conjugate_if(T(part(0), is_real ? 0 : part(1)), scalar.conjugate);
    } else {
        return part(0);
    }
}

// A factor of 1 keeps every bit, and a real one does not mix infinite parts.
template <class T> DEVICE T scaled(T factor, T value)
{
    if constexpr (is_complex<T>)
        if (factor.y != 0)
            return factor * value;
    return real_part(factor) == 1 ? value : real_part(factor) * value;
}

// alpha x + beta y, which asks for no term that has a factor of zero.
template <class T, class X, class Y> DEVICE T blend(T alpha, X x, T beta, Y y)
{
    T sum = alpha == T(0) ? T(0) : scaled(alpha, x());
    if (beta == T(0))
        return sum;
    T kept = scaled(beta, y());
    return alpha == T(0) ? kept : sum + kept;
}

template <class T> DEVICE void multiply_add(T &sum, T a, T b)
{
    if constexpr (is_complex<T>)
        sum = {fma(-a.y, b.y, fma(a.x, b.x, sum.x)), fma(a.y, b.x, fma(a.x, b.y, sum.y))};
    else if constexpr (is<T, int>)
        sum = unsigned(sum) + unsigned(a * b);
    else
        sum = fma(a, b, sum);
}

// What BLAS ranks elements by.
template <class T> DEVICE Real<T> absolute_parts(T value)
{
    if constexpr (is_complex<T>)
        return fabs(value.x) + fabs(value.y);
    else
        return fabs(value);
}

// One batch of a matrix. With WholeColumns, its row step is 1 and it is not packed.
template <class T, bool WholeColumns = false> struct View {
    const Matrix &matrix;
    void *data;
    int64_t offset;

    DEVICE View(const Matrix &matrix, int64_t batch)
        : matrix(matrix),
          data(matrix.listed && matrix.data ? static_cast<void **>(matrix.data)[batch]
                                            : matrix.data),
          offset(matrix.offset + batch * matrix.batch_step)
    {
    }

    // Where an element lies if the matrix is not packed.
    DEVICE int64_t even_index(int64_t row, int64_t column) const
    {
        return offset + (WholeColumns ? row : row * matrix.row_step) + column * matrix.column_step;
    }

    DEVICE int64_t index(int64_t row, int64_t column) const
    {
        int64_t index = even_index(row, column);
        if (!WholeColumns && (matrix.row_growth || matrix.column_growth)) {
            uint64_t line = matrix.row_growth ? row : column;
            index += (matrix.row_growth + matrix.column_growth) * int64_t(line * (line + 1) / 2);
        }
        return index;
    }

    // The element itself, in a matrix of T that is not packed.
    DEVICE T &at(int64_t row, int64_t column) const
    {
        return static_cast<T *>(data)[even_index(row, column)];
    }

    DEVICE bool stores(int64_t row, int64_t column) const
    {
        return matrix.plain || (row - column <= matrix.below && column - row <= matrix.above);
    }

    DEVICE T get_stored(int64_t row, int64_t column) const
    {
        T value = load<T>(data, matrix.type, index(row, column));
        return conjugate_if(settled(value, row, column), matrix.conjugate);
    }

    DEVICE T get(int64_t row, int64_t column) const
    {
        bool mirrored = false;
        if (!matrix.plain) {
            mirrored = matrix.symmetry && !stores(row, column);
            int64_t shift = mirrored ? column - row : 0;
            row += shift, column -= shift;
            if (!stores(row, column))
                return T(0);
            if (matrix.ones || (matrix.unit_diagonal && row == column))
                return T(1);
        }
        return conjugate_if(get_stored(row, column), mirrored && matrix.symmetry == HERMITIAN);
    }

    DEVICE void set(int64_t row, int64_t column, T value) const
    {
        store(data, matrix.type, index(row, column), settled(value, row, column));
    }

  private:
    // The diagonal of a Hermitian matrix is real, whatever is stored.
    DEVICE T settled(T value, int64_t row, int64_t column) const
    {
        return is_complex<T> && matrix.symmetry == HERMITIAN && row == column ? T(real_part(value))
                                                                              : value;
    }
};

#endif
