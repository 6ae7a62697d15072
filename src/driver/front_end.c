#include "driver/front_end.h"

#include "driver/bitcode.h"
#include "driver/dependencies.h"
#include "driver/mend/mend.h"
#include "driver/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MENDING_ROUNDS = 12 };

/* For a pass that will be repeated if it fails. clang then spares itself the templates. */
#define STOP_EARLY "-ferror-limit=1"

static const char *const side_names[SIDE_COUNT] = {"device", "host"};

struct Pass {
    Side side;
    StringList command;
    const char *output, *log_path;
    pid_t process;
    int status;
    const char *log;
    /* Once the source has failed: its preprocessed text, as mended so far. */
    const char *text, *text_path, *preprocessor_log;
    bool is_mended;
};

Source source_describe(Build *build, const char *path, const char *output)
{
    char folder[PATH_MAX];
    Text identity = {.arena = build->arena};
    text_format(&identity, "%s\n%s\n%s", getcwd(folder, sizeof folder) ? folder : "", path, output);
    FOR_EACH (word, build->options.preprocessor)
        text_format(&identity, "\n%s", *word);
    char *id = digest_hex(build->arena, hash_bytes(text_bytes(&identity)));
    id[16] = 0;
    return (Source){
        .path = path, .id = id, .printed = {.arena = build->arena, .string_keys = true}};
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

static StringList preprocessor_command(Build *build, Source *source, Side side, const char *output)
{
    StringList command = command_front_end(build, side, source->id);
    add_source(build, &command, source, side);
    WORDS_ADD(build->arena, &command, "-E", "-o", output);
    return command;
}

bool front_end_preprocess(Build *build, Source *source, Side side, const char *output)
{
    return build_run(build, preprocessor_command(build, source, side, output));
}

/* The command lacks only its input. */
static StringList compiler_command(Build *build, const Source *source, const Pass *pass)
{
    StringList command = command_front_end(build, pass->side, source->id);
    /* clang writes the registration code only if it has some file to embed. The image takes that
     * file's place afterwards, so the host side need not wait for it. */
    if (pass->side == SIDE_HOST)
        WORDS_ADD(build->arena, &command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                  "/dev/null");
    WORDS_ADD(build->arena, &command, "-emit-llvm", "-c", "-o", pass->output);
    return command;
}

static void pass_start(Build *build, Pass *pass)
{
    build_show(build, "%s", process_command_text(build->arena, pass->command));
    if (build->options.dry_run)
        return;
    int log = open(pass->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    pass->process = log < 0 ? -1 : process_start(pass->command, (ProcessStreams){-1, -1, log});
    if (log < 0)
        report_fatal("Could not write '%s': %s", pass->log_path, strerror(errno));
    else if (pass->process < 0 && pass->side == SIDE_DEVICE)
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

/* Runs the passes that have a command, and takes it from them. */
static void run_passes(Build *build, Pass *passes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (passes[i].command.count)
            pass_start(build, &passes[i]);
    for (size_t i = 0; i < count; i++) {
        if (passes[i].command.count)
            pass_wait(build, &passes[i]);
        passes[i].command = (StringList){0};
    }
}

static void preprocess_for_mending(Build *build, Source *source, Pass *passes, size_t count)
{
    Pass preprocessors[SIDE_COUNT];
    for (Side side = 0; side < count; side++) {
        Pass *pass = &passes[side];
        pass->text_path = side_file(build, source, side, "cui");
        preprocessors[side] = *pass;
        preprocessors[side].command = preprocessor_command(build, source, side, pass->text_path);
    }
    run_passes(build, preprocessors, count);
    for (Side side = 0; side < count; side++) {
        Bytes text;
        if (!preprocessors[side].status && file_read(build->arena, passes[side].text_path, &text))
            passes[side].text = (const char *)text.data;
        passes[side].preprocessor_log = preprocessors[side].log;
    }
}

static void compile_source(Build *build, Source *source, Pass *pass)
{
    pass->command = compiler_command(build, source, pass);
    if (build->precompiled_header)
        WORDS_ADD(build->arena, &pass->command, "-Xclang", "-fmodules-validate-system-headers",
                  "-Xclang", "-include-pch", "-Xclang", build->precompiled_header);
    add_source(build, &pass->command, source, pass->side);
}

static void compile_text(Build *build, const Source *source, Pass *pass, bool for_mending)
{
    pass->command = compiler_command(build, source, pass);
    /* Under -x cuda-cpp-output, clang would compile for the host alone. */
    WORDS_ADD(build->arena, &pass->command, "-undef", "-x", "cuda", pass->text_path);
    if (for_mending)
        WORDS_ADD(build->arena, &pass->command, "-Xclang", "-fno-diagnostics-use-presumed-location",
                  "-fno-caret-diagnostics", "-fno-color-diagnostics", "-ferror-limit=0");
}

/* True if there is new text. */
static bool mend_pass(Build *build, Pass *pass, const char *log)
{
    Arena scratch = {0};
    const char *mended =
        log ? mend_errors(&scratch, pass->text, log) : mend_tokens(&scratch, pass->text);
    if (!log && pass->side == SIDE_HOST && pass->status) {
        const char *emptied = mend_host_side(&scratch, mended ? mended : pass->text);
        mended = emptied ? emptied : mended;
    }
    if (mended && build_write(build, pass->text_path, string_bytes(mended))) {
        pass->text = arena_string(build->arena, mended);
        pass->is_mended = true;
    }
    arena_free(&scratch);
    return mended;
}

/* Tries the text with what its tokens give away, which is most often all that it needs. */
static void mend_by_tokens(Build *build, const Source *source, Pass *trials, size_t count)
{
    for (Pass *trial = trials; trial < trials + count; trial++) {
        if (trial->text && mend_pass(build, trial, NULL)) {
            compile_text(build, source, trial, false);
            LIST_PUSH(build->arena, &trial->command, STOP_EARLY);
        }
    }
    run_passes(build, trials, count);
}

/* Compiles each side's preprocessed text, and mends it, until it compiles or cannot be mended. A
 * side that needs no mending keeps the result that it had. */
static void mend_passes(Build *build, Source *source, Pass *passes, size_t count)
{
    preprocess_for_mending(build, source, passes, count);
    Pass trials[SIDE_COUNT];
    memcpy(trials, passes, count * sizeof *trials);
    mend_by_tokens(build, source, trials, count);
    bool has_failed[SIDE_COUNT];
    for (Pass *trial = trials; trial < trials + count; trial++) {
        has_failed[trial->side] = trial->text && trial->status;
        if (has_failed[trial->side])
            compile_text(build, source, trial, true);
    }
    for (int round = 0; round < MAX_MENDING_ROUNDS; round++) {
        bool ran[SIDE_COUNT] = {trials[0].command.count, count > 1 && trials[1].command.count};
        run_passes(build, trials, count);
        for (Pass *trial = trials; trial < trials + count; trial++)
            if (ran[trial->side] && trial->status && mend_pass(build, trial, trial->log))
                compile_text(build, source, trial, true);
    }
    /* What is left to say must be whole, and name the user's files. */
    for (Side side = 0; side < count; side++) {
        if (trials[side].is_mended) {
            passes[side] = trials[side];
            if (has_failed[side] && (passes[side].status || *passes[side].log))
                compile_text(build, source, &passes[side], false);
        } else if (passes[side].status && strstr(passes[side].log, "too many errors emitted")) {
            compile_source(build, source, &passes[side]);
        }
    }
    run_passes(build, passes, count);
}

/* On a full disk clang crashes, or cannot even write its log. The source is not at fault. */
static bool had_room(const Build *build, const Pass *pass)
{
    if (pass->status <= 0)
        return true;
    if (strstr(pass->log, strerror(ENOSPC)))
        return report_fatal("Could not write in '%s': %s", build->workspace, strerror(ENOSPC));
    return *pass->log || pass->status > 128 ||
           report_fatal("clang failed and left no message; the disk of '%s' may be full",
                        build->workspace);
}

/* Both sides see most of the source, so each message is printed once. */
static bool report_passes(Build *build, Source *source, const Pass *passes, size_t count)
{
    for (const Pass *pass = passes; pass < passes + count; pass++) {
        if (!had_room(build, pass))
            return false;
        if (pass->is_mended)
            messages_print_new(build->arena, pass->preprocessor_log, &source->printed);
        messages_print_new(build->arena, pass->log, &source->printed);
        if (pass->status > 128)
            report_fatal("clang died of signal %d on '%s'", pass->status - 128, source->path);
        if (pass->status > 0)
            build->failure_status = 2;
        if (pass->status)
            return false;
    }
    return true;
}

static bool expose_statics(Build *build, Bytes *device)
{
    Diagnostics diagnostics = {.text.arena = build->arena};
    bool exposed = build->options.dry_run || build->unit.relocatable ||
                   bitcode_expose_statics(build->arena, device, &diagnostics);
    report_diagnostics(&diagnostics);
    return exposed;
}

static bool collect(Build *build, Source *source, const Pass *passes, Bytes *device, Bytes *host)
{
    return report_passes(build, source, passes, host ? SIDE_COUNT : 1) &&
           dependencies_check(build, source) &&
           build_read(build, passes[SIDE_DEVICE].output, device) &&
           (host ? build_read(build, passes[SIDE_HOST].output, host)
                 : expose_statics(build, device));
}

/* One that is stale or damaged is removed, and the next compilation makes another. */
static bool drop_precompiled_header(Build *build, const Pass *pass)
{
    const char *path = build->precompiled_header;
    if (!path || !pass->status ||
        (pass->status == 1 && !strstr(pass->log, "precompiled") && !strstr(pass->log, path)))
        return false;
    unlink(path);
    build->precompiled_header = NULL;
    return true;
}

bool front_end_compile(Build *build, Source *source, Bytes *device, Bytes *host)
{
    size_t count = host ? SIDE_COUNT : 1;
    Pass *passes = source->passes = ARENA_NEW(build->arena, Pass, SIDE_COUNT);
    for (Side side = 0; side < count; side++) {
        passes[side] = (Pass){.side = side,
                              .output = side_file(build, source, side, "bc"),
                              .log_path = side_file(build, source, side, "log")};
    }
    do {
        for (Side side = 0; side < count; side++) {
            compile_source(build, source, &passes[side]);
            LIST_PUSH(build->arena, &passes[side].command, STOP_EARLY);
        }
        run_passes(build, passes, count);
    } while (command_drop_refused_flags(build, passes[count - 1].log) ||
             drop_precompiled_header(build, passes));
    /* Status 1 is clang's verdict on the source; anything else is a failure of clang. */
    if (passes[SIDE_DEVICE].status == 1 || passes[SIDE_HOST].status == 1)
        mend_passes(build, source, passes, count);
    return collect(build, source, passes, device, host);
}

bool front_end_mend(Build *build, Source *source, Bytes *device, Bytes *host)
{
    Pass *passes = source->passes;
    if (passes[SIDE_DEVICE].text_path)
        return false;
    mend_passes(build, source, passes, host ? SIDE_COUNT : 1);
    return passes[SIDE_DEVICE].is_mended && collect(build, source, passes, device, host);
}
