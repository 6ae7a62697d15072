#include "libs/cusolver/sparse/ordering.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { WAITING, ELIMINATED, GONE } NodeState;

typedef struct Node {
    struct Node **neighbours;
    int count, degree, mark, outside;
    NodeState state;
    struct Node *next, **link; /* among the nodes of its degree */
} Node;

static void join(Node *node, Node *other, int stamp)
{
    if (other != node && other->mark != stamp)
        node->neighbours[node->count++] = other;
    other->mark = stamp;
}

static Node *make_graph(Pool *pool, const Entries *matrix)
{
    Groups rows = entries_by_row(pool, matrix), columns = entries_by_column(pool, matrix);
    Node *nodes = pool_take(pool, matrix->width, sizeof *nodes);
    Node **room = (Node **)pool_take(pool, 2 * (size_t)matrix->count, sizeof(Node *));
    for (int i = 0; room && i < matrix->width; i++) {
        nodes[i].neighbours = room;
        FOR_MEMBERS (entry, rows, i)
            join(&nodes[i], &nodes[matrix->columns[*entry]], -1 - i);
        FOR_MEMBERS (entry, columns, i)
            join(&nodes[i], &nodes[matrix->rows[*entry]], -1 - i);
        room += nodes[i].count;
    }
    return room ? nodes : NULL;
}

static int compare_counts(const void *left, const void *right)
{
    const Node *a = *(Node *const *)left, *b = *(Node *const *)right;
    return a->count != b->count ? a->count - b->count : (a > b) - (a < b);
}

/* Lists the root's component breadth first, and returns its size. */
static int list_levels(Node *root, Node **queue, int stamp)
{
    int size = 0;
    root->mark = stamp;
    queue[size++] = root;
    for (int head = 0; head < size; head++) {
        int first = size;
        for (int i = 0; i < queue[head]->count; i++) {
            Node *node = queue[head]->neighbours[i];
            if (node->mark != stamp)
                queue[size++] = node;
            node->mark = stamp;
        }
        qsort((void *)(queue + first), (size_t)(size - first), sizeof(Node *), compare_counts);
    }
    return size;
}

int *order_by_levels(Pool *pool, const Entries *matrix)
{
    enum { SWEEPS = 3 }; /* each starts where the last one ended, which is far out */
    int n = matrix->width, done = 0;
    Node *nodes = make_graph(pool, matrix), **queue = (Node **)pool_take(pool, n, sizeof(Node *));
    int *order = pool_integers(pool, n);
    for (int i = 0; order && i < n; i++) {
        int size = 0;
        if (nodes[i].mark > 0)
            continue;
        for (int sweep = 1; sweep <= SWEEPS; sweep++)
            size = list_levels(size ? queue[size - 1] : &nodes[i], queue, sweep);
        for (int j = 0; j < size; j++)
            order[n - 1 - done++] = (int)(queue[j] - nodes);
    }
    return order;
}

static void enlist(Node **lists, Node *node, int degree)
{
    node->degree = degree;
    node->link = &lists[degree];
    node->next = lists[degree];
    if (node->next)
        node->next->link = &node->next;
    lists[degree] = node;
}

static void delist(Node *node)
{
    *node->link = node->next;
    if (node->next)
        node->next->link = node->link;
}

/* An eliminated node stands for the clique of its neighbours, and absorbs the cliques it was in. */
static bool eliminate(Pool *pool, Node *pivot, Node **room, int stamp)
{
    Node clique = {.neighbours = room};
    pivot->mark = stamp;
    for (int i = 0; i < pivot->count; i++) {
        Node *node = pivot->neighbours[i];
        if (node->state == WAITING)
            join(&clique, node, stamp);
        if (node->state != ELIMINATED)
            continue;
        for (int j = 0; j < node->count; j++)
            if (node->neighbours[j]->state == WAITING)
                join(&clique, node->neighbours[j], stamp);
        node->state = GONE;
    }
    pivot->state = ELIMINATED;
    pivot->count = clique.count;
    pivot->neighbours = (Node **)pool_take(pool, clique.count, sizeof(Node *));
    if (pivot->neighbours)
        memcpy((void *)pivot->neighbours, (void *)room, (size_t)clique.count * sizeof(Node *));
    return pivot->neighbours;
}

/* For each other clique that meets the pivot's, counts its members outside that one. */
static void count_outside(Node *pivot, int stamp)
{
    for (int i = 0; i < pivot->count; i++) {
        for (int j = 0; j < pivot->neighbours[i]->count; j++) {
            Node *other = pivot->neighbours[i]->neighbours[j];
            if (other->state != ELIMINATED || other == pivot)
                continue;
            other->outside = (other->mark == stamp ? other->outside : other->count) - 1;
            other->mark = stamp;
        }
    }
}

/* Drops the neighbours that the pivot now stands for, of which there is at least one, and adds the
 * pivot. Returns a bound on the node's degree. */
static long rejoin(Node *node, Node *pivot, int stamp)
{
    long degree = pivot->count - 1;
    int kept = 0;
    for (int i = 0; i < node->count; i++) {
        Node *other = node->neighbours[i];
        int share = other == pivot || other->state == GONE ? 0
                    : other->state == ELIMINATED           ? other->outside
                                                           : other->mark != stamp;
        if (share)
            node->neighbours[kept++] = other;
        degree += share;
    }
    node->neighbours[kept] = pivot;
    node->count = kept + 1;
    return degree;
}

static bool is_dense(const Node *node, int n)
{
    return node->count > 10 * sqrt(n);
}

/* Orders the first n nodes. Any others are cliques. */
static int *eliminate_all(Pool *pool, Node *nodes, int n)
{
    int sparse = n, least = 0;
    Node **lists = (Node **)pool_take(pool, n, sizeof(Node *)),
         **room = (Node **)pool_take(pool, n, sizeof(Node *));
    int *order = pool_integers(pool, n);
    for (int i = n; order && i--;) {
        long degree = 0;
        for (int j = 0; j < nodes[i].count; j++) {
            const Node *other = nodes[i].neighbours[j];
            degree += other->state == ELIMINATED ? other->count - 1 : 1;
        }
        /* Dense nodes go last, unseen: each step would have to read them. */
        nodes[i].state = is_dense(&nodes[i], n) ? GONE : WAITING;
        if (nodes[i].state == GONE)
            order[--sparse] = i;
        else
            enlist(lists, &nodes[i], degree < n ? (int)degree : n - 1);
    }
    for (int step = 1; order && step <= sparse; step++) {
        while (!lists[least])
            least++;
        Node *pivot = lists[least];
        delist(pivot);
        order[step - 1] = (int)(pivot - nodes);
        if (!eliminate(pool, pivot, room, step))
            return NULL;
        count_outside(pivot, step);
        for (int i = 0; i < pivot->count; i++) {
            Node *node = pivot->neighbours[i];
            long bound = rejoin(node, pivot, step);
            delist(node);
            enlist(lists, node, bound < n - step ? (int)bound : n - step);
            least = node->degree < least ? node->degree : least;
        }
    }
    return order;
}

int *order_by_degree(Pool *pool, const Entries *matrix)
{
    return eliminate_all(pool, make_graph(pool, matrix), matrix->width);
}

/* Each row is a clique of its columns. */
int *order_columns_by_degree(Pool *pool, const Entries *matrix)
{
    int n = matrix->width;
    Entries links = entries_new(pool, 0, 0, matrix->count, false);
    pool->failed |= matrix->height > INT_MAX - n;
    if (pool->failed)
        return NULL;
    links.height = links.width = n + matrix->height;
    for (int i = 0; i < matrix->count; i++)
        entries_push(&links, n + matrix->rows[i], matrix->columns[i], 0);
    Node *nodes = make_graph(pool, &links);
    for (int i = n; nodes && i < links.width; i++)
        nodes[i].state = is_dense(&nodes[i], n) ? GONE : ELIMINATED;
    return eliminate_all(pool, nodes, n);
}
