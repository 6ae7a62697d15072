/* NVRTC's entry points. Threads may compile different programs at once. */
#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#include "nvrtc/protocol.h"
#include "service/connection.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

struct _nvrtcProgram {
    Arena arena;
    RtcRequest request;
    RtcAnswer answer;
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

/* Loading LLVM takes as long as a small compilation, so the processes are kept: as many as have
 * been needed at once. */
typedef struct Compiler {
    Connection connection;
    struct Compiler *next;
} Compiler;

static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static Compiler *idle;

static Compiler *take_compiler(void)
{
    pthread_mutex_lock(&idle_lock);
    Compiler *compiler = idle;
    if (compiler)
        idle = compiler->next;
    pthread_mutex_unlock(&idle_lock);
    if (!compiler && (compiler = malloc(sizeof *compiler)))
        *compiler = (Compiler){.connection.tool = "rtc"};
    return compiler;
}

static void return_compiler(Compiler *compiler)
{
    pthread_mutex_lock(&idle_lock);
    compiler->next = idle;
    idle = compiler;
    pthread_mutex_unlock(&idle_lock);
}

static nvrtcResult compile(nvrtcProgram program)
{
    static const nvrtcResult results[] = {[RTC_COMPILED] = NVRTC_SUCCESS,
                                          [RTC_FAILED] = NVRTC_ERROR_INTERNAL_ERROR,
                                          [RTC_BAD_SOURCE] = NVRTC_ERROR_COMPILATION,
                                          [RTC_BAD_OPTION] = NVRTC_ERROR_INVALID_OPTION};
    Arena *arena = &program->arena;
    Compiler *compiler = take_compiler();
    if (!compiler)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    char folder[PATH_MAX];
    program->request.folder = getcwd(folder, sizeof folder) ? arena_string(arena, folder) : "/";
    Diagnostics diagnostics = {.text.arena = arena};
    Bytes request = rtc_request_write(arena, &program->request), reply;
    bool answered =
        connection_exchange(&compiler->connection, arena, request, &reply, &diagnostics);
    return_compiler(compiler);
    if (!answered || !rtc_answer_read(arena, reply, &program->answer))
        program->answer = (RtcAnswer){.status = RTC_FAILED, .log = text_bytes(&diagnostics.text)};
    return is_cancelled(program) ? NVRTC_ERROR_CANCELLED : results[program->answer.status];
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!are_strings(option_count, options))
        return NVRTC_ERROR_INVALID_OPTION;
    program->request.options = copy_strings(&program->arena, option_count, options);
    program->answer = (RtcAnswer){0};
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

/* A text gains a final zero, so it is never empty. */
static nvrtcResult get_size(Bytes product, bool is_text, size_t *size)
{
    if (!size)
        return NVRTC_ERROR_INVALID_INPUT;
    *size = product.size + is_text;
    return NVRTC_SUCCESS;
}

static nvrtcResult get_contents(Bytes product, bool is_text, char *contents)
{
    if (!contents)
        return NVRTC_ERROR_INVALID_INPUT;
    if (product.size)
        memcpy(contents, product.data, product.size);
    if (is_text)
        contents[product.size] = 0;
    return NVRTC_SUCCESS;
}

#define GETTERS(name, product, is_text)                                                          \
    nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t *size)                         \
    {                                                                                            \
        return program ? get_size(product, is_text, size) : NVRTC_ERROR_INVALID_PROGRAM;         \
    }                                                                                            \
    nvrtcResult nvrtcGet##name(nvrtcProgram program, char *contents)                             \
    {                                                                                            \
        return program ? get_contents(product, is_text, contents) : NVRTC_ERROR_INVALID_PROGRAM; \
    }
GETTERS(ProgramLog, program->answer.log, true)
GETTERS(PTX, program->answer.ptx, true)
GETTERS(CUBIN, program->answer.cubin, false)
GETTERS(LTOIR, program->answer.lto, false)

/* There is never any OptiX IR. These are weak, which keeps them out of `cupel surface`. */
#pragma weak nvrtcGetOptiXIR
#pragma weak nvrtcGetOptiXIRSize
GETTERS(OptiXIR, (Bytes){0}, false)
