// Texture geometries, formats and address modes, surfaces, and the descriptions that are refused.
#include <cstdio>
#include <vector>

enum Fetch { Index, Line, Plane, LineLayer, PlaneLayer, Cube, CubeLayer, Gather, Lod, Grad };
constexpr int Count = 12;

template <class T> __device__ T fetch(cudaTextureObject_t texture, Fetch kind, float scale, int i)
{
    float x = (i * 1.125f - 3.25f) * scale, y = (i * 5 % 12 * 0.5f - 1) * scale;
    float major = i % 2 ? -1 : 1, a = i * 0.125f - 0.75f, b = 0.875f - i * 7 % 12 * 0.125f;
    float3 ray = i % 6 < 2   ? float3{major, a, b}
                 : i % 6 < 4 ? float3{a, major, b}
                             : float3{a, b, major};
    switch (kind) {
    case Index: return tex1Dfetch<T>(texture, i * 3 - 3);
    case Line: return tex1D<T>(texture, x);
    case Plane: return tex2D<T>(texture, x, y);
    case LineLayer: return tex1DLayered<T>(texture, x, i - 2);
    case PlaneLayer: return tex2DLayered<T>(texture, x, y, i % 4);
    case Cube: return texCubemap<T>(texture, ray.x, ray.y, ray.z);
    case CubeLayer: return texCubemapLayered<T>(texture, ray.x, ray.y, ray.z, i % 2);
    case Gather: return tex2Dgather<T>(texture, i * 0.5f - 0.75f, i % 5 * 0.875f, 1);
    case Lod: return tex2DLod<T>(texture, 0.375f, 0.625f, i * 0.25f - 0.25f);
    default:
        return tex2DGrad<T>(texture, 0.375f, 0.625f, {0.0625f * (1 << i % 4), 0},
                            {0, 0.25f * (i / 4)});
    }
}

template <class T>
__global__ void sample(cudaTextureObject_t texture, Fetch kind, float scale, float4 *out)
{
    int i = threadIdx.x;
    T value = fetch<T>(texture, std::is_same_v<T, float4> ? kind : Plane, scale, i);
    out[i] = {float(value.x), float(value.y), float(value.z), float(value.w)};
}

__global__ void use_surfaces(cudaSurfaceObject_t volume, cudaSurfaceObject_t layers, float4 *out)
{
    int i = threadIdx.x;
    surf3Dwrite(float(100 + i), volume, 4 * (i % 6), i / 6, 1, cudaBoundaryModeZero);
    surf2DLayeredwrite(make_uchar2(i, 2 * i), layers, 2 * (i % 4), i / 4, 2);
    __syncthreads();
    out[i] = {surf3Dread<float>(volume, 4 * (i - 4), 1, 1, cudaBoundaryModeClamp),
              surf3Dread<float>(volume, 4 * (i - 4), 0, 1, cudaBoundaryModeZero),
              float(surf2DLayeredread<uchar2>(layers, 2 * (i / 3), i % 3, 2).y),
              float(surf2DLayeredread<unsigned char>(layers, i % 8, 1, 2))};
}

__global__ void read_outside(cudaSurfaceObject_t surface, float4 *out)
{
    out->x = surf3Dread<float>(surface, 400, 0, 0);
}

static float4 *out;

// NVIDIA's sRGB curve is a table of 8-bit values, and cupel's is the formula.
static void print(const char *label, int channels)
{
    float4 host[Count];
    cudaError_t status = cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s: %s", label, cudaGetErrorName(status));
    for (const float4 &value : host)
        for (int k = 0; k < channels; k++)
            printf(strcmp(label, "sRGB") ? " %.7g" : " %.1f", (&value.x)[k]);
    printf("\n");
}

template <class T = float4>
static void show(const char *label, cudaResourceDesc resource, cudaTextureDesc how, Fetch kind,
                 int channels = 1, const cudaResourceViewDesc *view = nullptr)
{
    cudaTextureObject_t texture;
    if (cudaCreateTextureObject(&texture, &resource, &how, view) != cudaSuccess) {
        printf("%s: %s\n", label, cudaGetErrorName(cudaGetLastError()));
        return;
    }
    sample<T><<<1, Count>>>(texture, kind, how.normalizedCoords ? 0.25f : 1, out);
    print(label, channels);
    cudaDestroyTextureObject(texture);
}

static std::vector<unsigned char> texels(cudaChannelFormatDesc format, int seed)
{
    std::vector<unsigned char> bytes(4096);
    for (int i = 0; i < 4096; i++)
        bytes[i] =
            (i * i * 7 + i * 29 + seed) % (format.f == cudaChannelFormatKindFloat ? 89 : 256);
    for (int i = 0; format.f == cudaChannelFormatKindFloat && format.x == 32 && i < 1024; i++)
        reinterpret_cast<float *>(bytes.data())[i] = i + seed;
    return bytes;
}

static void fill(cudaArray_t array, int seed)
{
    cudaChannelFormatDesc format;
    cudaExtent extent;
    unsigned flags;
    cudaArrayGetInfo(&format, &extent, &flags, array);
    std::vector<unsigned char> bytes = texels(format, seed);
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
    copy.srcPtr = {bytes.data(), extent.width * (format.x + format.y + format.z + format.w) / 8,
                   extent.width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
}

static cudaResourceDesc array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    fill(resource.res.array.array, 1);
    return resource;
}

static cudaTextureDesc reading(cudaTextureAddressMode mode, bool linear = false,
                               bool normalized = false, bool as_float = false)
{
    cudaTextureDesc how = {
        {mode, mode, mode}, cudaTextureFilterMode(linear), cudaTextureReadMode(as_float)};
    how.normalizedCoords = normalized;
    return how;
}

static const cudaTextureAddressMode Clamp = cudaAddressModeClamp;
static const cudaChannelFormatDesc Float = cudaCreateChannelDesc<float>();

static void geometries()
{
    cudaResourceDesc line = array(Float, {4, 0, 0}),
                     cube = array(Float, {4, 4, 6}, cudaArrayCubemap);
    for (int mode = 0; mode < 4; mode++)
        for (int options = 0; options < 4; options++) {
            printf("mode %d linear %d normalized %d ", mode, options & 1, options >> 1);
            show("line", line, reading(cudaTextureAddressMode(mode), options & 1, options >> 1),
                 Line);
        }
    show("line layers", array(Float, {4, 0, 3}, cudaArrayLayered), reading(Clamp, true), LineLayer);
    show("plane layers", array(Float, {4, 4, 3}, cudaArrayLayered), reading(Clamp, true),
         PlaneLayer);
    show("line as a plane", line, reading(Clamp, true), Plane);
    show("cube", cube, reading(Clamp, false, true), Cube);
    show("cube linear", cube, reading(Clamp, true, true), Cube);
    show("cube wrapped", cube, reading(cudaAddressModeWrap, true, true), Cube);
    show("cube unnormalized", cube, reading(Clamp), Cube);
    cudaTextureDesc seamless = reading(Clamp, true, true);
    seamless.seamlessCubemap = 1;
    show("cube seamless", cube, seamless, Cube);
    show("cube layers", array(Float, {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered),
         reading(Clamp, false, true), CubeLayer);
    show("gather", array(cudaCreateChannelDesc<float2>(), {4, 4, 0}, cudaArrayTextureGather),
         reading(Clamp), Gather, 4);
}

static void mipmaps()
{
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &Float, {8, 8, 0}, 3);
    for (int level = 0; level < 3; level++) {
        cudaArray_t image;
        cudaGetMipmappedArrayLevel(&image, resource.res.mipmap.mipmap, level);
        fill(image, 128 * level);
    }
    cudaTextureDesc how = reading(Clamp, true, true);
    show("clamped to level 0", resource, how, Lod);
    how.maxMipmapLevelClamp = 5;
    show("nearest level", resource, how, Lod);
    how.mipmapFilterMode = cudaFilterModeLinear;
    show("between levels", resource, how, Lod);
    show("gradients", resource, how, Grad);
    how.mipmapLevelBias = 0.5f, how.minMipmapLevelClamp = 0.75f;
    show("biased", resource, how, Lod);
    show("biased without a level", resource, how, Plane);
    cudaResourceViewDesc view = {cudaResViewFormatFloat1, 8, 8, 0, 1, 2};
    show("view of levels", resource, reading(Clamp, true, true), Lod, 1, &view);
}

static void formats()
{
    cudaResourceDesc bytes = array(cudaCreateChannelDesc<uchar4>(), {4, 4, 0});
    cudaResourceDesc shorts = array(cudaCreateChannelDesc<short2>(), {4, 4, 0});
    cudaTextureDesc border = reading(cudaAddressModeBorder),
                    colour = reading(Clamp, false, false, true);
    for (int k = 0; k < 4; k++)
        border.borderColor[k] = 0.25f * (k + 1);
    show("border colour", array(cudaCreateChannelDesc<float4>(), {4, 4, 0}), border, Plane, 4);
    show("missing channels", array(Float, {4, 4, 0}), border, Plane, 4);
    show<uchar4>("bytes", bytes, reading(Clamp), Plane, 4);
    show<int4>("shorts", shorts, reading(Clamp), Plane, 4);
    show("shorts as floats", shorts, colour, Plane, 2);
    show("signed bytes as floats", array(cudaCreateChannelDesc<char1>(), {4, 4, 0}), colour, Plane);
    show("bytes filtered", bytes, reading(Clamp, true, false, true), Plane, 2);
    show("halves", array(cudaCreateChannelDescHalf2(), {4, 4, 0}), reading(Clamp), Plane, 2);
    cudaResourceViewDesc view = {cudaResViewFormatUnsignedShort2, 4, 4};
    show<uint4>("view of a format", bytes, reading(Clamp), Plane, 2, &view);
    colour.sRGB = 1;
    show("sRGB", bytes, colour, Plane, 4);
    show("filtered integers", bytes, reading(Clamp, true), Plane);
    show("normalized words", array(cudaCreateChannelDesc<int>(), {4, 4, 0}),
         reading(Clamp, false, false, true), Plane);
    show("normalized floats", array(Float, {4, 4, 0}), reading(Clamp, false, false, true), Plane);
    show("bad address mode", bytes, reading(cudaTextureAddressMode(7)), Plane);
}

static void linear_memory()
{
    char *memory;
    cudaMalloc(&memory, 4096);
    cudaMemcpy(memory, texels(Float, 1).data(), 4096, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory, Float, 80};
    show("indices", resource, reading(Clamp), Index);
    show("indices ignore filtering", resource, reading(Clamp, true), Index);
    resource.res.linear.devPtr = memory + 4;
    show("misaligned", resource, reading(Clamp), Index);
    resource.res.linear = {memory, {32, 32, 32, 0, cudaChannelFormatKindFloat}, 96};
    show("three channels", resource, reading(Clamp), Index);
    resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {memory, Float, 5, 3, 64};
    show("pitched", resource, reading(cudaAddressModeWrap, true, true), Plane);
    resource.res.pitch2D.pitchInBytes = 20;
    show("bad pitch", resource, reading(Clamp), Plane);
    cudaSurfaceObject_t surface;
    printf("surface on memory: %s\n",
           cudaGetErrorName(cudaCreateSurfaceObject(&surface, &resource)));
}

int main()
{
    cudaMalloc(&out, Count * sizeof *out);
    geometries();
    mipmaps();
    formats();
    linear_memory();

    cudaResourceDesc volume = array(Float, {4, 2, 2}, cudaArraySurfaceLoadStore), found;
    cudaResourceDesc layers = array(cudaCreateChannelDesc<uchar2>(), {4, 3, 3},
                                    cudaArraySurfaceLoadStore | cudaArrayLayered);
    cudaSurfaceObject_t first, second;
    cudaCreateSurfaceObject(&first, &volume);
    cudaCreateSurfaceObject(&second, &layers);
    cudaGetSurfaceObjectResourceDesc(&found, first);
    printf("same array: %d\n", found.res.array.array == volume.res.array.array);
    printf("destroy nothing: %s\n", cudaGetErrorName(cudaDestroyTextureObject(0)));
    use_surfaces<<<1, Count>>>(first, second, out);
    print("surfaces", 4);
    read_outside<<<1, 1>>>(first, out);
    printf("outside a surface: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
