// Fills each part of the cache: a kernel's translation, its code, and with an argument NVRTC's
// header.
#include <cstdio>
#include <nvrtc.h>

__global__ void answer(int *x)
{
    *x = 42;
}

static int compile_with_nvrtc()
{
    nvrtcProgram program;
    char log[4096] = "";
    size_t size = 0;
    nvrtcCreateProgram(&program, "__global__ void k(int *x) { *x = 1; }", "k.cu", 0, 0, 0);
    nvrtcResult result = nvrtcCompileProgram(program, 0, nullptr);
    if (nvrtcGetProgramLogSize(program, &size) == NVRTC_SUCCESS && size <= sizeof log)
        nvrtcGetProgramLog(program, log);
    fputs(log, stderr);
    return result != NVRTC_SUCCESS;
}

int main(int count, char **)
{
    if (count > 1)
        return compile_with_nvrtc();
    int *x, host = 0;
    cudaMalloc(&x, sizeof host);
    answer<<<1, 1>>>(x);
    cudaMemcpy(&host, x, sizeof host, cudaMemcpyDeviceToHost);
    return host != 42;
}
