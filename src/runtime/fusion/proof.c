#include "runtime/fusion/proof.h"

#include <stdlib.h>

__extension__ typedef __int128 Wide;

/* The indices of a limit, if they are all among `available` and the address has them in the same
 * proportions; otherwise 0. `pivot` receives one of them. */
static unsigned indices_limited(const Form *address, const Form *limit, unsigned available,
                                int *pivot)
{
    unsigned indices = 0;
    for (int i = 0; i < INDICES; i++) {
        if (!limit->strides[i])
            continue;
        if (indices && (Wide)address->strides[i] * limit->strides[*pivot] !=
                           (Wide)address->strides[*pivot] * limit->strides[i])
            return 0;
        indices |= 1U << i;
        *pivot = i;
    }
    return indices & ~available ? 0 : indices;
}

/* The furthest that the chosen indices take the address: upwards for a sign of 1, or downwards. */
static int64_t extreme(const Forms *forms, const Access *access, unsigned chosen, int sign)
{
    int64_t total = 0;
    FOR_EACH (limit, access->limits) {
        int pivot = 0;
        unsigned indices = indices_limited(&access->address, limit, chosen, &pivot);
        int64_t stride = access->address.strides[pivot];
        if (!indices || (Wide)sign * stride * limit->strides[pivot] <= 0)
            continue;
        Wide bound = (Wide)stride * -limit->constant / limit->strides[pivot];
        Interval free = forms_range(forms, &access->address, indices);
        if (bound < free.low || bound > free.high || bound == (sign > 0 ? free.high : free.low))
            continue;
        total += (int64_t)bound;
        chosen &= ~indices;
    }
    Interval rest = forms_range(forms, &access->address, chosen);
    return total + (sign > 0 ? rest.high : rest.low);
}

/* The bytes that are touched while all other indices stay at 0. */
static Interval bytes_covered(const Forms *forms, const Access *access, unsigned chosen)
{
    const Form *address = &access->address;
    if (address->wild)
        return (Interval){INT64_MIN, INT64_MAX};
    return (Interval){address->constant + extreme(forms, access, chosen, -1),
                      address->constant + extreme(forms, access, chosen, 1) + address->slack +
                          access->size - 1};
}

Reach reach_find(Arena *arena, const Footprint *footprint, const Launch *launch)
{
    Reach reach = {.forms = forms_evaluate(arena, footprint, launch)};
    const Forms *forms = &reach.forms;
    FOR_EACH (touch, footprint->touches) {
        Access access = {
            .address = forms->forms[touch->address], .size = touch->size, .writes = touch->writes};
        FOR_EACH (guard, touch->guards) {
            Form limit = forms_sum(forms, forms_value(forms, guard->left, guard->is_signed), -1,
                                   forms_value(forms, guard->right, guard->is_signed));
            limit.constant += !guard->inclusive;
            if (!limit.wild)
                LIST_PUSH(arena, &access.limits, limit);
        }
        access.bytes = bytes_covered(forms, &access, ~0U);
        LIST_PUSH(arena, &reach.accesses, access);
    }
    return reach;
}

static unsigned indices_below(const Access *access, int64_t stride)
{
    unsigned indices = 0;
    for (int i = 0; i < INDICES; i++)
        indices |= (unsigned)(llabs(access->address.strides[i]) < stride) << i;
    return indices;
}

typedef struct {
    const Forms *forms;
    const Access *access;
} Side;

/* Whether a step of this size takes either access clear of all that smaller steps reach in both. */
static bool steps_clear(const Side sides[2], int64_t stride)
{
    Interval one =
        bytes_covered(sides[0].forms, sides[0].access, indices_below(sides[0].access, stride));
    Interval other =
        bytes_covered(sides[1].forms, sides[1].access, indices_below(sides[1].access, stride));
    return (Wide)one.high - other.low < stride && (Wide)other.high - one.low < stride;
}

/* If every step from the least of a thread's upwards is clear, then equal addresses have equal
 * indices, as equal numbers have equal digits. A loop is a digit that tells no threads apart. */
static bool only_one_thread_meets(const Side sides[2])
{
    const Form *one = &sides[0].access->address, *other = &sides[1].access->address;
    if (one->wild || other->wild)
        return false;
    int64_t least = INT64_MAX;
    for (int i = 0; i < THREAD_INDICES; i++) {
        int64_t stride = llabs(one->strides[i]);
        if (!sides[0].forms->last[i])
            continue;
        if (!stride || one->strides[i] != other->strides[i])
            return false;
        for (int j = 0; j < INDICES; j++)
            if (j != i && (llabs(one->strides[j]) == stride || llabs(other->strides[j]) == stride))
                return false;
        least = stride < least ? stride : least;
    }
    for (int side = 0; side < 2; side++)
        for (int i = side ? THREAD_INDICES : 0; i < INDICES; i++) {
            int64_t stride = llabs(sides[side].access->address.strides[i]);
            if (stride >= least && !steps_clear(sides, stride))
                return false;
        }
    return true;
}

const char *reach_conflict(const Reach *earlier, const Reach *later)
{
    FOR_EACH (second, later->accesses)
        FOR_EACH (first, earlier->accesses) {
            if ((!first->writes && !second->writes) || first->bytes.high < second->bytes.low ||
                second->bytes.high < first->bytes.low ||
                only_one_thread_meets((Side[]){{&earlier->forms, first}, {&later->forms, second}}))
                continue;
            if (!second->writes)
                return "a thread may read what another wrote";
            return first->writes ? "a thread may overwrite what another wrote"
                                 : "a thread may overwrite what another reads";
        }
    return NULL;
}
