#include "libs/cusolver/sparse/factors.h"

#include <math.h>

typedef struct {
    Pool *pool;
    Factors factors;
    const Entries *matrix;
    Groups columns;
    Vector below, above; /* the column at hand, by the matrix's rows and by those of `upper` */
    /* The earlier columns that act on it are reached[first] and on, in the order that they do. */
    int *reached, first;
    int *rows, row_count; /* its rows that no earlier column has taken for a pivot */
    int *owners;          /* for each row, 1 + the first column that took it, or else 0 */
    int *parents;         /* for each column, the first later one that it acted on, or else 0 */
    int *column_marks, *row_marks; /* 1 + the last column that met each */
    int *path;
    size_t *resumes;
} Elimination;

static void note_row(Elimination *e, int row, int column)
{
    if (e->row_marks[row] <= column)
        e->rows[e->row_count++] = row;
    e->row_marks[row] = column + 1;
}

/* Reaches the way up the elimination tree from `start`, and hangs its top under `column`. */
static void climb(Elimination *e, int start, int column)
{
    int length = 0;
    for (int at = start; at != column && e->column_marks[at] <= column; at = e->parents[at]) {
        e->column_marks[at] = column + 1;
        e->path[length++] = at;
        if (!e->parents[at])
            e->parents[at] = column;
    }
    while (length)
        e->reached[--e->first] = e->path[--length];
}

static bool append_upper(Elimination *e, int column)
{
    return columns_append(e->pool, &e->factors.upper, column, e->reached + e->first,
                          e->factors.width - e->first, e->above, 1);
}

static bool eliminate_cholesky(Elimination *e, int column)
{
    Factors *factors = &e->factors;
    double square = 0;
    FOR_MEMBERS (entry, e->columns, column) {
        int row = e->matrix->rows[*entry];
        Scalar value = conj(vector_get(e->matrix->values, *entry));
        if (row == column)
            square += creal(value);
        if (row < column) {
            vector_add(e->above, row, value);
            climb(e, row, column);
        }
    }
    for (const int *j = e->reached + e->first; j < e->reached + factors->width; j++) {
        Scalar value = (vector_get(e->above, *j) - column_dot(&factors->upper, *j, e->above)) /
                       creal(vector_get(factors->diagonal, *j));
        vector_set(e->above, *j, value);
        square -= creal(value * conj(value));
    }
    if (square > 0 && append_upper(e, column)) {
        vector_set(factors->diagonal, column, sqrt(square));
        return true;
    }
    for (int rest = column; rest < factors->width; rest++)
        factors->upper.starts[rest + 1] = factors->upper.count;
    return false;
}

/* Applies step `j` of LU or QR to `vector`, and takes its pivot row's value out. */
static Scalar apply_step(const Factors *factors, int j, Vector vector)
{
    int pivot = factors->pivots[j];
    if (pivot < 0)
        return 0;
    Scalar factor = factors->method == SPARSE_QR ? 2 * column_dot(&factors->lower, j, vector)
                                                 : vector_get(vector, pivot);
    column_subtract(&factors->lower, j, factor, vector);
    Scalar value = vector_get(vector, pivot);
    vector_set(vector, pivot, 0);
    return value;
}

static bool apply_reached(Elimination *e, int column)
{
    FOR_MEMBERS (entry, e->columns, column)
        vector_add(e->below, e->matrix->rows[*entry], vector_get(e->matrix->values, *entry));
    for (const int *j = e->reached + e->first; j < e->reached + e->factors.width; j++)
        vector_set(e->above, *j, apply_step(&e->factors, *j, e->below));
    return append_upper(e, column);
}

static int largest_row(const Elimination *e)
{
    int best = 0;
    double largest = 0;
    for (int i = 0; i < e->row_count; i++) {
        double size = cabs(vector_get(e->below, e->rows[i]));
        if (size > largest) {
            largest = size;
            best = i;
        }
    }
    return best;
}

/* A reflection takes the rows that start in its column, and those that its children left over. */
static bool eliminate_qr(Elimination *e, int column)
{
    Factors *factors = &e->factors;
    FOR_MEMBERS (entry, e->columns, column) {
        int row = e->matrix->rows[*entry];
        if (!e->owners[row]) {
            e->owners[row] = column + 1;
            note_row(e, row, column);
        }
        climb(e, e->owners[row] - 1, column);
    }
    for (const int *j = e->reached + e->first; j < e->reached + factors->width; j++)
        if (e->parents[*j] == column)
            for (size_t i = factors->lower.starts[*j]; i < factors->lower.starts[*j + 1]; i++)
                if (factors->lower.rows[i] != factors->pivots[*j])
                    note_row(e, factors->lower.rows[i], column);
    if (!apply_reached(e, column))
        return false;

    double norm = 0, scale = 0;
    for (int i = 0; i < e->row_count; i++)
        norm = hypot(norm, cabs(vector_get(e->below, e->rows[i])));
    int pivot = factors->pivots[column] = e->row_count ? e->rows[largest_row(e)] : -1;
    if (norm > 0) {
        Scalar head = vector_get(e->below, pivot), image = -head / cabs(head) * norm;
        vector_set(factors->diagonal, column, image);
        vector_add(e->below, pivot, -image);
        scale = 1 / (sqrt(2 * norm) * sqrt(norm + cabs(head)));
    }
    return columns_append(e->pool, &factors->lower, column, e->rows, e->row_count, e->below, scale);
}

/* Searches depth first from a row, through the multipliers of the columns that own the rows. */
static void search(Elimination *e, int row, int column)
{
    const Columns *lower = &e->factors.lower;
    int depth = 0;
    for (;;) {
        int owner = e->owners[row] - 1;
        if (owner < 0) {
            note_row(e, row, column);
        } else if (e->column_marks[owner] <= column) {
            e->column_marks[owner] = column + 1;
            e->path[depth] = owner;
            e->resumes[depth++] = lower->starts[owner];
        }
        while (depth && e->resumes[depth - 1] == lower->starts[e->path[depth - 1] + 1])
            e->reached[--e->first] = e->path[--depth];
        if (!depth)
            return;
        row = lower->rows[e->resumes[depth - 1]++];
    }
}

static bool eliminate_lu(Elimination *e, int column, double threshold)
{
    FOR_MEMBERS (entry, e->columns, column)
        search(e, e->matrix->rows[*entry], column);
    for (int row = 0; !e->row_count; row++)
        if (!e->owners[row])
            note_row(e, row, column);
    if (!apply_reached(e, column))
        return false;

    int best = largest_row(e);
    double own = cabs(vector_get(e->below, column));
    if (own > 0 && own >= threshold * cabs(vector_get(e->below, e->rows[best])))
        for (int i = 0; i < e->row_count; i++)
            best = e->rows[i] == column ? i : best;
    int pivot = e->factors.pivots[column] = e->rows[best];
    Scalar value = vector_get(e->below, pivot);
    e->rows[best] = e->rows[--e->row_count];
    e->owners[pivot] = column + 1;
    vector_set(e->below, pivot, 0);
    vector_set(e->factors.diagonal, column, value);
    return columns_append(e->pool, &e->factors.lower, column, e->rows, e->row_count, e->below,
                          value != 0 ? 1 / value : 0);
}

Factors factors_compute(Pool *pool, SparseMethod method, const Entries *matrix, double threshold)
{
    Entries source = *matrix;
    if (method == SPARSE_CHOLESKY) {
        source.rows = matrix->columns;
        source.columns = matrix->rows;
    }
    int height = source.height, width = source.width;
    bool is_complex = source.values.is_complex;
    Pool scratch = {0};
    Elimination e = {
        .pool = pool,
        .factors = {method, height, width, columns_new(pool, width, is_complex),
                    vector_new(pool, width, is_complex), columns_new(pool, width, is_complex),
                    pool_integers(pool, width)},
        .matrix = &source,
        .columns = entries_by_column(&scratch, &source),
        .below = vector_new(&scratch, height, is_complex),
        .above = vector_new(&scratch, width, is_complex),
        .reached = pool_integers(&scratch, width),
        .rows = pool_integers(&scratch, height),
        .owners = pool_integers(&scratch, height),
        .parents = pool_integers(&scratch, width),
        .column_marks = pool_integers(&scratch, width),
        .row_marks = pool_integers(&scratch, height),
        .path = pool_integers(&scratch, width),
        .resumes = pool_take(&scratch, width, sizeof(size_t)),
    };
    pool->failed |= scratch.failed;
    bool goes_on = !pool->failed;
    for (int column = 0; goes_on && column < width; column++) {
        e.first = width;
        e.row_count = 0;
        goes_on = method == SPARSE_LU   ? eliminate_lu(&e, column, threshold)
                  : method == SPARSE_QR ? eliminate_qr(&e, column)
                                        : eliminate_cholesky(&e, column);
    }
    pool_free(&scratch);
    return e.factors;
}

int factors_singularity(const Factors *factors, double tolerance)
{
    for (int j = 0; j < factors->width; j++)
        if (!(cabs(vector_get(factors->diagonal, j)) > fmax(tolerance, 0)))
            return j;
    return -1;
}

void factors_solve(const Factors *factors, Vector b, Vector x)
{
    for (int j = 0; j < factors->width; j++) {
        if (factors->method == SPARSE_CHOLESKY)
            vector_set(x, j,
                       (vector_get(b, j) - column_dot(&factors->upper, j, x)) /
                           vector_get(factors->diagonal, j));
        else
            vector_set(x, j, apply_step(factors, j, b));
    }
    for (int j = factors->width; j--;) {
        vector_set(x, j, vector_get(x, j) / vector_get(factors->diagonal, j));
        column_subtract(&factors->upper, j, vector_get(x, j), x);
    }
}
