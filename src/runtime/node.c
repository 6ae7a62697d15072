/* The work that nodes own, and its conversion from and to the runtime API's descriptions. */
#include "runtime/event.h"
#include "runtime/executable.h"
#include "runtime/graph_memory.h"
#include "runtime/registry.h"

#include <stdlib.h>

Graph *const *work_parts(const Work *work, unsigned *count)
{
    if (work->type == cudaGraphNodeTypeConditional) {
        *count = work->conditional->body_count;
        return work->conditional->bodies;
    }
    *count = work->type == cudaGraphNodeTypeGraph;
    return &work->child;
}

/* One allocation holds the pointers to the arguments, and then the arguments. */
static cudaError_t copy_arguments(const Launch *launch, Launch *copy)
{
    if (!function_is_valid(launch->function))
        return cudaErrorInvalidDeviceFunction;
    const ImageKernel *image = launch->function->kernel->image;
    size_t table_bytes = align_up((image->parameters.count + 1) * sizeof(void *), 16);
    uint8_t *storage = malloc(table_bytes + image->parameter_bytes);
    if (!storage)
        return cudaErrorMemoryAllocation;
    launch_pack_arguments(launch, storage + table_bytes);
    copy->parameters = NULL;
    copy->arguments = (void **)storage;
    for (size_t i = 0; i < image->parameters.count; i++)
        copy->arguments[i] = storage + table_bytes + image->parameters.items[i].offset;
    return cudaSuccess;
}

static void conditional_release(Conditional *conditional)
{
    for (unsigned i = 0; i < conditional->body_count; i++)
        graph_release(conditional->bodies[i]);
    graph_memory_release(conditional->condition);
    free(conditional);
}

/* Its bodies are clones of those given, or else empty. */
static cudaError_t create_conditional(const Conditional *model, Graph *const *bodies,
                                      Conditional **created)
{
    Conditional *conditional = malloc(sizeof *conditional + model->body_count * sizeof(Graph *));
    if (!conditional)
        return cudaErrorMemoryAllocation;
    *conditional = (Conditional){.condition = model->condition, .type = model->type};
    graph_memory_retain(model->condition);
    for (unsigned i = 0; i < model->body_count; i++) {
        Graph **body = &conditional->bodies[i];
        cudaError_t status = bodies ? graph_clone(bodies[i], true, body) : graph_create(true, body);
        if (status != cudaSuccess) {
            conditional_release(conditional);
            return status;
        }
        conditional->body_count++;
    }
    *created = conditional;
    return cudaSuccess;
}

cudaError_t work_copy(const Work *work, Work *copy)
{
    *copy = *work;
    switch (work->type) {
    case cudaGraphNodeTypeKernel: return copy_arguments(&work->launch, &copy->launch);
    case cudaGraphNodeTypeGraph: return graph_clone(work->child, true, &copy->child);
    case cudaGraphNodeTypeConditional:
        return create_conditional(work->conditional, work->conditional->bodies, &copy->conditional);
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree: graph_memory_retain(work->memory); return cudaSuccess;
    default: return cudaSuccess;
    }
}

void work_release(Work *work)
{
    switch (work->type) {
    case cudaGraphNodeTypeKernel: free((void *)work->launch.arguments); break;
    case cudaGraphNodeTypeGraph: graph_release(work->child); break;
    case cudaGraphNodeTypeConditional: conditional_release(work->conditional); break;
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree: graph_memory_release(work->memory); break;
    default: break;
    }
}

static cudaError_t read_kernel(const struct cudaKernelNodeParamsV2 *kernel, Launch *launch)
{
    *launch = (Launch){.grid = {kernel->gridDim.x, kernel->gridDim.y, kernel->gridDim.z},
                       .block = {kernel->blockDim.x, kernel->blockDim.y, kernel->blockDim.z},
                       .shared_bytes = kernel->sharedMemBytes,
                       .arguments = kernel->kernelParams};
    TRY(registry_find_function(kernel->func, &launch->function));
    TRY(launch_read_extra(launch, kernel->extra));
    return launch_check(launch);
}

static cudaError_t read_fill(const struct cudaMemsetParams *set, Fill *fill)
{
    *fill = (Fill){address_of(set->dst), set->pitch, 0,          set->width,
                   set->height,          1,          set->value, set->elementSize};
    return fill_check(fill);
}

/* The kinds whose work only borrows from the description. */
static cudaError_t read_borrowed(const struct cudaGraphNodeParams *description, Work *work)
{
    *work = (Work){.type = description->type};
    switch (description->type) {
    case cudaGraphNodeTypeEmpty: return cudaSuccess;
    case cudaGraphNodeTypeKernel: return read_kernel(&description->kernel, &work->launch);
    case cudaGraphNodeTypeMemset: return read_fill(&description->memset, &work->fill);
    case cudaGraphNodeTypeMemcpy:
        TRY(copy_from_parameters(&description->memcpy.copyParams, &work->copy));
        return copy_check(&work->copy);
    case cudaGraphNodeTypeHost:
        work->host = description->host;
        return work->host.fn ? cudaSuccess : cudaErrorInvalidValue;
    case cudaGraphNodeTypeGraph:
        work->child = description->graph.graph;
        if (description->graph.ownership != cudaGraphChildGraphOwnershipClone)
            return runtime_unsupported("moving a graph into a node");
        return graph_check(work->child);
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeWaitEvent:
        work->event = description->eventRecord.event;
        return event_is_valid(work->event) ? cudaSuccess : cudaErrorInvalidValue;
    default: return cudaErrorInvalidValue;
    }
}

static cudaError_t read_conditional(const struct cudaConditionalNodeParams *parameters,
                                    Conditional **conditional)
{
    static const unsigned most_bodies[] = {[cudaGraphCondTypeIf] = 2,
                                           [cudaGraphCondTypeWhile] = 1,
                                           [cudaGraphCondTypeSwitch] = UINT_MAX};
    if ((unsigned)parameters->type >= COUNT_OF(most_bodies) || !parameters->size ||
        parameters->size > most_bodies[parameters->type])
        return cudaErrorInvalidValue;
    Conditional model = {.type = parameters->type, .body_count = parameters->size};
    TRY(graph_memory_find(parameters->handle, &model.condition));
    cudaError_t status = create_conditional(&model, NULL, conditional);
    graph_memory_release(model.condition);
    return status;
}

/* The result is the caller's to release. */
static cudaError_t read_owned(const struct cudaGraphNodeParams *description, Work *work)
{
    Work borrowed;
    *work = (Work){.type = description->type};
    switch (description->type) {
    case cudaGraphNodeTypeMemAlloc:
        return graph_memory_create(description->alloc.poolProps.location.id,
                                   description->alloc.bytesize, &work->memory);
    case cudaGraphNodeTypeMemFree:
        return graph_memory_find(address_of(description->free.dptr), &work->memory);
    case cudaGraphNodeTypeConditional:
        return read_conditional(&description->conditional, &work->conditional);
    default: TRY(read_borrowed(description, &borrowed)); return work_copy(&borrowed, work);
    }
}

cudaError_t graph_add_described(Graph *graph, const cudaGraphNode_t *dependencies, size_t count,
                                struct cudaGraphNodeParams *description, Node **node)
{
    Work work;
    if (!description)
        return cudaErrorInvalidValue;
    TRY(read_owned(description, &work));
    cudaError_t status = graph_add_node(graph, dependencies, count, &work, node);
    work_release(&work);
    TRY(status);
    if (description->type == cudaGraphNodeTypeMemAlloc)
        description->alloc.dptr =
            pointer_to(graph_memory_allocation((*node)->work.memory)->pointer);
    if (description->type == cudaGraphNodeTypeConditional)
        description->conditional.phGraph_out = (*node)->work.conditional->bodies;
    return cudaSuccess;
}

cudaError_t node_set_described(cudaGraphExec_t executable, Node *node,
                               const struct cudaGraphNodeParams *description)
{
    Work work;
    TRY(node_check(node));
    if (!description || description->type != node->work.type)
        return cudaErrorInvalidValue;
    TRY(read_borrowed(description, &work));
    if (work.type == cudaGraphNodeTypeKernel)
        work.launch.cooperative = node->work.launch.cooperative;
    return executable ? executable_set_work(executable, node, &work) : node_set_work(node, &work);
}

static cudaError_t describe_kernel(const Launch *launch, struct cudaKernelNodeParamsV2 *kernel)
{
    if (!function_is_valid(launch->function))
        return cudaErrorInvalidDeviceFunction;
    *kernel = (struct cudaKernelNodeParamsV2){
        .func = (void *)registry_stub_of(launch->function),
        .gridDim = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .blockDim = {launch->block[0], launch->block[1], launch->block[2]},
        .sharedMemBytes = (unsigned)launch->shared_bytes,
        .kernelParams = launch->arguments,
    };
    return cudaSuccess;
}

static struct cudaMemAllocNodeParams describe_memory(const Allocation *allocation)
{
    return (struct cudaMemAllocNodeParams){
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {cudaMemLocationTypeDevice, allocation->ordinal}},
        .bytesize = allocation->size,
        .dptr = pointer_to(allocation->pointer),
    };
}

cudaError_t node_describe(const Node *node, struct cudaGraphNodeParams *description)
{
    TRY(node_check(node));
    const Work *work = &node->work;
    if (description->type != work->type)
        return cudaErrorInvalidValue;
    switch (work->type) {
    case cudaGraphNodeTypeKernel: return describe_kernel(&work->launch, &description->kernel);
    case cudaGraphNodeTypeMemcpy:
        description->memcpy.copyParams = copy_to_parameters(&work->copy);
        break;
    case cudaGraphNodeTypeMemset:
        description->memset = (struct cudaMemsetParams){
            pointer_to(work->fill.address), work->fill.pitch, work->fill.value,
            work->fill.element_bytes,       work->fill.width, work->fill.height};
        break;
    case cudaGraphNodeTypeHost: description->host = work->host; break;
    case cudaGraphNodeTypeGraph: description->graph.graph = work->child; break;
    case cudaGraphNodeTypeMemAlloc:
        description->alloc = describe_memory(graph_memory_allocation(work->memory));
        break;
    default: return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

cudaError_t node_set_attribute(Node *node, cudaLaunchAttributeID attribute,
                               const cudaLaunchAttributeValue *value)
{
    TRY(node_check(node));
    if (!value || node->work.type != cudaGraphNodeTypeKernel)
        return cudaErrorInvalidValue;
    return launch_apply_attribute(&node->work.launch, attribute, value);
}
