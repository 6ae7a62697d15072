// Checks texture and surface objects: filtering, address modes, read modes and dimensions.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check((call), __LINE__)
static void check(cudaError_t status, int line)
{
    if (status == cudaSuccess)
        return;
    std::printf("error at line %d: %s\n", line, cudaGetErrorName(status));
    std::exit(1);
}

template <class T> struct Buffer {
    T *data;
    size_t count;
    explicit Buffer(size_t zeros) : Buffer(std::vector<T>(zeros)) {}
    explicit Buffer(const std::vector<T> &host) : count(host.size())
    {
        CHECK(cudaMalloc(&data, count * sizeof(T)));
        CHECK(cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    ~Buffer() { CHECK(cudaFree(data)); }
    std::vector<T> read() const
    {
        std::vector<T> host(count);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
};

// Splits `values` into one row per label and prints three samples and a checksum of each row.
template <class T> void report(std::vector<const char *> labels, const std::vector<T> &values)
{
    size_t width = values.size() / labels.size();
    for (size_t r = 0; r < labels.size(); ++r) {
        const T *row = &values[r * width];
        unsigned hash = 2166136261u;
        for (size_t i = 0; i < width * sizeof(T); ++i)
            hash = (hash ^ reinterpret_cast<const unsigned char *>(row)[i]) * 16777619u;
        std::printf("%s:", labels[r]);
        for (T sample : {row[width / 7], row[width * 3 / 5], row[width - 1]})
            std::printf(" %.9g", (double)sample);
        std::printf(" checksum %08x\n", hash);
    }
}

enum Kind { Linear, Colour, Plane, Volume };

// Texels are small integers and positions are odd eighths of a texel, so filtering is exact.
__global__ void sample(cudaTextureObject_t texture, Kind kind, bool normalized, float *out)
{
    int i = blockIdx.x * 64 + threadIdx.x;
    float x = threadIdx.x * 0.25f - 3.875f, y = blockIdx.x * 0.75f - 2.125f;
    if (normalized)
        x /= 8, y /= 4;
    if (kind == Linear)
        out[i] = tex1Dfetch<float>(texture, i % 96);
    if (kind == Plane)
        out[i] = tex2D<float>(texture, x, y);
    if (kind == Volume)
        out[i] = tex3D<float>(texture, x, y, i % 7 * 0.5f);
    if (kind == Colour) {
        float4 c = tex1Dfetch<float4>(texture, i % 96);
        out[i] = rintf(c.x * 255) - rintf(c.y * 255) * 256 + rintf(c.w * 255) * 65536;
    }
}

// Swaps the texels of each row end for end; a read outside the surface gives zero.
__global__ void flip(cudaSurfaceObject_t surface)
{
    int x = threadIdx.x, y = threadIdx.y;
    float value = surf2Dread<float>(surface, x * 4, y) +
                  100 * surf2Dread<float>(surface, (x + 3) * 4, y, cudaBoundaryModeZero);
    __syncthreads();
    surf2Dwrite(value, surface, (7 - x) * 4, y);
}

cudaResourceDesc makeArray(std::vector<float> &texels, size_t depth)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(8, 4, depth),
                            cudaArraySurfaceLoadStore));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), 8 * sizeof(float), 8, 4);
    copy.dstArray = resource.res.array.array;
    copy.extent = make_cudaExtent(8, 4, depth ? depth : 1);
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
    return resource;
}

void show(const char *label, const cudaResourceDesc &resource, Kind kind,
          cudaTextureAddressMode mode = cudaAddressModeClamp, bool normalized = false)
{
    for (cudaTextureFilterMode filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
        if (filter == cudaFilterModeLinear && kind < Plane)
            break;
        cudaTextureDesc how = {{mode, mode, mode}, filter};
        how.readMode = kind == Colour ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
        how.normalizedCoords = normalized;
        cudaTextureObject_t texture;
        CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
        Buffer<float> out(9 * 64);
        sample<<<9, 64>>>(texture, kind, normalized, out.data);
        std::printf(filter == cudaFilterModePoint ? "point " : "linear ");
        report({label}, out.read());
        CHECK(cudaDestroyTextureObject(texture));
    }
}

int main()
{
    std::vector<float> texels(96);
    std::vector<unsigned> colours(96);
    for (int i = 0; i < 96; ++i)
        texels[i] = (i * i * 7 + 3) % 31, colours[i] = i * 2654435761u;
    Buffer<float> floats(texels);
    Buffer<unsigned> bytes(colours);
    cudaResourceDesc memory = {cudaResourceTypeLinear};
    memory.res.linear = {floats.data, cudaCreateChannelDesc<float>(), 96 * 4};
    show("fetch", memory, Linear);
    memory.res.linear = {bytes.data, cudaCreateChannelDesc<uchar4>(), 96 * 4};
    show("fetch of bytes as floats", memory, Colour);
    cudaResourceDesc plane = makeArray(texels, 0), volume = makeArray(texels, 3);
    show("2-D clamp", plane, Plane, cudaAddressModeClamp);
    show("2-D border", plane, Plane, cudaAddressModeBorder);
    show("2-D normalized wrap", plane, Plane, cudaAddressModeWrap, true);
    show("2-D normalized mirror", plane, Plane, cudaAddressModeMirror, true);
    show("3-D clamp", volume, Volume);
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &plane));
    flip<<<1, dim3(8, 4)>>>(surface);
    show("2-D after surface writes", plane, Plane);
    CHECK(cudaDestroySurfaceObject(surface));
    CHECK(cudaFreeArray(plane.res.array.array));
    CHECK(cudaFreeArray(volume.res.array.array));
}
