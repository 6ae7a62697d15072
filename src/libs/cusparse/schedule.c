#include "libs/cusparse/schedule.h"

#include <stdlib.h>

void schedule_find(Steps *steps, Entries matrix, Rows rows, bool upper, int *storage,
                   Schedule *schedule)
{
    size_t used = steps->used;
    free(schedule->host_starts);
    *schedule = (Schedule){rows.rows, storage, storage + rows.rows, NULL};
    int *device_levels = take_indices(steps, 1), levels;
    find_levels(steps, rows, rows_of(steps, sparse_transpose(matrix)), upper, *schedule,
                device_levels);
    steps->used = used;

    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (steps_active(steps))
        steps_record(steps, cudaStreamIsCapturing(steps->stream, &capture));
    if (capture != cudaStreamCaptureStatusNone ||
        !steps_download(steps, &levels, device_levels, sizeof levels))
        return;
    size_t size = (levels + 1) * sizeof(int);
    schedule->host_starts = malloc(size);
    if (!schedule->host_starts)
        steps_record(steps, cudaErrorMemoryAllocation);
    steps_download(steps, schedule->host_starts, schedule->starts, size);
}
