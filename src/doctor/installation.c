/* The toolkit's files and the programs that it needs, each with its remedy. */
#include "doctor/findings.h"

#include "service/client.h"
#include "support/file.h"
#include "support/process.h"
#include "support/settings.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define LIBRARY "lib/libcupel.dylib"
#define INSTALL_CLANG "brew install llvm@22"
#define INSTALL_HOST_TOOLS "xcode-select --install"
#else
#define LIBRARY "lib/libcupel.so"
#define INSTALL_CLANG "apt install clang-22"
#define INSTALL_HOST_TOOLS "apt install g++"
#endif

/* Returns the exit status; `printed` has both outputs. */
static int run(Arena *arena, const char **words, size_t count, const char **printed)
{
    Bytes output = {0};
    Bytes errors = {0};
    int status =
        process_capture(arena, (StringList){words, count, count}, (Bytes){0}, &output, &errors);
    Text text = {.arena = arena};
    if (status < 0)
        text_format(&text, "%s cannot be started: %s", words[0], strerror(errno));
    text_append(&text, output.data, output.size);
    text_append(&text, errors.data, errors.size);
    *printed = text_string(&text);
    return status;
}

static void examine_files(Findings *findings)
{
    static const char *const parts[] = {"bin/nvcc",
                                        "bin/cupel",
                                        LIBRARY,
                                        "lib/libcudart_static.a",
                                        "lib/cupel/devlib.bc",
                                        "lib/cupel/msl/metal_stdlib",
                                        "include/cuda_runtime.h"};
    Text missing = {.arena = findings->arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!file_exists(toolkit_path(findings->arena, parts[i])))
            text_format(&missing, " %s", parts[i]);
    findings_add(findings, missing.size ? VERDICT_FAULT : VERDICT_OK, "the toolkit in %s is whole",
                 toolkit_root());
    if (missing.size)
        findings_explain(findings, "missing:%s\nfix: %s", text_string(&missing),
                         setting("ROOT") ? "unset CUPEL_ROOT, or install cupel there again"
                                         : "install cupel again");

    bool has_cccl = file_exists(toolkit_path(findings->arena, "include/cccl/thrust/version.h"));
    findings_add(findings, has_cccl ? VERDICT_OK : VERDICT_NOTE, "Thrust and CUB are installed");
    if (!has_cccl)
        findings_explain(findings, "fix: run make again where pip can install nvidia-cuda-cccl");
}

static void examine_compilers(Findings *findings)
{
    const char *printed;
    const char *version[] = {toolkit_clang(), "-dumpversion"};
    bool right = run(findings->arena, version, COUNT_OF(version), &printed) == 0 &&
                 string_starts_with(printed, "22.");
    findings_add(findings, right ? VERDICT_OK : VERDICT_FAULT, "%s is clang 22", version[0]);
    if (!right) {
        findings_explain(findings, "%s\nfix: " INSTALL_CLANG ", or set CUPEL_CLANG", printed);
        return;
    }
    const char *headers[] = {version[0], "-xc++", "-fsyntax-only", "-include", "cstdio", "-"};
    right = run(findings->arena, headers, COUNT_OF(headers), &printed) == 0;
    findings_add(findings, right ? VERDICT_OK : VERDICT_FAULT,
                 "it finds the C++ library's headers");
    if (!right)
        findings_explain(findings, "fix: " INSTALL_HOST_TOOLS "\n%s", printed);
}

static const char *find_on_path(Arena *arena, const char *name)
{
    const char *path = getenv("PATH");
    char *rest = arena_string(arena, path ? path : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *candidate = arena_format(arena, "%s/%s", *folder ? folder : ".", name);
        if (access(candidate, X_OK) == 0)
            return candidate;
    }
    return NULL;
}

static void examine_path(Findings *findings)
{
    char ours[PATH_MAX];
    char first[PATH_MAX];
    const char *found = find_on_path(findings->arena, "nvcc");
    bool same = found && realpath(found, first) &&
                realpath(toolkit_path(findings->arena, "bin/nvcc"), ours) &&
                string_equals(first, ours);
    findings_add(findings, same ? VERDICT_OK : VERDICT_NOTE, "the first nvcc on PATH is cupel's");
    if (!same)
        findings_explain(findings, "it is %s\nfix: put %s/bin first on PATH",
                         found ? found : "absent", toolkit_root());
}

static void examine_cache(Findings *findings)
{
    const char *cache = service_cache_directory(findings->arena);
    bool usable = cache && directory_create(cache) && access(cache, W_OK | X_OK) == 0;
    findings_add(findings, usable ? VERDICT_OK : VERDICT_NOTE, "kernels can be cached in %s",
                 cache ? cache : "a home folder");
    if (!usable)
        findings_explain(findings, "every run compiles its kernels again\n"
                                   "fix: set CUPEL_CACHE_DIR to a folder that you can write to");
}

void examine_installation(Findings *findings)
{
    findings_heading(findings, "Installation");
    examine_files(findings);
    examine_compilers(findings);
    examine_path(findings);
    examine_cache(findings);
}

static bool step_passes(Findings *findings, const char *claim, const char **words, size_t count)
{
    const char *printed;
    int status = run(findings->arena, words, count, &printed);
    findings_add(findings, status ? VERDICT_FAULT : VERDICT_OK, "%s", claim);
    if (status)
        findings_explain(findings,
                         "fix: mend the faults above; if there are none, report this\n"
                         "exit status %d\n%s",
                         status, printed);
    return !status;
}

void examine_cuda_program(Findings *findings)
{
    Arena *arena = findings->arena;
    findings_heading(findings, "CUDA self-test");
    const char *folder = directory_create_temporary(arena, "cupel-doctor");
    if (!folder) {
        findings_add(findings, VERDICT_FAULT, "a temporary folder can be made");
        findings_explain(findings, "%s\nfix: set TMPDIR to a folder that you can write to",
                         strerror(errno));
        return;
    }
    const char *program = arena_format(arena, "%s/self_test", folder);
    const char *build[] = {toolkit_path(arena, "bin/nvcc"), "-O2", "-o", program,
                           toolkit_path(arena, "lib/cupel/doctor/self_test.cu")};
    if (step_passes(findings, "nvcc builds a program", build, COUNT_OF(build)))
        step_passes(findings, "it runs, and its results are right", &program, 1);
    directory_remove(folder);
}
