/* The operands of cuSPARSE's kernels, and the steps that launch them. */
#ifndef CUPEL_LIBS_CUSPARSE_KERNELS_H
#define CUPEL_LIBS_CUSPARSE_KERNELS_H

#include "libs/common/steps.h"

#include <limits.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Kernels count in 32 bits, and their last block may run past the end. */
enum { LARGEST_COUNT = INT_MAX - 65535 };

/* An array of 32-bit or 64-bit indices that count from `base`. Without `words`, 0, 1, 2 and so on.
 */
typedef struct {
    int *words;
    int wide, base;
} Indices;

/* One coordinate of each entry: listed, or else given by the offsets of `lines` rows or columns. */
typedef struct {
    Indices list;
    int lines; /* the coordinate is below this */
    int compressed;
} Keys;

typedef struct {
    void *data;
    cudaDataType type;
    int conjugated;
} Values;

/* A sparse matrix as it is stored. */
typedef struct {
    int count;
    Keys rows, columns;
    Values values;
} Entries;

/* A sparse matrix by rows. Entry i has the value at order[i]. */
typedef struct {
    int rows, count;
    Indices offsets, columns, order;
    Values values;
} Rows;

typedef struct {
    int rows, columns;
    int64_t row_step, column_step;
    Values values;
} Dense;

/* A number in the compute type: at `device`, or else in `words`. */
typedef struct {
    const void *device;
    unsigned words[4];
} Scalar;

/* result = alpha * something + beta * result */
typedef struct {
    cudaDataType compute_type;
    Scalar alpha, beta;
} Scaling;

/* The rows of a triangular matrix in levels, each of which depends only on earlier ones. */
typedef struct {
    int rows;
    int *order, *starts; /* of the levels in `order`; the last is `rows` */
    int *host_starts;    /* owned; NULL if the analysis was captured in a graph */
} Schedule;

typedef struct {
    Rows matrix;
    int upper, unit;
    void *diagonal;
    Schedule schedule;
} Triangle;

typedef struct {
    int cholesky, boosts;
    Scalar tolerance, boost;
    int *diagonal;        /* each row's entry, or -1 */
    unsigned *zero_pivot; /* the first such row, or UINT_MAX */
    Schedule schedule;
} Incomplete;

/* Systems with `reach` diagonals on each side. Column j of each operand belongs to system j, except
 * that a single matrix serves every right-hand side. */
typedef struct {
    int reach;
    const void *diagonals[5];
    Dense shape, solutions;
} Banded;

/* The nonzeros to pick out of `sparse`, or of `dense` if that has no offsets. */
typedef struct {
    Rows sparse;
    Dense dense;
    Scalar threshold;
} Selection;

/* indices.cu */

/* out[i] = keys[order[i]] */
void gather_keys(Steps *steps, Keys keys, Indices order, int count, Indices out);
/* The offsets of the lines, given an order that sorts the keys. */
void find_offsets(Steps *steps, Keys keys, Indices order, int count, Indices offsets);
/* Sorts `order` stably by keys[order[i]], which may reach keys.lines. `spare` is as long. */
void sort_by_keys(Steps *steps, Keys keys, int count, int *order, int *spare);
/* Replaces `lines` counts by `lines + 1` offsets, which stop growing at INT_MAX. */
void sum_counts(Steps *steps, int *counts, int lines);
/* to[to_order[i]] = from[from_order[i]], or zero where from_order[i] is negative. */
void move_values(Steps *steps, Values from, Indices from_order, int count, void *to,
                 Indices to_order);
void write_dense(Steps *steps, Entries sparse, Dense dense);

/* multiply.cu */

/* Cuts the work on `a` into equal tiles, for multiply_rows. */
const int *find_tiles(Steps *steps, Rows a, cudaDataType compute_type);
void multiply_rows(Steps *steps, Scaling scaling, Rows a, const int *tiles, Dense b, Dense c);
void sample_product(Steps *steps, Scaling scaling, Dense a, Dense b, Entries c);
/* y = alpha * x + beta * y, or else a rotation with cosine alpha and sine beta. */
void combine_vectors(Steps *steps, Scaling scaling, bool rotate, Entries x, Dense y);

/* combine.cu. A first pass writes `counts`, and a second, without them, the entries of `c`. */

void select_entries(Steps *steps, cudaDataType compute_type, Selection from, int *counts, Rows c);
void add_rows(Steps *steps, Scaling scaling, Rows a, Rows b, int *counts, Rows c);
/* `cursors` has room for an index to each entry of `a`. */
void multiply_patterns(Steps *steps, Rows a, Rows b, int *cursors, int *counts, Rows c);
void multiply_values(Steps *steps, Scaling scaling, Rows a, Rows b, Rows c);
void count_products(Steps *steps, Rows a, Rows b, int64_t *total);

/* solve.cu */

/* Writes the schedule's arrays on the device, and its number of levels. */
void find_levels(Steps *steps, Rows matrix, Rows transpose, bool upper, Schedule schedule,
                 int *levels);
/* `missing`, unless NULL, is lowered to the first row without one. */
void find_diagonal(Steps *steps, Rows matrix, int *diagonal, unsigned *missing);
void solve_triangle(Steps *steps, Triangle triangle, Scalar alpha, Dense b, Dense x);
void factor_incomplete(Steps *steps, Incomplete factor, Rows matrix);
void solve_banded(Steps *steps, Banded systems);

#ifdef __cplusplus
}
#endif

#endif
