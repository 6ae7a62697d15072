#include "service/protocol.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static const uint64_t message_limit = UINT64_C(1) << 32;

static bool send_all(int descriptor, const void *data, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        ssize_t count = send(descriptor, (const char *)data + sent, size - sent, MSG_NOSIGNAL);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static bool receive_all(int descriptor, void *data, size_t size)
{
    for (size_t received = 0; received < size;) {
        ssize_t count = read(descriptor, (char *)data + received, size - received);
        if (count > 0)
            received += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool message_send(int descriptor, Bytes message)
{
    uint64_t size = message.size;
    return send_all(descriptor, &size, sizeof size) &&
           send_all(descriptor, message.data, message.size);
}

bool message_receive(Arena *arena, int descriptor, Bytes *message)
{
    uint64_t size;
    if (!receive_all(descriptor, &size, sizeof size) || size >= message_limit)
        return false;
    uint8_t *data = arena_alloc(arena, size + 1);
    *message = (Bytes){data, size};
    return receive_all(descriptor, data, size);
}

static const char *or_empty(const char *string)
{
    return string ? string : "";
}

void mslc_request_write(Text *out, const MslcRequest *request)
{
    wire_put_string(out, or_empty(request->source.name));
    wire_put_string(out, request->source.text);
    wire_put_u32(out, request->source.language);
    wire_put_u32(out, request->source.policy);
    wire_put_string(out, or_empty(request->entry));
    wire_put_u32(out, request->constant_count);
    for (uint32_t i = 0; i < request->constant_count; i++)
        wire_put_u32(out, request->constants[i]);
    for (int axis = 0; axis < 3; axis++)
        wire_put_u32(out, request->threads[axis]);
    wire_put_u32(out, request->target);
    wire_put_string(out, or_empty(request->processor));
    wire_put_u32(out, request->flags);
}

MslcRequest mslc_request_read(Arena *arena, WireReader *reader)
{
    MslcRequest request = {0};
    request.source.name = wire_get_string(reader);
    request.source.text = wire_get_string(reader);
    request.source.language = wire_get_u32(reader);
    request.source.policy = wire_get_u32(reader);
    request.entry = wire_get_string(reader);
    request.constant_count = wire_get_count(reader);
    uint32_t *constants = ARENA_NEW(arena, uint32_t, request.constant_count);
    for (uint32_t i = 0; i < request.constant_count; i++)
        constants[i] = wire_get_u32(reader);
    request.constants = constants;
    for (int axis = 0; axis < 3; axis++)
        request.threads[axis] = wire_get_u32(reader);
    request.target = wire_get_u32(reader);
    request.processor = wire_get_string(reader);
    request.flags = wire_get_u32(reader);
    return request;
}
