// NVRTC's answers to good and bad calls, without running anything.
// nvcc: -std=c++17 -lnvrtc
#define NVRTC_GET_TYPE_NAME 1
#include <cstdio>
#include <nvrtc.h>
#include <vector>

#define SHOW(call) printf("%s: %s\n", #call, nvrtcGetErrorString(call))

static void compile(const char *label, const char *source, std::vector<const char *> options,
                    const char *expression = nullptr)
{
    const char *names[] = {"../up/value.h", "/absolute/value.h", "stdint.h"};
    const char *headers[] = {"#define UP 1", "#define ABSOLUTE 2", "#define OWN_STDINT 3"};
    nvrtcProgram program;
    nvrtcCreateProgram(&program, source, "a \"quoted\\\" name", 3, headers, names);
    if (expression)
        nvrtcAddNameExpression(program, expression);
    nvrtcResult result = nvrtcCompileProgram(program, (int)options.size(), options.data());
    size_t ptx = 0, cubin = 0, log = 0;
    nvrtcGetPTXSize(program, &ptx);
    nvrtcGetCUBINSize(program, &cubin);
    nvrtcGetProgramLogSize(program, &log);
    const char *lowered = "";
    if (expression && result == NVRTC_SUCCESS)
        nvrtcGetLoweredName(program, expression, &lowered);
    printf("%s: %s, PTX %d, cubin %d, log %d %s\n", label, nvrtcGetErrorString(result), ptx > 1,
           cubin > 0, log > 1, lowered);
    std::vector<char> text(log);
    nvrtcGetProgramLog(program, text.data());
    fputs(text.data(), stderr);
    nvrtcDestroyProgram(&program);
}

static int cancel(void *, void *)
{
    return 1;
}

int main()
{
    const char *kernel = "__global__ void k(int *p) { *p = 1; }";
    compile("defaults", kernel, {});
    compile("real architecture", kernel, {"--gpu-architecture=sm_89", "--minimal", "-ftz=true"});
    compile("bad architecture", kernel, {"-arch=sm_99"});
    compile("macro with commas",
            "__device__ int list[] = {LIST}; static_assert(sizeof list == 8, \"\");",
            {"-DLIST=1,2"});
    compile("headers by any name",
            "#include \"../up/value.h\"\n#include \"/absolute/value.h\"\n#include <stdint.h>\n"
            "static_assert(UP + ABSOLUTE + OWN_STDINT == 6, \"\");",
            {});
    compile("built-ins",
            "__global__ void k(size_t n, ptrdiff_t d) { printf(\"%d\", (int)std::move(d)); "
            "assert(n); free(malloc(n)); for (int i : {1, 2}) new (&n) size_t(i); }",
            {});
    compile("no host headers", "#include <vector>", {});
    compile("variable template", "template <class T> __device__ T v;", {}, "&v<int>");
    compile("bad name expression", kernel, {}, "absent");

    nvrtcProgram program = nullptr;
    const char *name;
    size_t size;
    SHOW(nvrtcCreateProgram(nullptr, kernel, nullptr, 0, nullptr, nullptr));
    SHOW(nvrtcCreateProgram(&program, nullptr, nullptr, 0, nullptr, nullptr));
    SHOW(nvrtcCreateProgram(&program, kernel, nullptr, 1, nullptr, nullptr));
    SHOW(nvrtcGetPTXSize(nullptr, &size));
    SHOW(nvrtcCreateProgram(&program, kernel, nullptr, 0, nullptr, nullptr));
    SHOW(nvrtcGetPTXSize(program, nullptr));
    SHOW(nvrtcGetLoweredName(program, "k", &name));
    SHOW(nvrtcCompileProgram(program, 1, nullptr));
    SHOW(nvrtcSetFlowCallback(program, cancel, nullptr));
    SHOW(nvrtcCompileProgram(program, 0, nullptr));
    SHOW(nvrtcDestroyProgram(&program));
    SHOW(nvrtcDestroyProgram(&program));
    for (int result = 0; result <= 18; result++)
        puts(nvrtcGetErrorString(nvrtcResult(result)));

    std::string type;
    nvrtcGetTypeName<const float *const>(&type);
    puts(type.c_str());
}
