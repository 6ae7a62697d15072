#include "mslc/cpu/order.h"

typedef struct Vertex Vertex;
typedef LIST(Vertex *) VertexList;

struct Vertex {
    LLVMBasicBlockRef block;
    VertexList successors, predecessors, children;
    bool reaches_barrier, visited;
    unsigned finish; /* in the depth-first search, so a forward edge leads to a smaller one */
    unsigned position;
    Vertex *dominator;
    Vertex *loop;       /* the header of the innermost loop that holds it */
    Vertex *outer_loop; /* of a header */
};

typedef struct {
    Arena *arena;
    VertexList vertices, finished, placed;
} Graph;

static void build_graph(Graph *graph, LLVMValueRef function)
{
    Map vertices = {.arena = graph->arena};
    FOR_EACH_BLOCK (block, function) {
        Vertex *vertex = ARENA_NEW(graph->arena, Vertex, 1);
        vertex->block = block;
        map_put(&vertices, block, vertex);
        LIST_PUSH(graph->arena, &graph->vertices, vertex);
    }
    FOR_EACH (vertex, graph->vertices) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator((*vertex)->block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            Vertex *successor = map_get(&vertices, LLVMGetSuccessor(terminator, i));
            if (i > 0 && successor == (*vertex)->successors.items[0])
                continue;
            LIST_PUSH(graph->arena, &(*vertex)->successors, successor);
            LIST_PUSH(graph->arena, &successor->predecessors, *vertex);
        }
    }
}

static void mark_reaching_barrier(Vertex *vertex)
{
    if (vertex->reaches_barrier)
        return;
    vertex->reaches_barrier = true;
    FOR_EACH (predecessor, vertex->predecessors)
        mark_reaching_barrier(*predecessor);
}

static bool has_barrier(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (mslc_builtin_called(instruction) == MSLC_BUILTIN_THREADGROUP_BARRIER)
            return true;
    return false;
}

/* What is searched first runs last. Lanes that are on their way out must run before a barrier, or
 * it would not wait for what they write. */
static void search(Graph *graph, Vertex *vertex)
{
    vertex->visited = true;
    for (size_t i = vertex->successors.count; i-- > 0;)
        if (!vertex->successors.items[i]->visited && vertex->successors.items[i]->reaches_barrier)
            search(graph, vertex->successors.items[i]);
    for (size_t i = vertex->successors.count; i-- > 0;)
        if (!vertex->successors.items[i]->visited)
            search(graph, vertex->successors.items[i]);
    vertex->finish = (unsigned)graph->finished.count;
    LIST_PUSH(graph->arena, &graph->finished, vertex);
}

static Vertex *common_dominator(Vertex *left, Vertex *right)
{
    while (left != right) {
        if (left->finish < right->finish)
            left = left->dominator;
        else
            right = right->dominator;
    }
    return left;
}

/* In a reducible graph back edges change no dominator, so one pass suffices. */
static void find_dominator(Vertex *vertex)
{
    FOR_EACH (predecessor, vertex->predecessors)
        if ((*predecessor)->visited && (*predecessor)->finish > vertex->finish)
            vertex->dominator = vertex->dominator
                                    ? common_dominator(vertex->dominator, *predecessor)
                                    : *predecessor;
}

/* Walks back from a latch. Inner loops are complete by then. */
static void add_to_loop(Vertex *vertex, Vertex *header)
{
    if (vertex->loop) {
        for (vertex = vertex->loop; vertex->outer_loop;)
            vertex = vertex->outer_loop;
        if (vertex == header)
            return;
        vertex->outer_loop = header;
    } else {
        vertex->loop = header;
    }
    FOR_EACH (predecessor, vertex->predecessors)
        if ((*predecessor)->visited)
            add_to_loop(*predecessor, header);
}

static void find_loop(Vertex *header)
{
    FOR_EACH (latch, header->predecessors) {
        if ((*latch)->visited && (*latch)->finish <= header->finish) {
            header->loop = header;
            add_to_loop(*latch, header);
        }
    }
}

static bool loop_holds(const Vertex *header, const Vertex *vertex)
{
    const Vertex *loop = vertex->loop;
    while (loop && loop != header)
        loop = loop->outer_loop;
    return loop != NULL;
}

/* The dominator, or the header of the outermost loop that is left on the way from it. */
static Vertex *parent_of(const Vertex *vertex)
{
    Vertex *parent = vertex->dominator;
    for (Vertex *loop = parent->loop; loop && !loop_holds(loop, vertex); loop = loop->outer_loop)
        parent = loop;
    return parent;
}

static void place(Graph *graph, Vertex *vertex)
{
    vertex->position = (unsigned)graph->placed.count;
    LIST_PUSH(graph->arena, &graph->placed, vertex);
    FOR_EACH (child, vertex->children)
        if (loop_holds(vertex, *child))
            place(graph, *child);
    FOR_EACH (child, vertex->children)
        if (!loop_holds(vertex, *child))
            place(graph, *child);
}

static Order list_steps(const Graph *graph)
{
    Order order = {ARENA_NEW(graph->arena, Step, graph->placed.count),
                   (unsigned)graph->placed.count};
    FOR_EACH (vertex, graph->placed) {
        Step *step = &order.steps[(*vertex)->position];
        step->block = (*vertex)->block;
        FOR_EACH (successor, (*vertex)->successors)
            step->successors[step->successor_count++] = (*successor)->position;
        if (step->successor_count == 0)
            step->successors[step->successor_count++] = order.count;
    }
    return order;
}

Order order_blocks(Arena *arena, LLVMValueRef function)
{
    Graph graph = {.arena = arena};
    build_graph(&graph, function);
    FOR_EACH (vertex, graph.vertices)
        if (has_barrier((*vertex)->block))
            mark_reaching_barrier(*vertex);
    Vertex *entry = graph.vertices.items[0];
    search(&graph, entry);

    FOR_EACH (vertex, graph.finished)
        find_loop(*vertex);
    for (size_t i = graph.finished.count - 1; i-- > 0;) {
        Vertex *vertex = graph.finished.items[i];
        find_dominator(vertex);
        Vertex *parent = parent_of(vertex);
        LIST_PUSH(arena, &parent->children, vertex);
    }
    place(&graph, entry);
    return list_steps(&graph);
}

bool order_closes_polling_loop(const Backend *backend, const Order *order, unsigned position)
{
    const Step *latch = &order->steps[position];
    for (unsigned i = 0; i < latch->successor_count; i++)
        for (unsigned member = latch->successors[i]; member <= position; member++)
            FOR_EACH_INSTRUCTION (instruction, order->steps[member].block)
                if (cpu_polls(backend, instruction))
                    return true;
    return false;
}
