/* A CUPEL_GRAPH file has mvcc's form: lines of two kernels' names, and comments that start with #.
 * mvcc's further columns say what to assume, and are passed over, since nothing is assumed here. */
#include "support/settings.h"
#include "runtime/fusion/fusion.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>

FusionSettings fusion_settings;

static cudaError_t read_edges(const char *path)
{
    Arena *arena = &fusion_settings.arena;
    Bytes contents;
    if (!file_read(arena, path, &contents))
        return runtime_report(cudaErrorInitializationError, "cannot read CUPEL_GRAPH's %s: %s",
                              path, strerror(errno));
    char *line = (char *)contents.data;
    if (strlen(line) != contents.size)
        return runtime_report(cudaErrorInitializationError, "CUPEL_GRAPH's %s is not text", path);
    for (unsigned number = 1; line; number++) {
        char *end = strchr(line, '\n'), *rest;
        line[strcspn(line, "#\n")] = 0;
        FusionEdge edge = {.from = strtok_r(line, " \t\r", &rest)};
        if (edge.from && !(edge.to = strtok_r(NULL, " \t\r", &rest)))
            return runtime_report(cudaErrorInitializationError,
                                  "%s:%u: a line of CUPEL_GRAPH must name two kernels", path,
                                  number);
        if (edge.from)
            LIST_PUSH(arena, &fusion_settings.edges, edge);
        line = end ? end + 1 : NULL;
    }
    return cudaSuccess;
}

cudaError_t fusion_read_settings(void)
{
    fusion_settings.enabled = !setting("FUSE") || setting_enabled("FUSE");
    fusion_settings.explains = setting_enabled("EXPLAIN");
    return fusion_settings.enabled && setting("GRAPH") ? read_edges(setting("GRAPH")) : cudaSuccess;
}

/* A mangled name holds the words of `space::name`, in order. A match too many costs only a proof.
 */
static bool matches(const char *pattern, const Kernel *kernel)
{
    const char *name = kernel->image->name;
    for (size_t length; *pattern && !strchr("<(", *pattern); pattern += length ? length : 1) {
        length = strcspn(pattern, ":<(");
        while (*name && strncmp(name, pattern, length) != 0)
            name++;
        if (length && !*name)
            return false;
        name += length;
    }
    return true;
}

bool fusion_is_named(const Kernel *from, const Kernel *to)
{
    FOR_EACH (edge, fusion_settings.edges)
        if (matches(edge->from, from) && (!to || matches(edge->to, to)))
            return true;
    return false;
}
