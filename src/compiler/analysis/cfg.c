/* Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
#include "compiler/analysis/cfg.h"

Node *cfg_node(const Cfg *cfg, LLVMBasicBlockRef block)
{
    return map_get(&cfg->by_block, block);
}

Node *cfg_node_of(const Cfg *cfg, LLVMValueRef instruction)
{
    return cfg_node(cfg, LLVMGetInstructionParent(instruction));
}

static void connect(Arena *arena, Node *from, Node *to)
{
    LIST_PUSH(arena, &from->successors, to);
    LIST_PUSH(arena, &to->predecessors, from);
}

static Node *discover(Arena *arena, Cfg *cfg, NodeList *found, LLVMBasicBlockRef block)
{
    Node *node = cfg_node(cfg, block);
    if (node)
        return node;
    node = ARENA_NEW(arena, Node, 1);
    node->block = block;
    map_put(&cfg->by_block, block, node);
    LIST_PUSH(arena, found, node);
    return node;
}

static NodeList reverse_postorder(Arena *arena, Node *root)
{
    NodeList order = {0}, stack = {0};
    Map taken = {.arena = arena}; /* how many successors have been followed, plus one */
    LIST_PUSH(arena, &stack, root);
    map_put_number(&taken, root, 1);
    while (stack.count) {
        Node *node = stack.items[stack.count - 1];
        size_t next = map_get_number(&taken, node);
        if (next > node->successors.count) {
            LIST_PUSH(arena, &order, node);
            stack.count--;
            continue;
        }
        map_put_number(&taken, node, next + 1);
        /* Last first, so that the first successor comes first in the result. */
        Node *successor = node->successors.items[node->successors.count - next];
        if (!map_get_number(&taken, successor)) {
            map_put_number(&taken, successor, 1);
            LIST_PUSH(arena, &stack, successor);
        }
    }
    NodeList reversed = {0};
    while (order.count) {
        Node *node = order.items[--order.count];
        node->order = reversed.count;
        LIST_PUSH(arena, &reversed, node);
    }
    return reversed;
}

Node *common_dominator(Node *left, Node *right)
{
    while (left != right) {
        if (left->order > right->order)
            left = left->dominator;
        else
            right = right->dominator;
    }
    return left;
}

static void find_dominators(NodeList nodes)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 1; i < nodes.count; i++) {
            Node *node = nodes.items[i], *dominator = NULL;
            FOR_EACH (predecessor, node->predecessors)
                if ((*predecessor)->dominator || *predecessor == nodes.items[0])
                    dominator =
                        dominator ? common_dominator(dominator, *predecessor) : *predecessor;
            changed |= node->dominator != dominator;
            node->dominator = dominator;
        }
    }
}

/* They are the dominators of the mirrored graph. */
static void find_post_dominators(Arena *arena, const Cfg *cfg)
{
    Node *mirror = ARENA_NEW(arena, Node, cfg->nodes.count + 1), *exit = &mirror[cfg->nodes.count];
    FOR_EACH (node, cfg->nodes) {
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator((*node)->block)))
            connect(arena, exit, &mirror[(*node)->order]);
        FOR_EACH (successor, (*node)->successors)
            connect(arena, &mirror[(*successor)->order], &mirror[(*node)->order]);
    }
    find_dominators(reverse_postorder(arena, exit));
    FOR_EACH (node, cfg->nodes) {
        Node *dominator = mirror[(*node)->order].dominator;
        if (dominator && dominator != exit)
            (*node)->post_dominator = cfg->nodes.items[dominator - mirror];
    }
}

bool node_dominates(const Node *dominator, const Node *node)
{
    while (node->order > dominator->order)
        node = node->dominator;
    return node == dominator;
}

bool node_post_dominates(const Node *later, const Node *node)
{
    while (node && node != later)
        node = node->post_dominator;
    return node;
}

/* Inner loops have been found already. */
static void find_loop(Arena *arena, Node *header)
{
    NodeList work = {0};
    FOR_EACH (predecessor, header->predecessors)
        if (node_dominates(header, *predecessor))
            LIST_PUSH(arena, &work, *predecessor);
    if (!work.count)
        return;
    Loop *loop = header->loop = ARENA_NEW(arena, Loop, 1);
    loop->header = header;
    while (work.count) {
        Node *node = work.items[--work.count];
        Loop *outermost = node->loop;
        while (outermost && outermost->parent)
            outermost = outermost->parent;
        if (outermost == loop)
            continue;
        if (outermost) {
            outermost->parent = loop;
            node = outermost->header;
        } else {
            node->loop = loop;
        }
        FOR_EACH (predecessor, node->predecessors)
            LIST_PUSH(arena, &work, *predecessor);
    }
}

bool loop_contains(const Loop *loop, const Node *node)
{
    const Loop *around = node->loop;
    while (around && around != loop)
        around = around->parent;
    return around == loop;
}

Cfg cfg_build(Arena *arena, LLVMValueRef function)
{
    Cfg cfg = {.by_block.arena = arena};
    NodeList found = {0};
    Node *entry = discover(arena, &cfg, &found, LLVMGetEntryBasicBlock(function));
    for (size_t i = 0; i < found.count; i++) {
        Node *node = found.items[i];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++)
            connect(arena, node, discover(arena, &cfg, &found, LLVMGetSuccessor(terminator, edge)));
    }
    cfg.nodes = reverse_postorder(arena, entry);
    find_dominators(cfg.nodes);
    find_post_dominators(arena, &cfg);
    for (size_t i = cfg.nodes.count; i--;)
        find_loop(arena, cfg.nodes.items[i]);
    return cfg;
}

ValueList cfg_instructions(Arena *arena, const Cfg *cfg)
{
    ValueList instructions = {0};
    FOR_EACH (node, cfg->nodes)
        FOR_EACH_INSTRUCTION (instruction, (*node)->block)
            LIST_PUSH(arena, &instructions, instruction);
    return instructions;
}

NodeList cfg_reach(Arena *arena, Node *start, const Node *stop, const Node *other_stop, bool *seen)
{
    NodeList reached = {0}, work = {0};
    LIST_PUSH(arena, &work, start);
    while (work.count) {
        Node *node = work.items[--work.count];
        if (node == stop || node == other_stop || seen[node->order])
            continue;
        seen[node->order] = true;
        LIST_PUSH(arena, &reached, node);
        FOR_EACH (successor, node->successors)
            LIST_PUSH(arena, &work, *successor);
    }
    return reached;
}

static bool is_reducible(Arena *arena, LLVMValueRef function)
{
    Cfg cfg = cfg_build(arena, function);
    FOR_EACH (node, cfg.nodes)
        FOR_EACH (successor, (*node)->successors)
            if ((*successor)->order <= (*node)->order && !node_dominates(*successor, *node))
                return false;
    return true;
}

/* Where one branch leads to two entries of a cycle, fix-irreducible reroutes one edge and drops
 * the other's values from the phis. After break-crit-edges no branch does. */
const char *cfg_reducing_passes(Arena *arena, LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !is_reducible(arena, function))
            return "break-crit-edges,fix-irreducible";
    return "no-op-function";
}
