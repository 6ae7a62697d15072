/* Objects, their ownership, and autorelease pools. The program's references are counted apart
 * from Metal's own, so that releasing a borrowed object is seen at once. */
#include "standin/standin.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ALIVE = 0x0b1ec700, DEAD = 0x0dead000, QUARANTINE = 4096 };

pthread_mutex_t standin_lock = PTHREAD_MUTEX_INITIALIZER;

static const struct {
    const char *name;
    Class parent;
    unsigned since;
} classes[] = {
#define AS_ROW(name, parent, since) {#name, CLASS_##parent, since},
    CLASSES(AS_ROW)};

static Object class_objects[] = {
#define AS_OBJECT(name, ...) {.magic = ALIVE, .class = CLASS_##name, .is_class = true},
    CLASSES(AS_OBJECT)};

static unsigned owned_counts[CLASS_COUNT];

void misuse(const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "metal stand-in: misuse: %s\n", message);
    abort();
}

const char *class_name(Class class)
{
    return classes[class].name;
}

bool class_is_a(Class class, Class ancestor)
{
    while (class != ancestor && class != CLASS_NSObject)
        class = classes[class].parent;
    return class == ancestor;
}

Id objc_getClass(const char *name)
{
    for (int class = 0; class < CLASS_COUNT; class++)
        if (string_equals(name, classes[class].name) && classes[class].since <= profile()->macos)
            return &class_objects[class];
    return NULL;
}

void *object_new_held(Class class, size_t size)
{
    Object *object = calloc(1, size);
    REQUIRE(object, "the host is out of memory");
    *object = (Object){.magic = ALIVE, .class = class, .held = 1};
    return object;
}

void *object_new(Class class, size_t size)
{
    Id object = standin_retain(object_new_held(class, size));
    object->held--;
    return object;
}

void *object_new_autoreleased(Class class, size_t size)
{
    Id object = object_autorelease(object_new_held(class, size));
    object->held--;
    return object;
}

void object_check_receiver(Id object, const char *selector)
{
    REQUIRE(object, "%s was sent to nil", selector);
    REQUIRE(object->magic != DEAD, "%s was sent to a freed %s", selector,
            class_name(object->class));
    REQUIRE(object->magic == ALIVE, "%s was sent to something that is no object", selector);
}

void *object_as(Id object, Class class)
{
    REQUIRE(object, "nil was given where an %s is needed", class_name(class));
    REQUIRE(object->magic == ALIVE, "a freed object was given where an %s is needed",
            class_name(class));
    REQUIRE(!object->is_class && class_is_a(object->class, class),
            "an %s was given where an %s is needed", class_name(object->class), class_name(class));
    return object;
}

/* A dead object stays recognisable for a while. */
static void destroy_if_unused(Id object)
{
    static Id quarantine[QUARANTINE];
    static size_t next;
    if (object->owned || object->held)
        return;
    REQUIRE(!object->needed,
            "an %s was destroyed while still required to be alive by a command "
            "buffer",
            class_name(object->class));
    if (object->destroy)
        object->destroy(object);
    object->magic = DEAD;
    for (size_t i = 0; i < COUNT_OF(object->parts); i++)
        object_drop(object->parts[i]);
    arena_free(&object->arena);
    free(quarantine[next]);
    quarantine[next] = object;
    next = (next + 1) % QUARANTINE;
}

Id object_hold(void *object)
{
    if (object)
        ((Id)object)->held++;
    return object;
}

void object_drop(void *object)
{
    if (object && --((Id)object)->held == 0)
        destroy_if_unused(object);
}

void object_set_part(void *object, int index, void *part)
{
    Id old = ((Id)object)->parts[index];
    ((Id)object)->parts[index] = object_hold(part);
    object_drop(old);
}

Id standin_retain(Id self)
{
    if (self->owned++ == 0)
        owned_counts[self->class]++;
    return self;
}

void standin_release(Id self)
{
    REQUIRE(self->owned, "an %s was released that the program does not own",
            class_name(self->class));
    if (--self->owned == 0)
        owned_counts[self->class]--;
    destroy_if_unused(self);
}

/* Every descriptor fits, and starts zeroed. */
Id standin_new(Id self)
{
    enum { LARGEST_DESCRIPTOR = 1024 };
    REQUIRE(string_starts_with(class_name(self->class), "MTL"), "the stand-in makes no empty %s",
            class_name(self->class));
    return object_new(self->class, LARGEST_DESCRIPTOR);
}

void object_report_leaks(void)
{
    LOCKED();
    bool leaked = false;
    for (int class = 0; class < CLASS_COUNT; class++) {
        if (owned_counts[class]) {
            fprintf(stderr, "metal stand-in: error: leaked %u %s\n", owned_counts[class],
                    class_name((Class)class));
            leaked = true;
        }
    }
    if (leaked) {
        fflush(NULL);
        _exit(STANDIN_LEAK_STATUS);
    }
}

typedef struct Pool {
    struct Pool *outer;
    Arena arena;
    LIST(Id) objects;
} Pool;

static _Thread_local Pool *innermost;

void *objc_autoreleasePoolPush(void)
{
    Pool *pool = calloc(1, sizeof *pool);
    REQUIRE(pool, "the host is out of memory");
    pool->outer = innermost;
    return innermost = pool;
}

void objc_autoreleasePoolPop(void *token)
{
    const Pool *open = innermost;
    while (open && open != token)
        open = open->outer;
    REQUIRE(open, "a pool was popped that is not open on this thread");

    for (const Pool *outer = open->outer; innermost != outer;) {
        Pool *pool = innermost;
        innermost = pool->outer;
        FOR_EACH (object, pool->objects) {
            LOCKED();
            object_drop(*object);
        }
        arena_free(&pool->arena);
        free(pool);
    }
}

Id object_autorelease(void *object)
{
    if (!object)
        return NULL;
    REQUIRE(innermost, "an %s was autoreleased with no pool on the thread",
            class_name(((Id)object)->class));
    LIST_PUSH(&innermost->arena, &innermost->objects, object_hold(object));
    return object;
}
