#include "driver/front_end.h"

#include "driver/dependencies.h"
#include "driver/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const side_names[SIDE_COUNT] = {"device", "host"};

typedef struct {
    Side side;
    StringList command;
    const char *output, *log_path;
    pid_t process;
    int status;
    const char *log;
} Pass;

Source source_describe(Build *build, const char *path, const char *output)
{
    char folder[PATH_MAX];
    Text identity = {.arena = build->arena};
    text_format(&identity, "%s\n%s\n%s", getcwd(folder, sizeof folder) ? folder : "", path, output);
    FOR_EACH (word, build->options.preprocessor)
        text_format(&identity, "\n%s", *word);
    char *id = digest_hex(build->arena, hash_bytes(text_bytes(&identity)));
    id[16] = 0;
    return (Source){.path = path, .id = id};
}

static const char *side_file(Build *build, const Source *source, Side side, const char *suffix)
{
    return build_intermediate(build, source->path,
                              arena_format(build->arena, ".%s.%s", side_names[side], suffix));
}

static void add_source(Build *build, StringList *command, Source *source, Side side)
{
    command_add_cuda_preprocessor(build, command, side);
    dependencies_request(build, source, side, command);
    WORDS_ADD(build->arena, command, "-x", "cuda", source->path);
}

bool front_end_preprocess(Build *build, Source *source, Side side, const char *output)
{
    StringList command = command_front_end(build, side, source->id);
    add_source(build, &command, source, side);
    WORDS_ADD(build->arena, &command, "-E", "-o", output);
    return build_run(build, command);
}

/* The command lacks only its input. */
static Pass pass_prepare(Build *build, const Source *source, Side side)
{
    Pass pass = {.side = side,
                 .command = command_front_end(build, side, source->id),
                 .output = side_file(build, source, side, "bc"),
                 .log_path = side_file(build, source, side, "log")};
    /* clang writes the registration code only if it has some file to embed. The image takes that
     * file's place afterwards, so the host side need not wait for it. */
    if (side == SIDE_HOST)
        WORDS_ADD(build->arena, &pass.command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                  "/dev/null");
    WORDS_ADD(build->arena, &pass.command, "-emit-llvm", "-c", "-o", pass.output);
    return pass;
}

static void pass_start(Build *build, Pass *pass)
{
    build_show(build, "%s", process_command_text(build->arena, pass->command));
    if (build->options.dry_run)
        return;
    int log = open(pass->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    pass->process = log < 0 ? -1 : process_start(pass->command, (ProcessStreams){-1, -1, log});
    if (pass->process < 0 && pass->side == SIDE_DEVICE)
        report_fatal("Could not run '%s': %s. Install clang 22, or name it in CUPEL_CLANG",
                     pass->command.items[0], strerror(errno));
    if (log >= 0)
        close(log);
}

static void pass_wait(Build *build, Pass *pass)
{
    Bytes log;
    pass->status = build->options.dry_run ? 0 : process_wait(pass->process);
    pass->log = file_read(build->arena, pass->log_path, &log) ? (const char *)log.data : "";
    unlink(pass->log_path);
}

static void run_passes(Build *build, Pass *passes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pass_start(build, &passes[i]);
    for (size_t i = 0; i < count; i++)
        pass_wait(build, &passes[i]);
}

/* Both sides see most of the source, so each message is printed once. */
static bool report_passes(Build *build, const Pass *passes, size_t count)
{
    Map printed = {.arena = build->arena, .string_keys = true};
    for (size_t i = 0; i < count; i++) {
        messages_print_new(build->arena, passes[i].log, &printed);
        if (passes[i].status > 0) {
            build->failure_status = 2;
            build_check_status(passes[i].command, passes[i].status);
        }
        if (passes[i].status != 0)
            return false;
    }
    return true;
}

bool front_end_compile(Build *build, Source *source, Bytes *device, Bytes *host)
{
    Pass passes[SIDE_COUNT];
    size_t count = host ? SIDE_COUNT : 1;
    for (Side side = 0; side < count; side++) {
        passes[side] = pass_prepare(build, source, side);
        add_source(build, &passes[side].command, source, side);
    }
    run_passes(build, passes, count);
    return report_passes(build, passes, count) && dependencies_check(build, source) &&
           build_read(build, passes[SIDE_DEVICE].output, device) &&
           (!host || build_read(build, passes[SIDE_HOST].output, host));
}
