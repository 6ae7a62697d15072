/* States each pass of a convolution as a Product:
 *
 *     pass      image   rows             terms            columns    matrix   result
 *     forward   x       outputs          channels, taps   filters    w        y
 *     filter    x       channels, taps   outputs          filters    dy       dw
 *     data      dy      inputs           filters, taps    channels   w        dx
 */
#include "libs/cudnn/convolution.h"

#include <string.h>

enum { BATCH, CHANNEL, FIRST_SPATIAL, FILTER = BATCH };

typedef struct {
    cudnnConvolutionDescriptor_t how;
    Volume x, w, y;
    int first_tap;         /* its offset in w, whose strides are negative if it is flipped */
    int channels, filters; /* in a group */
} Plan;

static Plan plan_of(const Convolution *convolution)
{
    Plan plan = {.how = convolution->how,
                 .x = tensor_volume(convolution->x.tensor, convolution->x.data),
                 .w = tensor_volume(convolution->w.tensor, convolution->w.data),
                 .y = tensor_volume(convolution->y.tensor, convolution->y.data)};
    plan.channels = plan.w.size[CHANNEL];
    plan.filters = plan.w.size[FILTER] / plan.how->groups;
    if (plan.how->mode == CUDNN_CONVOLUTION)
        for (int i = FIRST_SPATIAL; i < FIRST_SPATIAL + SPATIAL; i++) {
            plan.first_tap += (plan.w.size[i] - 1) * plan.w.stride[i];
            plan.w.stride[i] = -plan.w.stride[i];
        }
    return plan;
}

/* `axis` of `other` leads, and its spatial axes follow. */
static Space space_of(const Volume *other, int axis, int size, int image_stride)
{
    Space space = {
        .size = {size}, .lead_stride = image_stride, .other_stride = {other->stride[axis]}};
    memcpy(space.size + 1, other->size + FIRST_SPATIAL, SPATIAL * sizeof(int));
    memcpy(space.other_stride + 1, other->stride + FIRST_SPATIAL, SPATIAL * sizeof(int));
    return space;
}

static bool channels_last(const Volume *volume)
{
    return volume->stride[CHANNEL] < volume->stride[FIRST_SPATIAL + SPATIAL - 1];
}

static Space outputs(const Plan *plan)
{
    Space space = space_of(&plan->y, BATCH, plan->y.size[BATCH], plan->x.stride[BATCH]);
    for (int axis = 0; axis < SPATIAL; axis++) {
        space.start[axis] = -plan->how->padding[axis];
        space.step[axis] = plan->how->stride[axis];
    }
    return space;
}

static Space taps(const Plan *plan)
{
    Space space = space_of(&plan->w, CHANNEL, plan->channels, plan->x.stride[CHANNEL]);
    space.lead_fastest = channels_last(&plan->x);
    space.other_start = plan->first_tap;
    memcpy(space.step, plan->how->dilation, sizeof space.step);
    return space;
}

/* Groups lie `count` apart along one axis, and columns along another or the same. The product wraps
 * only if there is one group. */
static Grouped grouped(const Volume *volume, int group_axis, unsigned count, int column_axis)
{
    return (Grouped){volume->array, count * volume->stride[group_axis],
                     volume->stride[column_axis]};
}

static void set_image(Product *product, const Volume *image, int group_channels)
{
    product->image = grouped(image, CHANNEL, group_channels, CHANNEL);
    memcpy(product->image_size, image->size + FIRST_SPATIAL, sizeof product->image_size);
    memcpy(product->image_stride, image->stride + FIRST_SPATIAL, sizeof product->image_stride);
}

static unsigned count_of(const Space *space)
{
    return space->size[0] * space->size[1] * space->size[2] * space->size[3];
}

static void queue(Steps *steps, Product product, size_t spare)
{
    product.rows.count = count_of(&product.rows);
    product.terms.count = count_of(&product.terms);
    if (!product.addend)
        product.addend = product.result.array.data;
    queue_product(steps, &product, spare);
}

/* With a stride, only every so many taps reach a given input, and inputs one stride apart share
 * those taps. This narrows one axis of `product` to the inputs from `phase` on and their taps. */
static void narrow_to_phase(const Plan *plan, int axis, int phase, Product *product)
{
    int stride = plan->how->stride[axis], dilation = plan->how->dilation[axis];
    int padded = phase + plan->how->padding[axis];
    Space *inputs = &product->rows, *reaching = &product->terms;

    int first = 0, period = 1, count = 0;
    for (int tap = reaching->size[1 + axis] - 1; tap >= 0; tap--)
        if ((padded - tap * dilation) % stride == 0) {
            period = count++ ? first - tap : 1;
            first = tap;
        }
    reaching->size[1 + axis] = count;
    reaching->start[axis] = (padded - first * dilation) / stride;
    reaching->step[axis] = -period * dilation / stride;
    reaching->other_start += first * reaching->other_stride[1 + axis];
    reaching->other_stride[1 + axis] *= period;

    inputs->size[1 + axis] = divide_up(inputs->size[1 + axis] - phase, stride);
    inputs->step[axis] = 1;
    inputs->other_start += phase * inputs->other_stride[1 + axis];
    inputs->other_stride[1 + axis] *= inputs->size[1 + axis] > 1 ? stride : 1;
}

static void queue_phases(Steps *steps, const Plan *plan, const Product *product, int axis)
{
    if (axis == SPATIAL) {
        queue(steps, *product, 0);
        return;
    }
    int inputs = plan->x.size[FIRST_SPATIAL + axis];
    for (int phase = 0; phase < plan->how->stride[axis] && phase < inputs; phase++) {
        Product narrowed = *product;
        narrow_to_phase(plan, axis, phase, &narrowed);
        queue_phases(steps, plan, &narrowed, axis + 1);
    }
}

void convolution_queue(Steps *steps, const Convolution *convolution, const Product *ending)
{
    Plan plan = plan_of(convolution);
    Product product = *ending;
    product.groups = plan.how->groups;
    product.columns = plan.filters;
    switch (convolution->pass) {
    case PASS_FORWARD:
        set_image(&product, &plan.x, plan.channels);
        product.rows = outputs(&plan);
        product.terms = taps(&plan);
        product.matrix = grouped(&plan.w, FILTER, plan.filters, FILTER);
        product.result = grouped(&plan.y, CHANNEL, plan.filters, CHANNEL);
        queue(steps, product, 0);
        break;
    case PASS_FILTER:
        set_image(&product, &plan.x, plan.channels);
        product.rows = taps(&plan);
        product.terms = outputs(&plan);
        product.matrix = grouped(&plan.y, CHANNEL, plan.filters, CHANNEL);
        product.result = grouped(&plan.w, FILTER, plan.filters, FILTER);
        queue(steps, product,
              (tensor_count(convolution->x.tensor) + tensor_count(convolution->y.tensor)) / 2);
        break;
    case PASS_DATA:
        set_image(&product, &plan.y, plan.filters);
        product.rows = space_of(&plan.x, BATCH, plan.x.size[BATCH], plan.y.stride[BATCH]);
        product.terms = space_of(&plan.w, FILTER, plan.filters, plan.y.stride[CHANNEL]);
        product.terms.lead_fastest = channels_last(&plan.y);
        product.terms.other_start = plan.first_tap;
        product.columns = plan.channels;
        product.matrix = grouped(&plan.w, FILTER, plan.filters, CHANNEL);
        product.result = grouped(&plan.x, CHANNEL, plan.channels, CHANNEL);
        queue_phases(steps, &plan, &product, 0);
        break;
    }
}

Steps convolution_measure(const Convolution *convolution)
{
    Steps steps = {.measuring = true};
    convolution_queue(&steps, convolution, &(Product){.addend = NULL});
    return steps;
}
