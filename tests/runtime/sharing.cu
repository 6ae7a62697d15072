// Usage: sharing legacy|pool|virtual. A parent and its child work on the same device memory.
#include "check.h"

#include <cuda.h>
#include <initializer_list>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1 << 19, SIZE = COUNT * sizeof(int) };

static int channel;

__global__ void update(int *values, int factor)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = values[i] * factor + i % 7;
}

static void pause_briefly(void *)
{
    usleep(100000);
}

template <class T> static void exchange(bool sends, T *value)
{
    REQUIRE((sends ? write(channel, value, sizeof *value) : read(channel, value, sizeof *value)) ==
            sizeof *value);
}

static void signal_peer(bool sends)
{
    char byte = 0;
    exchange(sends, &byte);
}

static void exchange_descriptor(bool sends, int *descriptor)
{
    alignas(cmsghdr) char byte = 0, control[CMSG_SPACE(sizeof(int))] = {};
    iovec payload = {&byte, 1};
    msghdr message = {NULL, 0, &payload, 1, control, sizeof control, 0};
    cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptor, sizeof(int));
    REQUIRE((sends ? sendmsg(channel, &message, 0) : recvmsg(channel, &message, 0)) == 1);
    memcpy(descriptor, CMSG_DATA(header), sizeof(int));
}

static int *share_legacy(bool parent)
{
    int *values, *neighbour;
    cudaIpcMemHandle_t handle = {};
    REQUIRE(cudaIpcOpenMemHandle((void **)&values, handle, cudaIpcMemLazyEnablePeerAccess));
    if (parent) {
        CHECK(cudaMalloc(&neighbour, 100));
        CHECK(cudaMalloc(&values, SIZE));
        CHECK(cudaMemset(values, 1, SIZE));
        CHECK(cudaIpcGetMemHandle(&handle, values));
    }
    exchange(parent, &handle);
    if (!parent)
        CHECK(cudaIpcOpenMemHandle((void **)&values, handle, cudaIpcMemLazyEnablePeerAccess));
    return values;
}

static int *share_pool(bool parent)
{
    const auto type = cudaMemHandleTypePosixFileDescriptor;
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned, type, {cudaMemLocationTypeDevice}};
    cudaMemPoolPtrExportData data;
    cudaMemPool_t pool;
    int *values, descriptor = -1;
    if (parent) {
        CHECK(cudaMemPoolCreate(&pool, &properties));
        CHECK(cudaMallocAsync(&values, SIZE, pool, 0));
        CHECK(cudaMemset(values, 1, SIZE));
        CHECK(cudaMemPoolExportToShareableHandle(&descriptor, pool, type, 0));
        CHECK(cudaMemPoolExportPointer(&data, values));
    }
    exchange_descriptor(parent, &descriptor);
    exchange(parent, &data);
    if (!parent) {
        CHECK(cudaMemPoolImportFromShareableHandle(&pool, (void *)(size_t)descriptor, type, 0));
        REQUIRE(cudaMallocAsync(&values, 4, pool, 0) != cudaSuccess);
        CHECK(cudaMemPoolImportPointer((void **)&values, pool, &data));
    }
    close(descriptor);
    return values;
}

// The child maps the memory twice, and works through its second address.
static int *share_virtual(bool parent)
{
    const auto type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr start;
    int descriptor = -1;
    if (parent) {
        REQUIRE(!cuMemCreate(&handle, SIZE, &properties, 0));
        REQUIRE(!cuMemExportToShareableHandle(&descriptor, handle, type, 0));
    }
    exchange_descriptor(parent, &descriptor);
    if (!parent)
        REQUIRE(!cuMemImportFromShareableHandle(&handle, (void *)(size_t)descriptor, type));
    close(descriptor);
    REQUIRE(!cuMemAddressReserve(&start, size_t(64) << 30, 0, 0, 0));
    REQUIRE(!cuMemMap(start, SIZE, 0, handle, 0) && !cuMemMap(start + SIZE, SIZE, 0, handle, 0));
    REQUIRE(!cuMemSetAccess(start, 2 * SIZE, &access, 1) && !cuMemRelease(handle));
    if (parent)
        CHECK(cudaMemset((void *)start, 1, SIZE));
    return (int *)(start + SIZE);
}

int main(int, char **arguments)
{
    int ends[2];
    REQUIRE(arguments[1] && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    pid_t child = fork();
    bool parent = child != 0;
    channel = ends[parent];
    close(ends[!parent]);
    CHECK(cudaSetDevice(0));
    char mode = arguments[1][0];
    int *values = (mode == 'l' ? share_legacy : mode == 'p' ? share_pool : share_virtual)(parent);

    cudaEvent_t event;
    cudaIpcEventHandle_t handle;
    if (parent) {
        CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventInterprocess));
        CHECK(cudaIpcGetEventHandle(&handle, event));
    }
    exchange(parent, &handle);
    if (!parent)
        CHECK(cudaIpcOpenEventHandle(&event, handle));

    // Each goes on as soon as the other has recorded, long before that work is done.
    for (bool turn : {true, false}) {
        if (parent == turn) {
            CHECK(cudaLaunchHostFunc(0, pause_briefly, NULL));
            update<<<COUNT / 256, 256>>>(values, parent ? 2 : 3);
            CHECK(cudaEventRecord(event));
        }
        signal_peer(parent == turn);
        CHECK(cudaStreamWaitEvent(0, event));
    }
    static int host[COUNT];
    CHECK(cudaMemcpy(host, values, SIZE, cudaMemcpyDeviceToHost));
    for (int i = 0; i < COUNT; i++)
        REQUIRE(host[i] == (0x01010101 * 2 + i % 7) * 3 + i % 7);
    CHECK(cudaEventQuery(event));
    CHECK(cudaEventDestroy(event));

    int status = 0;
    if (parent)
        REQUIRE(waitpid(child, &status, 0) > 0 && status == 0);
    if (mode != 'v')
        CHECK(mode == 'l' && !parent ? cudaIpcCloseMemHandle(values) : cudaFree(values));
    if (parent)
        puts("shared");
}
