// Usage: path_tracer [PICTURE.png]. Traces spheres under a sky, and checks pixels against the host.
#include "check.h"
#include "png.h"

#include <cmath>
#include <vector>

#define BOTH __host__ __device__

constexpr int width = 640, height = 272, samples = 96, bounces = 8, sphere_count = 7;

struct Vector {
    float x, y, z;
    BOTH Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
    BOTH Vector operator-(Vector v) const { return {x - v.x, y - v.y, z - v.z}; }
    BOTH Vector operator*(Vector v) const { return {x * v.x, y * v.y, z * v.z}; }
    BOTH Vector operator*(float s) const { return {x * s, y * s, z * s}; }
    BOTH float dot(Vector v) const { return x * v.x + y * v.y + z * v.z; }
    BOTH Vector unit() const { return *this * (1 / sqrtf(dot(*this))); }
};

enum Material { matte, metal, glass };

struct Sphere {
    Vector centre;
    float radius;
    Vector colour;
    Material material;
};

struct Scene {
    Sphere spheres[sphere_count];
};

struct Random {
    unsigned state;

    BOTH float next()
    {
        state = state * 747796405u + 2891336453u;
        unsigned word = (state >> ((state >> 28) + 4) ^ state) * 277803737u;
        return ((word >> 22 ^ word) >> 8) * 0x1p-24f;
    }

    BOTH Vector direction()
    {
        float z = 2 * next() - 1, angle = 6.2831853f * next(), radius = sqrtf(1 - z * z);
        return {radius * cosf(angle), radius * sinf(angle), z};
    }
};

// How far along the ray the sphere lies, or infinity.
BOTH float distance_to(const Sphere &sphere, Vector origin, Vector ray)
{
    Vector offset = sphere.centre - origin;
    float along = offset.dot(ray),
          square = along * along - offset.dot(offset) + sphere.radius * sphere.radius;
    if (square < 0)
        return INFINITY;
    float half_chord = sqrtf(square), least = 2e-3f;
    return along - half_chord > least   ? along - half_chord
           : along + half_chord > least ? along + half_chord
                                        : INFINITY;
}

BOTH Vector scatter(Material material, Vector ray, Vector normal, Random &random)
{
    if (material == matte)
        return (normal * 1.001f + random.direction()).unit();
    float cosine = ray.dot(normal);
    Vector mirrored = ray - normal * (2 * cosine);
    if (material == metal)
        return (mirrored + random.direction() * 0.04f).unit();
    float ratio = cosine < 0 ? 1 / 1.5f : 1.5f, square = 1 - ratio * ratio * (1 - cosine * cosine);
    float grazing = 1 - fabsf(cosine);
    if (square < 0 ||
        random.next() < 0.04f + 0.96f * grazing * grazing * grazing * grazing * grazing)
        return mirrored;
    return (ray * ratio + normal * (copysignf(sqrtf(square), cosine) - ratio * cosine)).unit();
}

BOTH Vector trace(const Scene &scene, Vector origin, Vector ray, Random &random)
{
    Vector light = {1, 1, 1};
    for (int bounce = 0; bounce < bounces; bounce++) {
        Sphere hit = {};
        float nearest = INFINITY;
        for (const Sphere &sphere : scene.spheres) {
            float distance = distance_to(sphere, origin, ray);
            if (distance < nearest)
                nearest = distance, hit = sphere;
        }
        if (nearest == INFINITY)
            return light *
                   (Vector{1, 0.93f, 0.85f} - Vector{0.55f, 0.3f, -0.15f} * fmaxf(ray.y, 0));
        origin = origin + ray * nearest;
        ray = scatter(hit.material, ray, (origin - hit.centre).unit(), random);
        light = light * hit.colour;
    }
    return {};
}

BOTH uchar3 shade(const Scene &scene, int x, int y)
{
    Random random = {unsigned(y * width + x) * 2654435761u};
    Vector sum = {};
    for (int sample = 0; sample < samples; sample++) {
        float across = x + random.next() - width / 2, up = height / 3 - y - random.next();
        sum = sum + trace(scene, {0, 1.6f, 8}, Vector{across, up, -1.f * width}.unit(), random);
    }
    auto level = [](float total) {
        return (unsigned char)(255 * sqrtf(fminf(total / samples, 1)));
    };
    return make_uchar3(level(sum.x), level(sum.y), level(sum.z));
}

__global__ void render(Scene scene, uchar3 *pixels)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    pixels[y * width + x] = shade(scene, x, y);
}

int main(int count, char **arguments)
{
    const Scene scene = {{{{0, -100, 0}, 100, {0.5f, 0.5f, 0.52f}, matte},
                          {{0, 1, 0}, 1, {1, 1, 1}, glass},
                          {{-2.2f, 0.97f, -0.5f}, 1, {0.75f, 0.2f, 0.12f}, matte},
                          {{2.2f, 0.97f, -0.5f}, 1, {0.9f, 0.72f, 0.35f}, metal},
                          {{-1, 0.33f, 1.8f}, 0.35f, {0.9f, 0.9f, 0.92f}, metal},
                          {{1.2f, 0.28f, 1.9f}, 0.3f, {0.1f, 0.3f, 0.7f}, matte},
                          {{-3, 0.24f, 1.2f}, 0.3f, {0.15f, 0.55f, 0.25f}, matte}}};
    std::vector<uchar3> pixels(width * height);
    uchar3 *rendered;
    CHECK(cudaMalloc(&rendered, pixels.size() * sizeof *rendered));
    render<<<dim3(width / 16, height / 8), dim3(16, 8)>>>(scene, rendered);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(pixels.data(), rendered, pixels.size() * sizeof *rendered,
                     cudaMemcpyDeviceToHost));
    CHECK(cudaFree(rendered));

    // One rounding can send a path another way, so the pixels agree only on average.
    int checked = 0, error = 0;
    for (int i = 0; i < width * height; i += 331, checked++) {
        uchar3 expected = shade(scene, i % width, i / width), got = pixels[i];
        error += abs(got.x - expected.x) + abs(got.y - expected.y) + abs(got.z - expected.z);
    }
    const char *path = count > 1 ? arguments[1] : "path_tracer.png";
    if (!write_png(path, &pixels[0].x, width, height)) {
        perror(path);
        return EXIT_FAILURE;
    }
    printf("Wrote %s. %d pixels differ from the host's by %.2f levels on average\n", path, checked,
           error / 3.0 / checked);
    return error > 3 * checked;
}
