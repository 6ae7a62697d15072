#include "driver/profile/profile.h"

#include "support/map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The calls of one kernel in one variant, or of one kind of transfer. */
typedef struct {
    const char *name, *variant, *reason;
    uint64_t calls, nanoseconds, bytes, most_shared_bytes;
    uint32_t costs;
} Row;

typedef LIST(Row) RowList;

static int by_time(const void *left, const void *right)
{
    const Row *a = left, *b = right;
    if (a->nanoseconds != b->nanoseconds)
        return a->nanoseconds < b->nanoseconds ? 1 : -1;
    return strcmp(a->name, b->name);
}

static RowList gather(Arena *arena, RecordList records, RecordKind kind)
{
    RowList rows = {0};
    Map numbers = {.arena = arena, .string_keys = true};
    Text key = {.arena = arena};
    FOR_EACH (record, records) {
        if (record->kind != kind)
            continue;
        key.size = 0;
        text_format(&key, "%s %s", record->group, record->name);
        if (!map_get_number(&numbers, key.data)) {
            LIST_PUSH(arena, &rows, (Row){.name = record->name, .variant = record->group});
            map_put_number(&numbers, arena_string(arena, key.data), rows.count);
        }
        Row *row = &rows.items[map_get_number(&numbers, key.data) - 1];
        row->calls++;
        row->nanoseconds += record->end - record->start - record->inner;
        row->bytes += record->number;
        row->costs |= record->costs;
        if (record->number > row->most_shared_bytes)
            row->most_shared_bytes = record->number;
        if (*record->reason)
            row->reason = record->reason;
    }
    if (rows.count)
        qsort(rows.items, rows.count, sizeof(Row), by_time);
    return rows;
}

static uint64_t total_time(RowList rows)
{
    uint64_t total = 0;
    FOR_EACH (row, rows)
        total += row->nanoseconds;
    return total;
}

static const char *duration(Arena *arena, uint64_t nanoseconds)
{
    static const char *const units[] = {"us", "ms", "s"};
    double value = (double)nanoseconds / 1e3;
    size_t unit = 0;
    for (; value >= 1e3 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1e3;
    return arena_format(arena, "%.2f %s", value, units[unit]);
}

static double share(const Row *row, uint64_t total)
{
    return total ? 100 * (double)row->nanoseconds / (double)total : 0;
}

static void print_table(Text *out, RowList rows, RecordKind kind, uint64_t total)
{
    Arena *arena = out->arena;
    bool kernels = kind == RECORD_KERNEL;
    if (rows.count)
        text_format(out, "\n%6s %10s %8s %10s  %-12s %s\n", "Share", "Time", "Calls", "Mean",
                    kernels ? "Variant" : "Bytes", kernels ? "Kernel" : "Transfer");
    FOR_EACH (row, rows)
        text_format(out, "%5.1f%% %10s %8" PRIu64 " %10s  %-12s %s\n", share(row, total),
                    duration(arena, row->nanoseconds), row->calls,
                    duration(arena, row->nanoseconds / row->calls),
                    kernels ? row->variant : arena_format(arena, "%" PRIu64, row->bytes),
                    row->name);
}

static void print_costs(Text *out, const Row *row)
{
    if (row->costs & COST_DOUBLES)
        text_add(out, "    fp64: Metal has no double, so it runs as integer code. "
                      "nvcc --fp64=warn finds each use.\n");
    if (row->costs & COST_FLOAT_ATOMICS)
        text_add(out, "    float atomics: Metal has only the addition of a float in global memory, "
                      "and any other is a loop. Sum within the warp first.\n");
    if (row->costs & COST_WIDE_ATOMICS)
        text_add(out, "    64-bit atomics: each takes a lock. Reduce within the block first, or "
                      "count in 32 bits.\n");
    if (row->costs & COST_POOLED_SHARED)
        text_format(out,
                    "    shared memory: %" PRIu64 " bytes pass Metal's 32 KB, so some lie in "
                    "device memory. Use smaller tiles.\n",
                    row->most_shared_bytes);
    if (row->costs & COST_MISSED_RECOVERY)
        text_format(out, "    missed recovery: matrix instructions run one at a time (%s).\n",
                    row->reason);
}

static void print_advice(Text *out, RowList kernels, uint64_t total)
{
    const char *heading = "\nSlow on an Apple GPU:\n";
    FOR_EACH (row, kernels) {
        if (!row->costs)
            continue;
        text_format(out, "%s  %s, %.1f%%\n", heading, row->name, share(row, total));
        print_costs(out, row);
        heading = "";
    }
}

void profile_summarise(Text *out, RecordList records)
{
    Arena *arena = out->arena;
    RowList kernels = gather(arena, records, RECORD_KERNEL);
    RowList transfers = gather(arena, records, RECORD_TRANSFER);
    RowList compilations = gather(arena, records, RECORD_COMPILATION);
    if (!kernels.count && !transfers.count) {
        text_add(out, "cupel profile: no kernel or transfer was recorded\n");
        return;
    }
    text_format(out, "cupel profile: %s in kernels, %s in transfers, %s compiling and loading\n",
                duration(arena, total_time(kernels)), duration(arena, total_time(transfers)),
                duration(arena, total_time(compilations)));
    uint64_t total = total_time(kernels) + total_time(transfers);
    print_table(out, kernels, RECORD_KERNEL, total);
    print_table(out, transfers, RECORD_TRANSFER, total);
    print_advice(out, kernels, total);
}
