/* Sparse matrices and vectors in the host's memory, in double precision. */
#ifndef CUPEL_LIBS_CUSOLVER_SPARSE_MATRIX_H
#define CUPEL_LIBS_CUSOLVER_SPARSE_MATRIX_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

/* Memory that is freed in bulk. Unlike an arena it may run out, and then remembers so. */
typedef struct {
    struct PoolBlock *blocks;
    bool failed;
} Pool;

/* Zeroed. NULL if this or any earlier request has failed. */
void *pool_take(Pool *pool, size_t count, size_t size);
int *pool_integers(Pool *pool, size_t count);
void pool_free(Pool *pool);

typedef double complex Scalar;

typedef struct {
    void *items; /* of Scalar, or else of double */
    bool is_complex;
} Vector;

Vector vector_new(Pool *pool, size_t count, bool is_complex);

static inline Scalar vector_get(Vector vector, size_t place)
{
    return vector.is_complex ? ((Scalar *)vector.items)[place] : ((double *)vector.items)[place];
}

static inline void vector_set(Vector vector, size_t place, Scalar value)
{
    if (vector.is_complex)
        ((Scalar *)vector.items)[place] = value;
    else
        ((double *)vector.items)[place] = creal(value);
}

static inline void vector_add(Vector vector, size_t place, Scalar value)
{
    vector_set(vector, place, vector_get(vector, place) + value);
}

/* A matrix as entries in any order. Those that share a place add up. */
typedef struct {
    int height, width, count;
    int *rows, *columns;
    Vector values;
} Entries;

Entries entries_new(Pool *pool, int height, int width, size_t room, bool is_complex);
void entries_push(Entries *entries, int row, int column, Scalar value);
/* Subtracts `shift` from the diagonal, by an entry for each column. */
void entries_shift(Entries *entries, Scalar shift);
/* Moves row row_order[i] to row i, and likewise the columns. False if either is no permutation, or
 * the pool has failed. */
bool entries_permute(Pool *pool, Entries *entries, const int *row_order, const int *column_order);

/* The items whose key is k are members[starts[k]] to members[starts[k + 1] - 1]. */
typedef struct {
    int *starts, *members;
} Groups;

#define FOR_MEMBERS(item, groups, key)                              \
    for (const int *item = (groups).members + (groups).starts[key]; \
         item < (groups).members + (groups).starts[(key) + 1]; item++)

Groups entries_by_column(Pool *pool, const Entries *entries);
/* Within a row, by column. */
Groups entries_by_row(Pool *pool, const Entries *entries);

/* A matrix that grows by a column at a time. */
typedef struct {
    size_t *starts, count, room;
    int *rows;
    Vector values;
} Columns;

Columns columns_new(Pool *pool, int width, bool is_complex);
/* Makes the next column, `column`, of `scale` times the values that `from` has in these rows, and
 * clears those. */
bool columns_append(Pool *pool, Columns *matrix, int column, const int *rows, int count,
                    Vector from, Scalar scale);
/* vector -= factor * column */
void column_subtract(const Columns *matrix, int column, Scalar factor, Vector vector);
/* column^H vector */
Scalar column_dot(const Columns *matrix, int column, Vector vector);

#endif
