/* The constants of an axis: roots of unity, the order of frequencies, and Bluestein's chirp. */
#include "libs/cufft/axis.h"

#include <math.h>
#include <stdlib.h>

/* The tables are laid out twice: without memory to measure them, and then to fill them in. */
typedef struct {
    const Axis *axis;
    char *host, *device;
    size_t size;
} Tables;

typedef struct {
    void *host, *device;
} Table;

static Table add_table(Tables *tables, size_t size)
{
    size_t start = tables->size;
    tables->size += divide_up(size, 16) * 16;
    return tables->host ? (Table){tables->host + start, tables->device + start} : (Table){0};
}

/* Stores scale * exp(-2 pi i power / order). Reducing to the nearest quarter turn in integers keeps
 * every root accurate, and the quarter turns exact. */
static void put_root(const Tables *tables, Table table, size_t index, uint64_t power,
                     uint64_t order, double scale)
{
    power %= order;
    uint64_t quarters = (4 * power + order / 2) / order;
    double angle = M_PI_2 * ((double)(4 * power) - (double)(quarters * order)) / (double)order;
    double cosine = scale * cos(angle), sine = scale * sin(angle);
    const double turned[] = {cosine, -sine, -cosine, sine};
    for (size_t part = 0; part < 2; part++)
        if (tables->axis->is_double)
            ((double *)table.host)[2 * index + part] = turned[(quarters + part) % 4];
        else
            ((float *)table.host)[2 * index + part] = (float)turned[(quarters + part) % 4];
}

static void *add_roots(Tables *tables, uint32_t count, uint64_t step, uint64_t order)
{
    Table table = add_table(tables, count * axis_point_size(tables->axis));
    for (uint32_t i = 0; table.host && i < count; i++)
        put_root(tables, table, i, i * step, order, 1);
    return table.device;
}

static void *add_places(Tables *tables, const Line *line)
{
    Table table = add_table(tables, line->length * sizeof(uint16_t));
    for (uint32_t frequency = 0; table.host && frequency < line->length; frequency++) {
        uint32_t place = 0, rest = frequency;
        for (uint64_t radices = line->radices; radices; radices >>= RADIX_BITS) {
            uint32_t radix = radices & MAX_RADIX;
            place = place * radix + rest % radix;
            rest /= radix;
        }
        ((uint16_t *)table.host)[frequency] = (uint16_t)place;
    }
    return table.device;
}

/* The chirp is exp(-pi i n^2 / length). The filter holds it for every difference between an
 * output's index and an input's, cyclically, divided by the size. */
static void add_convolution(Tables *tables, Axis *axis)
{
    Table chirp = add_table(tables, axis->length * axis_point_size(axis));
    Table filter = add_table(tables, axis->size * axis_point_size(axis));
    uint64_t order = 2 * (uint64_t)axis->length;
    for (uint64_t n = 0; chirp.host && n < axis->length; n++) {
        put_root(tables, chirp, n, n * n, order, 1);
        if (n < axis->outputs)
            put_root(tables, filter, n, n * n, order, 1.0 / axis->size);
        if (n > 0 && n < axis->inputs)
            put_root(tables, filter, axis->size - n, n * n, order, 1.0 / axis->size);
    }
    axis->chirp = chirp.device;
    axis->filter = filter.device;
}

static void lay_out(Tables *tables, Axis *axis)
{
    tables->size = 0;
    for (int i = 0; i < axis->digit_count; i++) {
        Line *line = &axis->digits[i];
        line->roots = add_roots(tables, line->length, 1, line->length);
        line->places = add_places(tables, line);
    }
    if (axis->digit_count > 1) {
        uint32_t shift = (uint32_t)ilogb(axis->size) / 2, fine = 1U << shift;
        axis->powers.shift = shift;
        axis->powers.coarse = add_roots(tables, divide_up(axis->size, fine), fine, axis->size);
        axis->powers.fine = add_roots(tables, fine, 1, axis->size);
    }
    if (axis_convolves(axis))
        add_convolution(tables, axis);
}

/* A stream of its own keeps planning from waiting for the user's work. */
static cudaError_t upload(const Tables *tables)
{
    cudaStream_t stream;
    cudaError_t status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (status != cudaSuccess)
        return status;
    status =
        cudaMemcpyAsync(tables->device, tables->host, tables->size, cudaMemcpyHostToDevice, stream);
    if (status == cudaSuccess && axis_convolves(tables->axis))
        status = axis_transform_filter(tables->axis, stream);
    cudaError_t finished = cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    return status != cudaSuccess ? status : finished;
}

cudaError_t axis_make_tables(Axis *axis)
{
    Tables tables = {.axis = axis};
    lay_out(&tables, axis);
    cudaError_t status = cudaMalloc(&axis->tables, tables.size);
    if (status != cudaSuccess)
        return status;
    tables.device = axis->tables;
    tables.host = calloc(1, tables.size);
    if (!tables.host)
        return cudaErrorMemoryAllocation;
    lay_out(&tables, axis);
    status = upload(&tables);
    free(tables.host);
    return status;
}
