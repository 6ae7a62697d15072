// nvcc: -lnvidia-ml
// A program that polls NVML's samples builds, and is told that there are none.
#include <cstdio>
#include <nvml.h>

int main()
{
    nvmlDevice_t device;
    if (nvmlInit() || nvmlDeviceGetHandleByIndex(0, &device))
        return 1;
    nvmlSample_t samples[4];
    nvmlValueType_t type;
    unsigned count = 4;
    puts(nvmlErrorString(
        nvmlDeviceGetSamples(device, NVML_GPU_UTILIZATION_SAMPLES, 0, &type, &count, samples)));
    printf("%zu %llx\n", sizeof *samples, nvmlClocksThrottleReasonAll);
}
