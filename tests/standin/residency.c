/* Residency sets. Apple does not say that a set retains its members, so these do not. */
#include "standin/resources.h"

typedef struct {
    Buffer *buffer;
    uint64_t since; /* the moment of the commit that added it, or 0 before that */
    bool removed;
} Member;

typedef struct {
    Object base;
    LIST(Member) members;
} ResidencySet;

static uint64_t moment;

uint64_t residency_moment(void)
{
    return moment;
}

static Member *find_member(Id set, const Buffer *buffer)
{
    FOR_EACH (member, ((ResidencySet *)set)->members)
        if (member->buffer == buffer)
            return member;
    return NULL;
}

bool residency_set_has(Id set, const Buffer *buffer, uint64_t then)
{
    const Member *member = find_member(set, buffer);
    return member && member->since && member->since <= then;
}

static void destroy(Id self)
{
    FOR_EACH (member, ((ResidencySet *)self)->members)
        member->buffer->set_count--;
}

Id standin_device_new_residency_set(Id self, Id descriptor, Id *error)
{
    (void)self;
    object_as(descriptor, CLASS_MTLResidencySetDescriptor);
    if (profile()->is_virtual)
        return error_report(error, 1, "Residency sets are not supported on this device");
    Id set = object_new(CLASS_MTLResidencySet, sizeof(ResidencySet));
    set->destroy = destroy;
    return set;
}

void standin_residency_add(Id self, Id allocation)
{
    Buffer *buffer = buffer_backing(object_as(allocation, CLASS_MTLBuffer));
    Member *member = find_member(self, buffer);
    if (member) {
        member->removed = false;
        return;
    }
    LIST_PUSH(&self->arena, &((ResidencySet *)self)->members, (Member){.buffer = buffer});
    buffer->set_count++;
}

void standin_residency_remove(Id self, Id allocation)
{
    Member *member = find_member(self, buffer_backing(object_as(allocation, CLASS_MTLBuffer)));
    REQUIRE(member, "a buffer was removed from a residency set that lacks it");
    member->removed = true;
}

void standin_residency_commit(Id self)
{
    ResidencySet *set = (ResidencySet *)self;
    size_t kept = 0;
    moment++;
    FOR_EACH (member, set->members) {
        member->since = member->since ? member->since : moment;
        if (member->removed)
            member->buffer->set_count--;
        else
            set->members.items[kept++] = *member;
    }
    set->members.count = kept;
}

/* These only say when the memory is wired, which nothing can observe. */
void standin_residency_request(Id self)
{
    (void)self;
}
void standin_residency_end(Id self)
{
    (void)self;
}
