#include "service/server.h"

#include "compiler/compiler.h"
#include "compiler/fusion/footprint.h"
#include "compiler/ptx/units.h"
#include "mslc/mslc.h"
#include "service/protocol.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool malformed(Diagnostics *diagnostics)
{
    return diagnose_error(diagnostics, NO_LOCATION,
                          "the runtime library and the compiler are of different releases; "
                          "check CUPEL_ROOT");
}

static bool get_image(Arena *arena, WireReader *request, Image *image, Diagnostics *diagnostics)
{
    Bytes encoded = wire_get_bytes(request);
    if (request->failed)
        return malformed(diagnostics);
    return image_read(arena, encoded, image, diagnostics) &&
           (image_is_intact(image) ||
            diagnose_error(diagnostics, NO_LOCATION, "the program's device code is damaged"));
}

static bool find_footprint(Arena *arena, WireReader *request, Bytes *result,
                           Diagnostics *diagnostics)
{
    const char *kernel_name = wire_get_string(request);
    Image image;
    Footprint footprint;
    if (!get_image(arena, request, &image, diagnostics) ||
        !compiler_find_footprint(arena, &image, kernel_name, &footprint, diagnostics))
        return false;
    Text out = {.arena = arena};
    footprint_write(&out, &footprint);
    *result = text_bytes(&out);
    return true;
}

static bool translate(Arena *arena, WireReader *request, Bytes *result, Diagnostics *diagnostics)
{
    const char *kernel_name = wire_get_string(request);
    Variant variant;
    variant.flags = wire_get_u32(request);
    variant.stack_bytes = wire_get_u32(request);
    for (size_t axis = 0; axis < COUNT_OF(variant.block); axis++)
        variant.block[axis] = wire_get_u32(request);
    variant.shared_bytes = wire_get_u32(request);
    Image image;
    Translation translation;
    if (!get_image(arena, request, &image, diagnostics) ||
        !compiler_translate(arena, &image, kernel_name, variant, &translation, diagnostics))
        return false;
    Text out = {.arena = arena};
    translation_write(&out, &translation);
    *result = text_bytes(&out);
    return true;
}

static bool build(Arena *arena, WireReader *request, Bytes *result, Diagnostics *diagnostics)
{
    MslcRequest decoded = mslc_request_read(arena, request);
    if (request->failed)
        return malformed(diagnostics);
    return mslc_build(arena, &decoded, result, diagnostics);
}

/* The copy is aligned, and followed by a zero byte. */
static Bytes get_copy(Arena *arena, WireReader *request)
{
    Bytes bytes = wire_get_bytes(request);
    return (Bytes){arena_copy(arena, bytes.data, bytes.size), bytes.size};
}

static bool assemble(Arena *arena, WireReader *request, Bytes *result, Diagnostics *diagnostics)
{
    const char *name = wire_get_string(request);
    Bytes text = get_copy(arena, request);
    UnitOptions options = {.relocatable = wire_get_u32(request)};
    if (request->failed)
        return malformed(diagnostics);
    return compiler_compile_ptx(arena, name, text, &options, result, diagnostics);
}

static bool link_units(Arena *arena, WireReader *request, Bytes *result, Diagnostics *diagnostics)
{
    uint32_t count = wire_get_count(request);
    Bytes *units = ARENA_NEW(arena, Bytes, count);
    for (uint32_t i = 0; i < count; i++)
        units[i] = get_copy(arena, request);
    if (request->failed)
        return malformed(diagnostics);
    return compiler_link_image(arena, units, count, result, diagnostics);
}

static bool carry_out(Arena *arena, Bytes message, Bytes *result, Diagnostics *diagnostics)
{
    WireReader request = {.rest = message};
    if (wire_get_u32(&request) != PROTOCOL_VERSION)
        return malformed(diagnostics);
    switch (wire_get_u32(&request)) {
    case REQUEST_TRANSLATE: return translate(arena, &request, result, diagnostics);
    case REQUEST_BUILD: return build(arena, &request, result, diagnostics);
    case REQUEST_ASSEMBLE: return assemble(arena, &request, result, diagnostics);
    case REQUEST_LINK: return link_units(arena, &request, result, diagnostics);
    case REQUEST_FOOTPRINT: return find_footprint(arena, &request, result, diagnostics);
    default: return malformed(diagnostics);
    }
}

static Bytes answer_runtime(Arena *arena, Bytes request)
{
    Bytes result = {0};
    Diagnostics diagnostics = {.text.arena = arena};
    bool succeeded = carry_out(arena, request, &result, &diagnostics);

    Text reply = {.arena = arena};
    wire_put_u32(&reply, succeeded);
    wire_put_string(&reply, text_string(&diagnostics.text));
    wire_put_bytes(&reply, succeeded ? result : string_bytes(""));
    return text_bytes(&reply);
}

int service_answer_with(Bytes (*answer)(Arena *arena, Bytes request))
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        fprintf(stderr,
                "cupel: this command is for cupel's libraries, which start it themselves\n");
        return 2;
    }
    /* Neither a stray print nor a child such as clang may reach the socket. */
    int socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (socket < 0 || !freopen("/dev/null", "r", stdin))
        return 1;
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0 && !freopen("/dev/null", "w", stdout))
        return 1;
    /* The program decides what Ctrl-C means, and what it ignores must not hide clang's status. */
    signal(SIGINT, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);

    for (bool connected = true; connected;) {
        Arena arena = {0};
        Bytes request;
        connected = message_receive(&arena, socket, &request) &&
                    message_send(socket, answer(&arena, request));
        arena_free(&arena);
    }
    return 0;
}

int service_serve(void)
{
    return service_answer_with(answer_runtime);
}
