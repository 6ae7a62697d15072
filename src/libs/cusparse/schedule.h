/* The analysis that triangular solves and incomplete factorisations share. */
#ifndef CUPEL_LIBS_CUSPARSE_SCHEDULE_H
#define CUPEL_LIBS_CUSPARSE_SCHEDULE_H

#include "libs/cusparse/descriptors.h"

static inline size_t schedule_length(int rows)
{
    return 2 * (size_t)rows + 1;
}

/* Replaces `schedule` by one for a triangle of `rows`, which is `matrix` by rows. `storage` holds
 * schedule_length indices. This waits for the stream, unless that is being captured. */
void schedule_find(Steps *steps, Entries matrix, Rows rows, bool upper, int *storage,
                   Schedule *schedule);

#endif
