// What NVRTC gives to headers and says about them, and that a precompiled one is never stale.
// nvcc: -std=c++17 -lnvrtc -lcuda
#include <cstdio>
#include <cuda.h>
#include <filesystem>
#include <fstream>
#include <nvrtc.h>
#include <string>
#include <unistd.h>
#include <vector>

static std::string messages;

// The module, or null if the source does not compile.
static CUmodule build(const std::string &source, std::vector<const char *> options = {})
{
    nvrtcProgram program;
    nvrtcCreateProgram(&program, source.c_str(), "main.cu", 0, nullptr, nullptr);
    options.push_back("-arch=sm_89");
    nvrtcResult result = nvrtcCompileProgram(program, (int)options.size(), options.data());
    size_t size;
    nvrtcGetProgramLogSize(program, &size);
    messages.assign(size - 1, 0);
    nvrtcGetProgramLog(program, messages.data());
    CUmodule module = nullptr;
    if (result == NVRTC_SUCCESS) {
        nvrtcGetCUBINSize(program, &size);
        std::vector<char> image(size);
        nvrtcGetCUBIN(program, image.data());
        cuModuleLoadData(&module, image.data());
    }
    nvrtcDestroyProgram(&program);
    return module;
}

static int variable(CUmodule module, const char *name)
{
    CUdeviceptr address;
    int value = -1;
    if (module && cuModuleGetGlobal(&address, nullptr, module, name) == CUDA_SUCCESS)
        cuMemcpyDtoH(&value, address, sizeof value);
    return value;
}

static bool says(const char *text)
{
    return messages.find(text) != std::string::npos;
}

static void built_ins()
{
    CUmodule module = build("#include <cuda/std/limits>\n"
                            "#if defined __clang__ || defined __GNUC__ || defined __linux__\n"
                            "#error\n#endif\n"
                            "__device__ void *none = NULL;\n"
                            "__device__ int bits = cuda::std::numeric_limits<short>::digits;\n"
                            "__device__ int version = CUDART_VERSION, linux = 1;");
    printf("libcu++: %d %d [%s]\n", variable(module, "bits"), variable(module, "version"),
           messages.c_str());

    module = build("static __constant__ int table[2] = {5, 6};\n"
                   "static constexpr int hidden[2] = {7, 8};\n"
                   "__global__ void k(int *p) { *p = table[*p] + hidden[*p]; }");
    printf("statics: %d %d\n", variable(module, "table"), variable(module, "hidden"));
}

static void diagnostics()
{
    build("\n#include <absent/file.h>\n");
    printf("%s\n", messages.substr(0, messages.find('\n')).c_str());
    const char *unused = "__global__ void k() { int idle; }";
    build(unused);
    printf("unused: %d\n", says("warning") && says("idle"));
    build(unused, {"-diag-suppress=550,177"});
    printf("suppressed: [%s]\n", messages.c_str());
}

static int precompiled_count()
{
    int count = 0;
    for (auto &entry : std::filesystem::directory_iterator("cache/headers"))
        count += entry.path().extension() == ".pch" && entry.file_size() > 0;
    return count;
}

// Three times is enough to have a preamble precompiled, and then used.
static void repeat(const char *label, const char *scale = "-DSCALE=1")
{
    printf("%s:", label);
    for (int i = 0; i < 3; i++) {
        CUmodule module = build("// Two lines\n  #include <part/value.h>\n"
                                "__device__ int value = SCALED, line = __LINE__;\n"
                                "__global__ void k(int *p) { *p = twice(*p); }",
                                {"-Ifirst", "-Isecond", "-default-device", scale});
        printf(" %d@%d%s", variable(module, "value"), variable(module, "line"),
               says("look out") ? "!" : "");
    }
    puts("");
}

static void write_header(const char *path, int value, const char *more = "")
{
    std::ofstream(path) << "enum { SCALED = SCALE * " << value << " };\n"
                        << "int twice(int x) { return 2 * x; }\n"
                        << more;
}

static void preambles()
{
    std::filesystem::create_directories("first/part");
    std::filesystem::create_directories("second/part");
    int before = precompiled_count();
    write_header("second/part/value.h", 1);
    repeat("new");
    printf("precompiled: %d\n", precompiled_count() - before);
    write_header("second/part/value.h", 2);
    repeat("edited, at the same size");
    write_header("first/part/value.h", 3);
    repeat("hidden by another");
    printf("precompiled: %d\n", precompiled_count() - before);
    repeat("another macro", "-DSCALE=10");
    write_header("first/part/value.h", 4, "#warning look out\n");
    repeat("with a warning");
}

int main()
{
    std::string folder = std::filesystem::temp_directory_path() / "cupel headers.XXXXXX";
    if (!mkdtemp(folder.data()) || chdir(folder.c_str()) != 0)
        return 1;
    setenv("CUPEL_CACHE_DIR", (folder + "/cache").c_str(), 1);
    cudaFree(nullptr);
    built_ins();
    diagnostics();
    preambles();
    std::filesystem::remove_all(folder);
}
