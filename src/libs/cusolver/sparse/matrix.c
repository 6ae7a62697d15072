#include "libs/cusolver/sparse/matrix.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct PoolBlock {
    struct PoolBlock *next;
    max_align_t contents[];
};

void *pool_take(Pool *pool, size_t count, size_t size)
{
    bool may_fit = !pool->failed && count < SIZE_MAX / 2 / size;
    struct PoolBlock *block = may_fit ? calloc(1, sizeof *block + count * size) : NULL;
    pool->failed = !block;
    if (!block)
        return NULL;
    block->next = pool->blocks;
    pool->blocks = block;
    return block->contents;
}

int *pool_integers(Pool *pool, size_t count)
{
    return pool_take(pool, count, sizeof(int));
}

void pool_free(Pool *pool)
{
    for (struct PoolBlock *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *pool = (Pool){0};
}

static size_t item_size(bool is_complex)
{
    return is_complex ? sizeof(Scalar) : sizeof(double);
}

Vector vector_new(Pool *pool, size_t count, bool is_complex)
{
    return (Vector){pool_take(pool, count, item_size(is_complex)), is_complex};
}

Entries entries_new(Pool *pool, int height, int width, size_t room, bool is_complex)
{
    pool->failed |= room > INT_MAX;
    return (Entries){height,
                     width,
                     0,
                     pool_integers(pool, room),
                     pool_integers(pool, room),
                     vector_new(pool, room, is_complex)};
}

void entries_push(Entries *entries, int row, int column, Scalar value)
{
    entries->rows[entries->count] = row;
    entries->columns[entries->count] = column;
    vector_set(entries->values, (size_t)entries->count++, value);
}

void entries_shift(Entries *entries, Scalar shift)
{
    for (int i = 0; shift != 0 && i < entries->width; i++)
        entries_push(entries, i, i, -shift);
}

static bool renumber(Pool *pool, int *indices, int count, const int *order, int size)
{
    int *ranks = pool_integers(pool, (size_t)size); /* from 1 */
    for (int i = 0; ranks && i < size; i++) {
        if (order[i] < 0 || order[i] >= size || ranks[order[i]])
            return false;
        ranks[order[i]] = i + 1;
    }
    for (int i = 0; ranks && i < count; i++)
        indices[i] = ranks[indices[i]] - 1;
    return ranks;
}

bool entries_permute(Pool *pool, Entries *entries, const int *row_order, const int *column_order)
{
    return renumber(pool, entries->rows, entries->count, row_order, entries->height) &&
           renumber(pool, entries->columns, entries->count, column_order, entries->width);
}

/* A stable counting sort of the items, which come in the given order, or else in their own. */
static Groups group(Pool *pool, const int *keys, int count, int key_count, const int *order)
{
    Groups groups = {pool_integers(pool, (size_t)key_count + 1),
                     pool_integers(pool, (size_t)count)};
    if (pool->failed)
        return groups;
    for (int i = 0; i < count; i++)
        groups.starts[keys[i]]++;
    for (int key = 0; key < key_count; key++)
        groups.starts[key + 1] += groups.starts[key];
    for (int i = count; i--;) {
        int item = order ? order[i] : i;
        groups.members[--groups.starts[keys[item]]] = item;
    }
    return groups;
}

Groups entries_by_column(Pool *pool, const Entries *entries)
{
    return group(pool, entries->columns, entries->count, entries->width, NULL);
}

Groups entries_by_row(Pool *pool, const Entries *entries)
{
    return group(pool, entries->rows, entries->count, entries->height,
                 entries_by_column(pool, entries).members);
}

Columns columns_new(Pool *pool, int width, bool is_complex)
{
    return (Columns){.starts = pool_take(pool, (size_t)width + 1, sizeof(size_t)),
                     .values.is_complex = is_complex};
}

static bool make_room(Pool *pool, Columns *matrix, size_t wanted)
{
    if (wanted <= matrix->room)
        return true;
    int *rows = pool_integers(pool, 2 * wanted);
    Vector values = vector_new(pool, 2 * wanted, matrix->values.is_complex);
    if (pool->failed)
        return false;
    if (matrix->count) {
        memcpy(rows, matrix->rows, matrix->count * sizeof *rows);
        memcpy(values.items, matrix->values.items, matrix->count * item_size(values.is_complex));
    }
    *matrix = (Columns){matrix->starts, matrix->count, 2 * wanted, rows, values};
    return true;
}

bool columns_append(Pool *pool, Columns *matrix, int column, const int *rows, int count,
                    Vector from, Scalar scale)
{
    if (!make_room(pool, matrix, matrix->count + (size_t)count))
        return false;
    for (int i = 0; i < count; i++) {
        matrix->rows[matrix->count] = rows[i];
        vector_set(matrix->values, matrix->count++, scale * vector_get(from, rows[i]));
        vector_set(from, rows[i], 0);
    }
    matrix->starts[column + 1] = matrix->count;
    return true;
}

void column_subtract(const Columns *matrix, int column, Scalar factor, Vector vector)
{
    size_t i = matrix->starts[column], end = matrix->starts[column + 1];
    if (vector.is_complex) {
        for (Scalar *to = vector.items, *from = matrix->values.items; i < end; i++)
            to[matrix->rows[i]] -= factor * from[i];
    } else {
        for (double *to = vector.items, *from = matrix->values.items; i < end; i++)
            to[matrix->rows[i]] -= creal(factor) * from[i];
    }
}

Scalar column_dot(const Columns *matrix, int column, Vector vector)
{
    size_t i = matrix->starts[column], end = matrix->starts[column + 1];
    if (vector.is_complex) {
        Scalar sum = 0;
        for (const Scalar *left = matrix->values.items, *right = vector.items; i < end; i++)
            sum += conj(left[i]) * right[matrix->rows[i]];
        return sum;
    }
    double sum = 0;
    for (const double *left = matrix->values.items, *right = vector.items; i < end; i++)
        sum += left[i] * right[matrix->rows[i]];
    return sum;
}
