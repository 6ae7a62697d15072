/* Copies, products and triangular solves, which cuBLAS's kernels do. */
#include "libs/cusolver/algebra.h"

#include "libs/cublas/engine.h"

Block take_block(Work *work, cudaDataType type, int64_t rows, int64_t columns)
{
    void *data = steps_take(&work->steps, work->batches * rows * columns, data_type_size(type));
    return block_dense(data, type, rows, columns, rows);
}

static Queue queue_of(const Work *work)
{
    return (Queue){.stream = work->steps.stream, .processors = work->processors};
}

static void operate(Work *work, void (*operation)(Queue *, Operation), int alpha, Block a, Matrix b,
                    int beta, Block c)
{
    if (!steps_active(&work->steps))
        return;
    Queue queue = queue_of(work);
    operation(&queue, (Operation){.type = work->type,
                                  .rows = c.rows,
                                  .columns = c.columns,
                                  .depth = a.columns,
                                  .batches = work->batches,
                                  .alpha = blas_constant(alpha),
                                  .beta = blas_constant(beta),
                                  .a = a.view,
                                  .b = b,
                                  .c = c.view,
                                  .d = c.view});
    steps_record(&work->steps, queue.error);
}

void copy_block(Work *work, Block from, Block to)
{
    operate(work, blas_combine, 1, from, matrix_ones(), 0, to);
}

void set_identity(Work *work, Block to, int64_t shift)
{
    Block identity = {matrix_ones(), to.rows, to.columns};
    identity.view.below = shift, identity.view.above = -shift;
    copy_block(work, identity, to);
}

void multiply(Work *work, int alpha, Block a, Block b, int beta, Block c)
{
    operate(work, blas_multiply, alpha, a, b.view, beta, c);
}

void solve(Work *work, Block triangle, Block b)
{
    if (!steps_active(&work->steps))
        return;
    Queue queue = queue_of(work);
    blas_solve(&queue, b.rows, b.columns, work->batches, blas_constant(1), triangle.view, b.view);
    steps_record(&work->steps, queue.error);
}
