#include "compiler/msl/structure.h"

#include <assert.h>

/* Apple's compiler refuses brackets 256 deep. Past this, blocks follow one another under flags. */
enum { DEEPEST_NESTING = 40 };

/* A block that some lanes are on their way to, and by how many of its edges. */
typedef struct {
    Node *target;
    size_t edges;
} Pending;
typedef LIST(Pending) PendingList;

typedef struct {
    Arena *arena;
    Flag *flags; /* by the target's order */
    size_t flag_count;
    Loop *loop;         /* the one being built */
    PendingList *exits; /* where the lanes that leave it are going */
} Structurer;

static void place_node(Structurer *structurer, Scope *scope, PendingList *pending, Node *node);

static Statement *add(Structurer *structurer, Scope *scope, Statement statement)
{
    Statement *added = arena_copy(structurer->arena, &statement, sizeof statement);
    LIST_PUSH(structurer->arena, &scope->statements, added);
    return added;
}

/* For the last statement of `parent`. */
static Scope *inner_scope(Structurer *structurer, Scope *parent)
{
    Scope *scope = ARENA_NEW(structurer->arena, Scope, 1);
    *scope = (Scope){
        .parent = parent, .position = parent->statements.count - 1, .depth = parent->depth + 1};
    return scope;
}

static Scope *add_guard(Structurer *structurer, Scope *scope, const Node *target)
{
    Flag *flag = &structurer->flags[target->order];
    if (!flag->number)
        flag->number = ++structurer->flag_count;
    Statement *guard = add(structurer, scope, (Statement){.kind = STATEMENT_IF, .flag = flag});
    return guard->body = inner_scope(structurer, scope);
}

static void arrive(Structurer *structurer, PendingList *pending, Pending arrival)
{
    FOR_EACH (known, *pending) {
        if (known->target == arrival.target) {
            known->edges += arrival.edges;
            return;
        }
    }
    LIST_PUSH(structurer->arena, pending, arrival);
}

static void arrive_all(Structurer *structurer, PendingList *pending, PendingList arrivals)
{
    FOR_EACH (arrival, arrivals)
        arrive(structurer, pending, *arrival);
}

static size_t forward_edges(const Node *node)
{
    size_t count = 0;
    FOR_EACH (predecessor, node->predecessors)
        count += (*predecessor)->order < node->order;
    return count;
}

static bool only_returns(const Node *node)
{
    LLVMValueRef first = LLVMGetFirstInstruction(node->block);
    return LLVMIsAReturnInst(first) && !LLVMGetNumOperands(first);
}

static bool leaves_scope(const Structurer *structurer, const Node *target)
{
    return only_returns(target) || !loop_contains(structurer->loop, target);
}

static void follow_edge(Structurer *structurer, Scope *scope, PendingList *pending,
                        const Node *from, Node *to)
{
    if (only_returns(to)) {
        add(structurer, scope, (Statement){.kind = STATEMENT_RETURN});
        return;
    }
    /* A lane on its way back to a header just falls to the end of that loop's body. */
    bool back = to->order <= from->order, leaves = !loop_contains(structurer->loop, to);
    add(structurer, scope,
        (Statement){.kind = STATEMENT_JUMP,
                    .block = from->block,
                    .target = to->block,
                    .flag = back ? NULL : &structurer->flags[to->order]});
    if (leaves)
        add(structurer, scope, (Statement){.kind = STATEMENT_BREAK});
    arrive(structurer, leaves ? structurer->exits : pending, (Pending){to, !back});
}

/* Places each pending block whose every edge has been followed, and those that this frees. */
static void place_ready(Structurer *structurer, Scope *scope, PendingList *pending)
{
    while (scope->depth <= DEEPEST_NESTING || !scope->parent ||
           scope->parent->statements.items[scope->position]->kind == STATEMENT_LOOP) {
        Pending *next = NULL;
        FOR_EACH (candidate, *pending)
            if (candidate->edges && candidate->edges == forward_edges(candidate->target) &&
                (!next || candidate->target->order < next->target->order))
                next = candidate;
        if (!next)
            return;
        Node *node = next->target;
        *next = pending->items[--pending->count];
        if (!pending->count) {
            place_node(structurer, scope, pending, node);
            continue;
        }
        Scope *guarded = add_guard(structurer, scope, node);
        PendingList onward = {0};
        place_node(structurer, guarded, &onward, node);
        place_ready(structurer, guarded, &onward);
        arrive_all(structurer, pending, onward);
    }
}

/* Gives the blocks that the arm's lanes fall out towards. */
static PendingList place_arm(Structurer *structurer, Scope *arm, const Node *from, Node *to)
{
    PendingList onward = {0};
    follow_edge(structurer, arm, &onward, from, to);
    place_ready(structurer, arm, &onward);
    return onward;
}

static void place_block(Structurer *structurer, Scope *scope, PendingList *pending, Node *node)
{
    add(structurer, scope, (Statement){.kind = STATEMENT_BLOCK, .block = node->block});
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    if (!node->successors.count) {
        add(structurer, scope,
            (Statement){.kind = STATEMENT_RETURN,
                        .value =
                            LLVMGetNumOperands(terminator) ? LLVMGetOperand(terminator, 0) : NULL});
        return;
    }
    if (node->successors.count == 1) {
        follow_edge(structurer, scope, pending, node, node->successors.items[0]);
        return;
    }
    /* An arm that leaves goes first, so that the other needs no braces. */
    bool negated = !leaves_scope(structurer, node->successors.items[0]) &&
                   leaves_scope(structurer, node->successors.items[1]);
    Node *first = node->successors.items[negated], *second = node->successors.items[!negated];
    Statement *branch =
        add(structurer, scope,
            (Statement){
                .kind = STATEMENT_IF, .value = LLVMGetCondition(terminator), .negated = negated});
    branch->body = inner_scope(structurer, scope);
    PendingList onward = place_arm(structurer, branch->body, node, first);
    if (!onward.count) {
        follow_edge(structurer, scope, pending, node, second);
        return;
    }
    branch->otherwise = inner_scope(structurer, scope);
    arrive_all(structurer, pending, onward);
    arrive_all(structurer, pending, place_arm(structurer, branch->otherwise, node, second));
}

static void place_loop(Structurer *structurer, Scope *scope, PendingList *pending, Node *header)
{
    Loop *outer = structurer->loop;
    PendingList *outer_exits = structurer->exits, exits = {0}, inside = {0};
    Statement *loop =
        add(structurer, scope, (Statement){.kind = STATEMENT_LOOP, .block = header->block});
    loop->body = inner_scope(structurer, scope);

    structurer->loop = header->loop, structurer->exits = &exits;
    place_block(structurer, loop->body, &inside, header);
    place_ready(structurer, loop->body, &inside);
    structurer->loop = outer, structurer->exits = outer_exits;

    FOR_EACH (exit, exits) {
        bool leaves_outer_too = !loop_contains(outer, exit->target);
        if (leaves_outer_too)
            add(structurer, add_guard(structurer, scope, exit->target),
                (Statement){.kind = STATEMENT_BREAK});
        arrive(structurer, leaves_outer_too ? outer_exits : pending, *exit);
    }
}

static void place_node(Structurer *structurer, Scope *scope, PendingList *pending, Node *node)
{
    if (node->loop != structurer->loop)
        place_loop(structurer, scope, pending, node);
    else
        place_block(structurer, scope, pending, node);
}

Scope *structure_function(Arena *arena, LLVMValueRef function)
{
    Cfg cfg = cfg_build(arena, function);
    Structurer structurer = {.arena = arena, .flags = ARENA_NEW(arena, Flag, cfg.nodes.count)};
    Scope *root = ARENA_NEW(arena, Scope, 1);
    PendingList pending = {0};
    place_node(&structurer, root, &pending, cfg.nodes.items[0]);
    place_ready(&structurer, root, &pending);
    assert(!pending.count);
    return root;
}
