/* objc_msgSend. Each row of the table gets an entry with its exact prototype, so that the C
 * compiler checks the stand-in's methods against the types that cupel sends. */
#include "standin/commands.h"

#include "support/map.h"
#include "support/text.h"

typedef void Code(void);

typedef struct {
    Class class;
    const char *selector; /* with its sign */
    unsigned since;
    const char *result;
    Code *entry;
    const char *call; /* "MTLDevice.name" */
    bool fallible;
} Row;

struct ObjcSelector {
    const char *name;
    const Row *rows[2][CLASS_COUNT]; /* for an instance, and for the class */
};

/* Says that a thread is inside a command buffer, from before it has the lock. */
static atomic_flag *enter(Id self, const char *selector)
{
    atomic_flag *busy = commands_exclusive_flag(self, selector + 1);
    REQUIRE(!busy || !atomic_flag_test_and_set(busy), "two threads are in one command buffer");
    pthread_mutex_lock(&standin_lock);
    return busy;
}

static void leave(atomic_flag *const *busy)
{
    if (*busy)
        atomic_flag_clear(*busy);
    pthread_mutex_unlock(&standin_lock);
}

#define METHOD(class, name, selector, since, ...)                                          \
    static METHOD_RESULT(__VA_ARGS__)                                                      \
        entry_##name(Id self, Selector sent METHOD_PARAMETERS(__VA_ARGS__))                \
    {                                                                                      \
        (void)sent;                                                                        \
        __attribute__((cleanup(leave), unused)) atomic_flag *busy = enter(self, selector); \
        return standin_##name(self METHOD_ARGUMENTS(__VA_ARGS__));                         \
    }
#include "standin/methods.def"
#undef METHOD

static Row rows[] = {
#define METHOD(class, name, selector, since, ...) \
    {CLASS_##class, selector, since, #__VA_ARGS__, (Code *)entry_##name, NULL, false},
#include "standin/methods.def"
#undef METHOD
};

/* Whatever gives a pointer may give nil. A commit fails later, so it asks for itself. */
static bool is_fallible(const Row *row)
{
    bool gives_pointer = string_starts_with(row->result, "Id") ||
                         string_starts_with(row->result, "void *") ||
                         string_starts_with(row->result, "const char *");
    return (gives_pointer && !string_equals(row->selector, "-retain")) ||
           string_ends_with(row->selector, "error:");
}

Selector sel_registerName(const char *name)
{
    static Arena arena;
    static Map selectors = {.arena = &arena, .string_keys = true};
    LOCKED();
    struct ObjcSelector *selector = map_get(&selectors, name);
    if (selector)
        return selector;

    selector = ARENA_NEW(&arena, struct ObjcSelector, 1);
    selector->name = arena_string(&arena, name);
    map_put(&selectors, selector->name, selector);
    for (Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!string_equals(row->selector + 1, name) || row->since > profile()->macos)
            continue;
        row->call = arena_format(&arena, "%s.%s", class_name(row->class), name);
        row->fallible = is_fallible(row);
        for (int class = 0; class < CLASS_COUNT; class++)
            if (class_is_a((Class)class, row->class))
                selector->rows[row->selector[0] == '+'][class] = row;
    }
    return selector;
}

bool standin_responds_to(Id self, Selector selector)
{
    return selector->rows[self->is_class][self->class];
}

static Id give_nil(void)
{
    return NULL;
}

__attribute__((used)) Code *standin_find_entry(Id self, Selector selector);

Code *standin_find_entry(Id self, Selector selector)
{
    object_check_receiver(self, selector->name);
    const Row *row = selector->rows[self->is_class][self->class];
    REQUIRE(row, "unrecognized selector %s sent to %s", selector->name, class_name(self->class));
    return call_fails(row->call, row->fallible) ? (Code *)give_nil : row->entry;
}

/* Like Apple's, it leaves the arguments where the caller put them and jumps to the method. No
 * method takes a floating-point argument or returns a struct in memory. */
#if defined(__x86_64__)
#define SEND                                                           \
    "push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9\n" \
    "push %rax; call standin_find_entry; mov %rax, %r11; pop %rax\n"   \
    "pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi\n"       \
    "jmp *%r11\n"
#elif defined(__aarch64__)
#define SEND                                                                      \
    "stp x29, x30, [sp, #-80]!\n stp x0, x1, [sp, #16]\n stp x2, x3, [sp, #32]\n" \
    "stp x4, x5, [sp, #48]\n stp x6, x7, [sp, #64]\n"                             \
    "bl standin_find_entry\n mov x16, x0\n"                                       \
    "ldp x0, x1, [sp, #16]\n ldp x2, x3, [sp, #32]\n ldp x4, x5, [sp, #48]\n"     \
    "ldp x6, x7, [sp, #64]\n ldp x29, x30, [sp], #80\n"                           \
    "br x16\n"
#endif
__asm__(".pushsection .text\n.p2align 4\n.globl objc_msgSend\n.type objc_msgSend, %function\n"
        "objc_msgSend:\n" SEND ".popsection");
