#include "libs/cufft/axis.h"

#include <assert.h>

static uint32_t without_factors_up_to(uint32_t number, uint32_t largest)
{
    for (uint32_t factor = 2; factor <= largest; factor++)
        while (number % factor == 0)
            number /= factor;
    return number;
}

/* A power of two is fastest, but may waste no more than a third. */
static uint32_t convolution_size(uint32_t least)
{
    uint32_t size = 1;
    while (size < least)
        size *= 2;
    if (size <= least + least / 3)
        return size;
    uint32_t unit = size < 64 ? 1 : size / 64;
    for (size = divide_up(least, unit) * unit; without_factors_up_to(size, 7) != 1;)
        size += unit;
    return size;
}

/* Deals out the prime factors, largest first, each to the digit that is smallest so far. Returns
 * whether every digit is at most `limit`. */
static bool split_into_digits(Axis *axis, int count, uint32_t limit)
{
    axis->digit_count = count;
    for (int i = 0; i < count; i++)
        axis->digits[i].length = 1;
    uint32_t rest = axis->size;
    for (uint32_t factor = MAX_RADIX; factor > 1; factor--)
        for (; without_factors_up_to(factor, factor - 1) == factor && rest % factor == 0;
             rest /= factor) {
            Line *smallest = axis->digits;
            for (int i = 1; i < count; i++)
                smallest = axis->digits[i].length < smallest->length ? &axis->digits[i] : smallest;
            smallest->length *= factor;
            if (smallest->length > limit)
                return false;
        }
    return rest == 1;
}

/* Lines that are not contiguous must come four to a tile, or most of each memory access is lost. */
static bool choose_digits(Axis *axis, bool contiguous)
{
    uint32_t room = PASS_TILE_BYTES / axis_point_size(axis);
    return split_into_digits(axis, 1, contiguous ? room : room / 4) ||
           split_into_digits(axis, 2, room / 4) || split_into_digits(axis, 3, room);
}

static uint64_t choose_radices(uint32_t length)
{
    uint64_t radices = 0;
    for (int shift = 0; length > 1; shift += RADIX_BITS) {
        uint32_t radix = length % 8 == 0 && length % 32 != 16 ? 8 : length % 4 == 0 ? 4 : 2;
        while (length % radix != 0)
            radix++;
        radices |= (uint64_t)radix << shift;
        length /= radix;
    }
    return radices;
}

Axis axis_design(const Array *source, const Array *target, int dimension)
{
    Axis axis = {dimension, source->scalar == SCALAR_DOUBLE, .inputs = source->extents[dimension],
                 .outputs = target->extents[dimension]};
    axis.size = axis.length = axis.inputs > axis.outputs ? axis.inputs : axis.outputs;
    bool contiguous = source->strides[dimension] == 1;
    if (!choose_digits(&axis, contiguous)) {
        axis.size = convolution_size(axis.inputs + axis.outputs - 1);
        bool fits = choose_digits(&axis, contiguous);
        assert(fits);
    }
    for (int i = 0; i < axis.digit_count; i++)
        axis.digits[i].radices = choose_radices(axis.digits[i].length);
    return axis;
}

/* Contiguous and complex, with the axis at its full size. */
static Array work_array(const Axis *axis, const Array *source, void *data)
{
    Array work = {.data = data, .scalar = axis->is_double ? SCALAR_DOUBLE : SCALAR_FLOAT};
    uint64_t stride = 1;
    for (int i = LAST_AXIS; i >= 0; stride *= work.extents[i--]) {
        work.extents[i] = i == axis->dimension ? axis->size : source->extents[i];
        work.strides[i] = stride;
    }
    return work;
}

size_t axis_work_size(const Axis *axis, const Array *source)
{
    if (axis->digit_count == 1 && !axis_convolves(axis))
        return 0;
    Array work = work_array(axis, source, NULL);
    return work.extents[0] * work.strides[0] * axis_point_size(axis);
}

/* What a step of one digit adds to an index. Times have the first digit highest, and so have
 * frequencies until they are put in order. */
static uint32_t digit_weight(const Axis *axis, int digit, bool in_order)
{
    uint32_t weight = 1;
    for (int i = 0; i < axis->digit_count; i++)
        if (in_order ? i < digit : i > digit)
            weight *= axis->digits[i].length;
    return weight;
}

static uint64_t turn_distance(const Side *side, Turn turn)
{
    return turn.offset + turn.index * side->stride;
}

static uint64_t shorter_distance(const Pass *pass, Turn source, Turn target)
{
    uint64_t read = turn_distance(&pass->source, source),
             written = turn_distance(&pass->target, target);
    return read < written ? read : written;
}

/* Keeps the loops sorted, so that the lines of a tile lie close together. */
static void add_loop(Pass *pass, uint32_t extent, uint32_t twist, Turn source, Turn target)
{
    if (extent == 1)
        return;
    uint64_t distance = shorter_distance(pass, source, target);
    uint32_t at = pass->loops++;
    for (; at > 0 && shorter_distance(pass, pass->source.turns[at - 1],
                                      pass->target.turns[at - 1]) > distance;
         at--) {
        pass->extents[at] = pass->extents[at - 1];
        pass->twists[at] = pass->twists[at - 1];
        pass->source.turns[at] = pass->source.turns[at - 1];
        pass->target.turns[at] = pass->target.turns[at - 1];
    }
    pass->extents[at] = extent;
    pass->twists[at] = twist;
    pass->source.turns[at] = source;
    pass->target.turns[at] = target;
    pass->lines *= extent;
}

static Side side_of(const Axis *axis, const Array *array, uint32_t step)
{
    return (Side){array->data,  array->scalar,
                  array->real,  .count = array->extents[axis->dimension],
                  .step = step, .stride = array->strides[axis->dimension]};
}

/* The pass that turns one digit of the time into a digit of the frequency. Unless it `orders` the
 * frequencies, it writes the very indices that it reads. */
static Pass digit_pass(const Axis *axis, int digit, const Array *source, const Array *target,
                       bool orders)
{
    Pass pass = {axis->digits[digit], side_of(axis, source, digit_weight(axis, digit, false)),
                 side_of(axis, target, digit_weight(axis, digit, orders)), .lines = 1,
                 .powers = axis->powers};
    for (int i = 0; i < axis->digit_count; i++) {
        uint32_t weight = digit_weight(axis, i, false);
        if (i != digit)
            add_loop(&pass, axis->digits[i].length,
                     i > digit ? weight * digit_weight(axis, digit, true) : 0, (Turn){0, weight},
                     (Turn){0, digit_weight(axis, i, orders)});
    }
    for (int i = 0; i < DIMENSIONS; i++)
        if (i != axis->dimension)
            add_loop(&pass, source->extents[i], 0, (Turn){source->strides[i], 0},
                     (Turn){target->strides[i], 0});
    Side *sides[] = {&pass.source, &pass.target};
    for (int i = 0; i < 2; i++)
        sides[i]->lines_adjoin = pass.loops > 0 && turn_distance(sides[i], sides[i]->turns[0]) <
                                                       sides[i]->step * sides[i]->stride;
    pass.target.twisted = digit < axis->digit_count - 1;
    return pass;
}

cudaError_t axis_transform_filter(const Axis *axis, cudaStream_t stream)
{
    Array filter = work_array(axis, &(Array){.extents = {1, 1, 1, 1}}, axis->filter);
    cudaError_t status = cudaSuccess;
    for (int digit = 0; digit < axis->digit_count && status == cudaSuccess; digit++) {
        Pass pass = digit_pass(axis, digit, &filter, &filter, false);
        pass.inverse = true;
        status = pass_run(&pass, stream);
    }
    return status;
}

/* A convolution leaves its frequencies out of order, since the same passes run backward, each
 * twisting first, bring the times back in order. */
cudaError_t axis_run(const Axis *axis, const Array *source, const Array *target, void *work_area,
                     bool inverse, cudaStream_t stream)
{
    Array work = work_array(axis, source, work_area);
    bool convolves = axis_convolves(axis);
    int last = axis->digit_count - 1;
    cudaError_t status = cudaSuccess;
    for (int digit = 0; digit <= last && status == cudaSuccess; digit++) {
        bool ends = digit == last && !convolves;
        Pass pass =
            digit_pass(axis, digit, digit == 0 ? source : &work, ends ? target : &work, ends);
        pass.inverse = inverse;
        pass.halved_length = digit == 0 && target->real ? axis->length : 0;
        pass.source.factors = digit == 0 ? axis->chirp : NULL;
        pass.target.factors = digit == last ? axis->filter : NULL;
        status = pass_run(&pass, stream);
    }
    for (int digit = last; convolves && digit >= 0 && status == cudaSuccess; digit--) {
        Pass pass = digit_pass(axis, digit, &work, digit == 0 ? target : &work, false);
        pass.inverse = !inverse;
        pass.source.twisted = pass.target.twisted;
        pass.target.twisted = false;
        pass.target.factors = digit == 0 ? axis->chirp : NULL;
        status = pass_run(&pass, stream);
    }
    return status;
}
