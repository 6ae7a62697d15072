#include "runtime/fusion/chain.h"

#include "image/fused.h"
#include "runtime/fusion/fusion.h"
#include "runtime/observe/observer.h"
#include "service/client.h"

#include <string.h>

/* What Metal takes without a buffer. */
enum { MOST_PARAMETER_BYTES = 4096 - sizeof(LaunchHeader), PARAMETER_ALIGNMENT = 16 };

static const ImageKernel *image_of(const Link *link)
{
    return link->launch.function->kernel->image;
}

static cudaError_t find_footprint(Kernel *kernel)
{
    if (kernel->footprint)
        return cudaSuccess;
    Arena scratch = {0};
    Diagnostics diagnostics = {.text.arena = &scratch};
    WireReader reader = {0};
    runtime_unlock();
    bool found = service_footprint(&scratch, &kernel->program->image, kernel->image->name,
                                   &reader.rest, &diagnostics);
    runtime_lock();
    Footprint footprint = footprint_read(&kernel->program->arena, &reader);
    cudaError_t status = cudaSuccess;
    if (!found || reader.failed)
        status = runtime_report(cudaErrorInvalidKernelImage, "cannot translate %s:\n%s",
                                kernel->image->name, text_string(&diagnostics.text));
    else
        kernel->footprint = arena_copy(&kernel->program->arena, &footprint, sizeof footprint);
    arena_free(&scratch);
    return status;
}

static cudaError_t find_reach(Chain *chain, Link *link)
{
    Kernel *kernel = link->launch.function->kernel;
    TRY(find_footprint(kernel));
    if (!link->reach.forms.footprint)
        link->reach = reach_find(&chain->arena, kernel->footprint, &link->launch);
    return cudaSuccess;
}

/* The proof takes different addresses for different bytes. */
static bool may_have_second_address(int64_t address)
{
    const Allocation *allocation = memory_find((uint64_t)address, NULL);
    return allocation &&
           (allocation->sparse || allocation->imported || allocation->kind == MEMORY_REGISTERED ||
            (allocation->host && address_of(allocation->host) != allocation->pointer));
}

static const char *own_obstacle(const Link *link)
{
    const char *obstacle = link->reach.forms.footprint->obstacle;
    FOR_EACH (access, link->reach.accesses)
        if (may_have_second_address(access->address.constant) ||
            may_have_second_address(access->bytes.low) ||
            may_have_second_address(access->bytes.high))
            return "it uses memory that may have a second address";
    return *obstacle ? obstacle : NULL;
}

static const char *mismatch(const Chain *chain, const Launch *launch)
{
    const Launch *first = &chain->links[0].launch;
    uint64_t bytes = launch->function->kernel->image->parameter_bytes;
    for (size_t i = 0; i < chain->count; i++)
        bytes += align_up(image_of(&chain->links[i])->parameter_bytes, PARAMETER_ALIGNMENT);
    if (launch->function->module != first->function->module)
        return "they lie in different modules";
    if (observer_variant_flags(launch->function->kernel->program))
        return "the sanitizer or a debugger watches them";
    if (memcmp(launch->grid, first->grid, sizeof first->grid) != 0 ||
        memcmp(launch->block, first->block, sizeof first->block) != 0)
        return "their grids or blocks differ";
    if (launch->cooperative || first->cooperative)
        return "a launch is cooperative";
    if (chain->count == MOST_LINKS)
        return "the chain is full";
    return bytes > MOST_PARAMETER_BYTES ? "their parameters are too large" : NULL;
}

/* Tests the link after the chain's last. */
static cudaError_t find_objection(Chain *chain, const char **objection)
{
    Link *next = &chain->links[chain->count];
    Link *unchecked[] = {chain->count == 1 ? chain->links : next, next};
    for (size_t i = chain->count > 1; i < COUNT_OF(unchecked); i++) {
        TRY(find_reach(chain, unchecked[i]));
        const char *obstacle = own_obstacle(unchecked[i]);
        if (obstacle) {
            *objection =
                arena_format(&chain->arena, "in the %s, %s", i ? "second" : "first", obstacle);
            return cudaSuccess;
        }
    }
    for (size_t i = 0; i < chain->count && !*objection; i++)
        *objection = reach_conflict(&chain->links[i].reach, &next->reach);
    return cudaSuccess;
}

cudaError_t chain_add(Chain *chain, const Launch *launch, bool *added)
{
    const ImageKernel *image = launch->function->kernel->image;
    const char *objection = chain->count ? mismatch(chain, launch) : NULL;
    if (!objection) {
        Link *link = &chain->links[chain->count];
        uint8_t *parameters = arena_alloc(&chain->arena, image->parameter_bytes + 1);
        launch_pack_arguments(launch, parameters);
        *link = (Link){.launch = *launch};
        link->launch.arguments = NULL;
        link->launch.parameters = parameters;
        if (chain->count)
            TRY(find_objection(chain, &objection));
    }
    *added = !objection;
    if (objection && fusion_settings.explains)
        runtime_say("not fused: %s and %s: %s", image_of(&chain->links[chain->count - 1])->name,
                    image->name, objection);
    chain->count += *added;
    return cudaSuccess;
}

cudaError_t chain_is_hidden(Chain *chain, bool *hidden)
{
    Link *link = &chain->links[chain->count - 1];
    TRY(find_reach(chain, link));
    const char *obstacle = own_obstacle(link);
    FOR_EACH (access, link->reach.accesses) {
        const Allocation *allocation = memory_find((uint64_t)access->bytes.low, NULL);
        if (!obstacle && access->writes && (!allocation || allocation->kind != MEMORY_DEVICE))
            obstacle = "it writes memory that the host may be watching";
    }
    *hidden = !obstacle;
    if (obstacle && fusion_settings.explains)
        runtime_say("not fused: %s and what follows: %s", image_of(link)->name, obstacle);
    return cudaSuccess;
}

static bool is_in_footprint(const Link *link, const ImageParameter *parameter)
{
    FOR_EACH (term, link->reach.forms.footprint->terms)
        if (term->kind == TERM_PARAMETER && term->number - parameter->offset < parameter->size)
            return true;
    return false;
}

typedef struct {
    uint8_t *parameters;
    uint32_t size;
    LIST(ImageParameter) shared;
} Layout;

/* Equal pointers and bounds become one parameter, which shows the compiler that they are equal.
 * Other values stay apart, or each coincidence would be a new kernel to compile. */
static uint32_t place(Arena *arena, Layout *layout, const Link *link, uint32_t start,
                      const ImageParameter *parameter)
{
    ImageParameter own = {start + parameter->offset, parameter->size};
    if (!is_in_footprint(link, parameter))
        return own.offset;
    FOR_EACH (other, layout->shared)
        if (other->size == own.size && other->offset < start &&
            !memcmp(layout->parameters + other->offset, layout->parameters + own.offset, own.size))
            return other->offset;
    LIST_PUSH(arena, &layout->shared, own);
    return own.offset;
}

static const char *lay_out(Arena *arena, const Chain *chain, Layout *layout)
{
    Text name = {.arena = arena};
    layout->parameters = arena_alloc(arena, MOST_PARAMETER_BYTES);
    for (const Link *link = chain->links; link < chain->links + chain->count; link++) {
        const ImageKernel *image = image_of(link);
        uint32_t start = (uint32_t)align_up(layout->size, PARAMETER_ALIGNMENT);
        uint32_t *offsets = ARENA_NEW(arena, uint32_t, image->parameters.count);
        memcpy(layout->parameters + start, link->launch.parameters, image->parameter_bytes);
        layout->size = start + image->parameter_bytes;
        for (size_t i = 0; i < image->parameters.count; i++)
            offsets[i] = place(arena, layout, link, start, &image->parameters.items[i]);
        fused_name_add(&name, image, offsets);
    }
    return text_string(&name);
}

cudaError_t chain_fuse(Chain *chain, Launch *fused)
{
    *fused = chain->links[0].launch;
    if (chain->count == 1)
        return cudaSuccess;
    Layout layout = {0};
    const char *name = lay_out(&chain->arena, chain, &layout);
    fused->parameters = layout.parameters;
    fused->shared_bytes = 0;
    if (fusion_settings.explains) {
        Text names = {.arena = &chain->arena};
        for (size_t i = 0; i < chain->count; i++)
            text_format(&names, "%s%s", i ? ", " : "", image_of(&chain->links[i])->name);
        runtime_say("fused: %s", text_string(&names));
    }
    Module *module = fused->function->module;
    Kernel *kernel;
    TRY(program_find_fused(module->program, name, &kernel));
    return function_in_context(kernel, module->handle.context, &fused->function);
}

void chain_clear(Chain *chain)
{
    arena_free(&chain->arena);
    chain->count = 0;
}
