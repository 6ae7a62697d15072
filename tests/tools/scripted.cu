// Does what its arguments say, in steps of a letter and three numbers, for the sanitizer to judge.
//   In shared memory:  r|w THREAD WORD 0, s 0 0 0 (__syncthreads), y 0 0 0 (__syncwarp)
//   In global memory:  f TO 0 BYTES (fill), c TO FROM BYTES (copy), g AT 0 0 (a kernel reads a
//   byte)
#include <cstdlib>

constexpr int BYTES = 300;

struct Script {
    int count;
    struct {
        int letter, thread, word;
    } steps[32];
};

__global__ void follow(int *out, Script script)
{
    __shared__ int words[64];
    words[threadIdx.x] = 0;
    __syncthreads();
    for (int i = 0; i < script.count; i++) {
        auto step = script.steps[i];
        if (step.letter == 's')
            __syncthreads();
        else if (step.letter == 'y')
            __syncwarp();
        else if (step.letter == 'w' && step.thread == threadIdx.x)
            words[step.word] = i + 1;
        else if (step.thread == threadIdx.x)
            *out = words[step.word];
    }
}

__global__ void read_byte(int *out, const char *byte)
{
    *out = *byte;
}

int main(int count, char **arguments)
{
    int *out;
    char *bytes;
    cudaMalloc(&out, sizeof *out);
    cudaMalloc(&bytes, BYTES);
    Script script = {};
    for (char **step = arguments + 1; step + 3 < arguments + count; step += 4) {
        int letter = *step[0], first = atoi(step[1]), second = atoi(step[2]), third = atoi(step[3]);
        if (letter == 'f')
            cudaMemset(bytes + first, 0, third);
        else if (letter == 'c')
            cudaMemcpy(bytes + first, bytes + second, third, cudaMemcpyDeviceToDevice);
        else if (letter == 'g')
            read_byte<<<1, 1>>>(out, bytes + first);
        else
            script.steps[script.count++] = {letter, first, second};
    }
    if (script.count)
        follow<<<1, 64>>>(out, script);
    cudaDeviceSynchronize();
}
