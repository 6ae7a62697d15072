/* What compute and blit encoders share, and the blits. */
#include "standin/commands.h"

#include <inttypes.h>

static void destroy(Id self)
{
    REQUIRE(!((Encoder *)self)->pass, "Command encoder released without endEncoding");
}

static Encoder *new_encoder(Id owner, Class class)
{
    CommandBuffer *commands = (CommandBuffer *)owner;
    Pass *pass = commands_add_pass(commands, PASS_ENCODER);
    Encoder *encoder = object_new_autoreleased(class, sizeof *encoder);
    encoder->base.destroy = destroy;
    encoder->pass = pass;
    object_set_part(encoder, 0, commands);
    commands->encoder = &encoder->base;
    return encoder;
}

Id standin_commands_typed_encoder(Id self, uint64_t type)
{
    REQUIRE(type <= MTLDispatchTypeConcurrent, "%" PRIu64 " is no MTLDispatchType", type);
    Encoder *encoder = new_encoder(self, CLASS_MTLComputeCommandEncoder);
    encoder->pass->concurrent = type == MTLDispatchTypeConcurrent;
    return &encoder->base;
}

Id standin_commands_compute_encoder(Id self)
{
    return standin_commands_typed_encoder(self, MTLDispatchTypeSerial);
}

/* Nothing orders the blits of one encoder where their buffers are untracked. */
Id standin_commands_blit_encoder(Id self)
{
    Encoder *encoder = new_encoder(self, CLASS_MTLBlitCommandEncoder);
    encoder->pass->concurrent = true;
    return &encoder->base;
}

Pass *encoder_pass(Id encoder)
{
    Pass *pass = ((Encoder *)encoder)->pass;
    REQUIRE(pass, "an encoder was used after endEncoding");
    return pass;
}

void standin_encoder_end(Id self)
{
    encoder_pass(self)->owner->encoder = NULL;
    ((Encoder *)self)->pass = NULL;
}

void encoder_use(Pass *pass, Buffer *buffer, uint64_t usage)
{
    LIST_PUSH(&pass->owner->base.arena, &pass->uses, (Use){buffer_backing(buffer), usage});
    commands_need(pass->owner, buffer);
}

void standin_compute_wait_for_fence(Id self, Id fence)
{
    Pass *pass = encoder_pass(self);
    FOR_EACH (updated, pass->updated_fences)
        REQUIRE(*updated != fence, "an encoder waits for a fence that it has updated");
    LIST_PUSH(&pass->owner->base.arena, &pass->waited_fences, object_as(fence, CLASS_MTLFence));
    commands_need(pass->owner, fence);
}

void standin_compute_update_fence(Id self, Id fence)
{
    Pass *pass = encoder_pass(self);
    LIST_PUSH(&pass->owner->base.arena, &pass->updated_fences, object_as(fence, CLASS_MTLFence));
    commands_need(pass->owner, fence);
}

void standin_blit_wait_for_fence(Id self, Id fence)
{
    standin_compute_wait_for_fence(self, fence);
}
void standin_blit_update_fence(Id self, Id fence)
{
    standin_compute_update_fence(self, fence);
}

static uint8_t *blit_range(Pass *pass, Id object, uint64_t offset, uint64_t size, uint64_t usage)
{
    Buffer *buffer = object_as(object, CLASS_MTLBuffer);
    REQUIRE((offset | size) % 4 == 0, "a blit's offset and size must be multiples of 4");
    REQUIRE(offset <= buffer->length && size <= buffer->length - offset,
            "a blit's range lies outside its buffer");
    encoder_use(pass, buffer, usage);
    if (buffer_is_tracked(buffer))
        LIST_PUSH(&pass->owner->base.arena, &pass->commands, (Command){.kind = COMMAND_BARRIER});
    return buffer->contents + offset;
}

void standin_blit_copy(Id self, Id from, uint64_t from_offset, Id to, uint64_t to_offset,
                       uint64_t size)
{
    Pass *pass = encoder_pass(self);
    Command copy = {.kind = COMMAND_COPY, .size = size};
    copy.from = blit_range(pass, from, from_offset, size, MTLResourceUsageRead);
    copy.to = blit_range(pass, to, to_offset, size, MTLResourceUsageWrite);
    REQUIRE(from != to || from_offset + size <= to_offset || to_offset + size <= from_offset,
            "a copy overlaps itself");
    LIST_PUSH(&pass->owner->base.arena, &pass->commands, copy);
}

void standin_blit_fill(Id self, Id buffer, NSRange range, uint8_t value)
{
    Pass *pass = encoder_pass(self);
    REQUIRE(range.length, "a fill's length must not be 0");
    Command fill = {.kind = COMMAND_FILL, .size = range.length, .value = value};
    fill.to = blit_range(pass, buffer, range.location, range.length, MTLResourceUsageWrite);
    LIST_PUSH(&pass->owner->base.arena, &pass->commands, fill);
}
