/* NVRTC's entry points. Programs share no state, so threads may compile different ones at once. */
#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#include "nvrtc/protocol.h"
#include "support/process.h"
#include "support/settings.h"

#include <errno.h>
#include <string.h>

struct _nvrtcProgram {
    Arena arena;
    RtcRequest request;
    RtcAnswer answer;
    Text log;
    bool is_compiled; /* whether with success or not */
    int (*flow_callback)(void *, void *);
    void *flow_payload;
};

static const int architectures[] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

const char *nvrtcGetErrorString(nvrtcResult result)
{
#define NAME(result) [result] = #result
    static const char *const names[] = {
        NAME(NVRTC_SUCCESS),
        NAME(NVRTC_ERROR_OUT_OF_MEMORY),
        NAME(NVRTC_ERROR_PROGRAM_CREATION_FAILURE),
        NAME(NVRTC_ERROR_INVALID_INPUT),
        NAME(NVRTC_ERROR_INVALID_PROGRAM),
        NAME(NVRTC_ERROR_INVALID_OPTION),
        NAME(NVRTC_ERROR_COMPILATION),
        NAME(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE),
        NAME(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION),
        NAME(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION),
        NAME(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID),
        NAME(NVRTC_ERROR_INTERNAL_ERROR),
        NAME(NVRTC_ERROR_TIME_FILE_WRITE_FAILED),
        NAME(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED),
        NAME(NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED),
        NAME(NVRTC_ERROR_PCH_CREATE),
        NAME(NVRTC_ERROR_CANCELLED),
        NAME(NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED),
    };
#undef NAME
    return (size_t)result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = 13;
    *minor = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    *count = COUNT_OF(architectures);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *supported)
{
    if (!supported)
        return NVRTC_ERROR_INVALID_INPUT;
    memcpy(supported, architectures, sizeof architectures);
    return NVRTC_SUCCESS;
}

static bool are_strings(int count, const char *const *strings)
{
    for (int i = 0; i < count; i++)
        if (!strings || !strings[i])
            return false;
    return count >= 0;
}

static StringList copy_strings(Arena *arena, int count, const char *const *strings)
{
    StringList copies = {0};
    for (int i = 0; i < count; i++)
        LIST_PUSH(arena, &copies, arena_string(arena, strings[i]));
    return copies;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *out_program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names)
{
    if (!out_program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || !are_strings(header_count, headers) || !are_strings(header_count, header_names))
        return NVRTC_ERROR_INVALID_INPUT;
    nvrtcProgram program = calloc(1, sizeof *program);
    if (!program)
        return NVRTC_ERROR_OUT_OF_MEMORY;

    Arena *arena = &program->arena;
    program->log.arena = arena;
    program->answer.ptx = (Bytes){(const uint8_t *)"", 1};
    program->request =
        (RtcRequest){.name = name && *name ? arena_string(arena, name) : "default_program",
                     .source = arena_string(arena, source),
                     .header_names = copy_strings(arena, header_count, header_names),
                     .headers = copy_strings(arena, header_count, headers)};
    *out_program = program;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    arena_free(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *),
                                 void *payload)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!callback)
        return NVRTC_ERROR_INVALID_INPUT;
    program->flow_callback = callback;
    program->flow_payload = payload;
    return NVRTC_SUCCESS;
}

static bool is_cancelled(nvrtcProgram program)
{
    return program->flow_callback && program->flow_callback(program->flow_payload, NULL) == 1;
}

static nvrtcResult compile(nvrtcProgram program)
{
    Arena *arena = &program->arena;
    const char *words[] = {toolkit_path(arena, "bin/cupel"), "rtc"};
    Bytes output, log;
    int status = process_capture(arena, (StringList){.items = words, .count = COUNT_OF(words)},
                                 rtc_request_write(arena, &program->request), &output, &log);
    if (status < 0)
        text_format(&program->log, "cupel: cannot run %s: %s\n", words[0], strerror(errno));
    text_append(&program->log, log.data, log.size);
    if (status > 128)
        text_format(&program->log, "cupel: the compiler died of signal %d\n", status - 128);
    if (is_cancelled(program))
        return NVRTC_ERROR_CANCELLED;
    if (status == RTC_BAD_OPTION)
        return NVRTC_ERROR_INVALID_OPTION;
    if (status == RTC_BAD_SOURCE)
        return NVRTC_ERROR_COMPILATION;
    return status == RTC_COMPILED && rtc_answer_read(arena, output, &program->answer)
               ? NVRTC_SUCCESS
               : NVRTC_ERROR_INTERNAL_ERROR;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!are_strings(option_count, options))
        return NVRTC_ERROR_INVALID_OPTION;
    program->request.options = copy_strings(&program->arena, option_count, options);
    program->answer = (RtcAnswer){.ptx = {(const uint8_t *)"", 1}};
    program->log = (Text){.arena = &program->arena};
    program->is_compiled = true;
    return is_cancelled(program) ? NVRTC_ERROR_CANCELLED : compile(program);
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression)
        return NVRTC_ERROR_INVALID_INPUT;
    if (program->is_compiled)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    LIST_PUSH(&program->arena, &program->request.expressions,
              arena_string(&program->arena, expression));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression || !name)
        return NVRTC_ERROR_INVALID_INPUT;
    if (!program->is_compiled)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    for (size_t i = 0; i < program->answer.lowered_names.count; i++) {
        if (string_equals(program->request.expressions.items[i], expression)) {
            *name = program->answer.lowered_names.items[i];
            return NVRTC_SUCCESS;
        }
    }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

typedef enum { PRODUCT_LOG, PRODUCT_PTX, PRODUCT_CUBIN, PRODUCT_NONE } Product;

static Bytes product_of(nvrtcProgram program, Product product)
{
    switch (product) {
    case PRODUCT_LOG:
        return (Bytes){(const uint8_t *)text_string(&program->log), program->log.size + 1};
    case PRODUCT_PTX: return program->answer.ptx;
    case PRODUCT_CUBIN: return program->answer.cubin;
    default: return (Bytes){0};
    }
}

static nvrtcResult get_size(nvrtcProgram program, Product product, size_t *size)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!size)
        return NVRTC_ERROR_INVALID_INPUT;
    *size = product_of(program, product).size;
    return NVRTC_SUCCESS;
}

static nvrtcResult get_contents(nvrtcProgram program, Product product, char *contents)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!contents)
        return NVRTC_ERROR_INVALID_INPUT;
    Bytes bytes = product_of(program, product);
    if (bytes.size)
        memcpy(contents, bytes.data, bytes.size);
    return NVRTC_SUCCESS;
}

#define GETTERS(name, product)                                           \
    nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t *size) \
    {                                                                    \
        return get_size(program, product, size);                         \
    }                                                                    \
    nvrtcResult nvrtcGet##name(nvrtcProgram program, char *contents)     \
    {                                                                    \
        return get_contents(program, product, contents);                 \
    }
GETTERS(ProgramLog, PRODUCT_LOG)
GETTERS(PTX, PRODUCT_PTX)
GETTERS(CUBIN, PRODUCT_CUBIN)
GETTERS(LTOIR, PRODUCT_NONE)
GETTERS(OptiXIR, PRODUCT_NONE)
