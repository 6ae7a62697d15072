/* A snapshot of a function's control flow: order, dominators and natural loops. It covers the
 * blocks that can be reached, and goes stale when a branch changes. */
#ifndef CUPEL_COMPILER_ANALYSIS_CFG_H
#define CUPEL_COMPILER_ANALYSIS_CFG_H

#include "compiler/ir.h"
#include "support/map.h"

typedef struct Node Node;
typedef struct Loop Loop;
typedef LIST(Node *) NodeList;

struct Node {
    LLVMBasicBlockRef block;
    size_t order;                      /* its place in reverse postorder */
    NodeList successors, predecessors; /* one entry for each edge */
    Node *dominator;
    /* The first block on every path to a return, or NULL. Paths that never return, such as those
     * that trap, do not count. */
    Node *post_dominator;
    Loop *loop; /* the innermost, or NULL */
};

struct Loop {
    Node *header;
    Loop *parent;
};

typedef struct {
    NodeList nodes; /* in reverse postorder */
    Map by_block;
} Cfg;

Cfg cfg_build(Arena *arena, LLVMValueRef function);
/* NULL for a block that cannot be reached. */
Node *cfg_node(const Cfg *cfg, LLVMBasicBlockRef block);
Node *cfg_node_of(const Cfg *cfg, LLVMValueRef instruction);
/* In an order where each value but a phi comes after its operands. */
ValueList cfg_instructions(Arena *arena, const Cfg *cfg);

bool node_dominates(const Node *dominator, const Node *node);
/* A node post-dominates itself. False where `node` is NULL. */
bool node_post_dominates(const Node *later, const Node *node);
Node *common_dominator(Node *left, Node *right);
/* NULL stands for the whole function. */
bool loop_contains(const Loop *loop, const Node *node);

/* The nodes that `start` leads to, itself included, by paths that avoid both stops. `seen` has an
 * entry for each node's order; nodes already seen are not visited again. */
NodeList cfg_reach(Arena *arena, Node *start, const Node *stop, const Node *other_stop, bool *seen);

/* The function passes that leave every loop of the module with one entry. */
const char *cfg_reducing_passes(Arena *arena, LLVMModuleRef module);

#endif
