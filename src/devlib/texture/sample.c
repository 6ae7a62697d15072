/* Texture sampling from linear memory. Calls are inlined with a constant type, so each keeps only
 * its own geometry, and only the channels that its caller uses. */
#include "devlib/devlib.h"
#include "devlib/texture/descriptor.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED_FOR(index, count) \
    _Pragma("unroll") for (uint32_t index = 0; index < (count); index++)

typedef const GLOBAL TextureDescriptor Texture;
typedef const GLOBAL TextureLevel Level;

/* The fields of a cudaTextureType. */
enum { TYPE_SHAPE_MASK = 0xf, TYPE_CUBE = 0xc, TYPE_LAYERED = 0xf0 };

/* NVIDIA's hardware places a sample, and weighs texels, in 256ths. */
enum { FRACTION_BITS = 8, ONE = 1 << FRACTION_BITS, FACE_COUNT = 6 };

typedef struct {
    uint32_t channels[4];
} Texel;

typedef struct {
    uint32_t dimensions;
    bool is_cube;
    float position[3];
    uint32_t layer, face, address_modes;
} Sample;

static float as_float(uint32_t bits)
{
    return __builtin_bit_cast(float, bits);
}
static uint32_t as_bits(float value)
{
    return __builtin_bit_cast(uint32_t, value);
}

/* NaN gives `low`. */
static float clamp(float value, float low, float high)
{
    return __builtin_fminf(__builtin_fmaxf(value, low), high);
}
static int32_t clamp_index(int32_t index, int32_t size)
{
    return index < 0 ? 0 : index >= size ? size - 1 : index;
}

static AddressMode address_mode(const Sample *sample, uint32_t axis)
{
    return sample->address_modes >> 2 * axis & 3;
}

static float from_srgb(float value)
{
    float curve = __msl_fast_exp2(2.4f * __msl_fast_log2((value + 0.055f) / 1.055f));
    return value <= 0.04045f ? value / 12.92f : curve;
}

/* `raw` has a channel of 8 or 16 bits at its top. */
INLINE uint32_t widen_channel(Texture *texture, uint32_t raw, bool is_alpha)
{
    uint32_t flags = texture->flags, spare = 32 - 8 * texture->channel_bytes;
    if (flags & TEXTURE_HALF)
        return as_bits((float)__builtin_bit_cast(_Float16, (uint16_t)(raw >> 16)));
    int32_t value = flags & TEXTURE_SIGNED ? (int32_t)raw >> spare : (int32_t)(raw >> spare);
    if (!(flags & TEXTURE_NORMALIZED_VALUES))
        return (uint32_t)value;
    uint32_t largest = UINT32_MAX >> (spare + (flags & TEXTURE_SIGNED ? 1 : 0));
    float fraction = __builtin_fmaxf((float)value / (float)largest, -1);
    return as_bits(flags & TEXTURE_SRGB && !is_alpha ? from_srgb(fraction) : fraction);
}

INLINE Texel load_texel(Texture *texture, uint64_t row, uint32_t x)
{
    uint32_t bytes = texture->channel_bytes, count = texture->channel_count;
    uint64_t first = row + (uint64_t)x * (count * bytes);
    Texel texel;
    UNROLLED_FOR (i, 4) {
        uint64_t address = first + (i < count ? i * bytes : 0);
        uint32_t value = *(const GLOBAL uint32_t *)(address & ~UINT64_C(3));
        if (bytes != 4)
            value = widen_channel(texture, value << 8 * (4 - bytes - (address & 3)), i == 3);
        texel.channels[i] = i == 0 || i < count ? value : 0;
    }
    return texel;
}

void __cupel_texture_fetch(uint32_t *channels, uint64_t handle, uint32_t index)
{
    Texture *texture = (Texture *)handle;
    bool inside = index < texture->levels[0].size[0];
    Texel texel = load_texel(texture, texture->levels[0].address, inside ? index : 0);
    UNROLLED_FOR (i, 4)
        channels[i] = inside ? texel.channels[i] : 0;
}

/* The face that a direction points at: +x, -x, +y, -y, +z or -z. */
static uint32_t cube_face(float x, float y, float z)
{
    float across = __builtin_fabsf(x), up = __builtin_fabsf(y), ahead = __builtin_fabsf(z);
    if (ahead >= across && ahead >= up)
        return 4 + (z < 0);
    return up >= across ? 2 + (y < 0) : x < 0;
}

/* Where a direction meets the plane of a face, which spans 0 to 1. */
INLINE void cube_project(uint32_t face, float x, float y, float z, float *position)
{
    float sign = face & 1 ? -1 : 1, distance = sign * (face < 2 ? x : face < 4 ? y : z);
    position[0] = (face < 2 ? -sign * z : face < 4 ? x : sign * x) / distance * 0.5f + 0.5f;
    position[1] = (face / 2 == 1 ? sign * z : -y) / distance * 0.5f + 0.5f;
}

/* Moves a texel that lies just off its face onto the neighbouring one. */
INLINE uint32_t cube_cross_edge(uint32_t face, int32_t size, int32_t *index)
{
    float s = (float)(2 * index[0] + 1) / (float)size - 1,
          t = (float)(2 * index[1] + 1) / (float)size - 1;
    float sign = face & 1 ? -1 : 1, position[2];
    float x = face < 2 ? sign : face < 4 ? s : sign * s;
    float y = face / 2 == 1 ? sign : -t;
    float z = face < 2 ? -sign * s : face < 4 ? sign * t : sign;
    face = cube_face(x, y, z);
    cube_project(face, x, y, z, position);
    UNROLLED_FOR (axis, 2)
        index[axis] = (int32_t)(position[axis] * (float)size);
    return face;
}

INLINE Sample describe_sample(Texture *texture, uint32_t type, float x, float y, float z,
                              uint32_t layer)
{
    bool is_cube = (type & TYPE_SHAPE_MASK) == TYPE_CUBE;
    /* NVIDIA's hardware samples a line as a plane of one row, at y = 0, so a border shows. */
    Sample sample = {
        (type & TYPE_SHAPE_MASK) == 3 ? 3 : 2, is_cube, {x, y, z}, 0, 0, texture->address_modes};
    if (type & TYPE_LAYERED) {
        uint32_t count = texture->levels[0].size[2] / (is_cube ? FACE_COUNT : 1);
        sample.layer = layer < count ? layer : count - 1;
    }
    if (is_cube) {
        sample.face = cube_face(x, y, z);
        cube_project(sample.face, x, y, z, sample.position);
    }
    return sample;
}

/* A filter counts from the centres of texels. */
static int32_t to_fixed(float position, float size, bool linear)
{
    float rounded =
        __builtin_floorf(clamp(position, -0.5f, size + 0.5f) * ONE + (linear ? 0.5f : 0));
    return (int32_t)rounded - (linear ? ONE / 2 : 0);
}

/* A position along an axis in 256ths of a texel, at most a texel off the texture or, where that is
 * mirrored, off its reflection. */
INLINE int32_t fixed_position(Texture *texture, Level *level, const Sample *sample, uint32_t axis,
                              bool linear)
{
    float position = sample->position[axis], size = (float)level->size[axis];
    if (sample->is_cube || texture->flags & TEXTURE_NORMALIZED_COORDINATES) {
        uint32_t mode = address_mode(sample, axis);
        float period = mode == ADDRESS_MIRROR ? 2 : 1;
        if (mode == ADDRESS_WRAP || mode == ADDRESS_MIRROR)
            position -= period * __builtin_floorf(position * (1 / period));
        position *= size;
        size *= period;
    }
    return to_fixed(position, size, linear);
}

/* Bit `axis` of `corner` takes the next texel along that axis. */
INLINE Texel load_corner(Texture *texture, Level *level, const Sample *sample, const int32_t *fixed,
                         uint32_t corner)
{
    int32_t index[3] = {0};
    UNROLLED_FOR (axis, 3)
        if (axis < sample->dimensions)
            index[axis] = (fixed[axis] >> FRACTION_BITS) + (int32_t)(corner >> axis & 1);
    uint32_t face = sample->face;
    if (sample->is_cube && texture->flags & TEXTURE_SEAMLESS)
        face = cube_cross_edge(face, (int32_t)level->size[0], index);

    bool on_border = false;
    UNROLLED_FOR (axis, 3) {
        int32_t size = (int32_t)level->size[axis];
        if (axis < sample->dimensions && index[axis] >= size &&
            address_mode(sample, axis) == ADDRESS_MIRROR)
            index[axis] = 2 * size - 1 - index[axis];
        int32_t inside = clamp_index(index[axis], size);
        bool outside = axis < sample->dimensions && inside != index[axis];
        on_border |= outside && address_mode(sample, axis) == ADDRESS_BORDER;
        index[axis] =
            outside && address_mode(sample, axis) == ADDRESS_WRAP ? size - 1 - inside : inside;
    }
    uint32_t slice =
        sample->is_cube ? sample->layer * FACE_COUNT + face : sample->layer + (uint32_t)index[2];
    uint64_t row =
        level->address + slice * level->slice_pitch + (uint64_t)(uint32_t)index[1] * level->pitch;
    Texel texel = load_texel(texture, row, (uint32_t)index[0]);
    UNROLLED_FOR (i, 4)
        texel.channels[i] = on_border ? texture->border[i] : texel.channels[i];
    return texel;
}

static uint32_t split_weight(uint32_t weight, int32_t fixed, bool far, bool ties_go_near)
{
    uint32_t share = (weight * ((uint32_t)fixed % ONE) + ONE / 2 - ties_go_near) / ONE;
    return far ? share : weight - share;
}

/* The order of the axes and the rounding are those measured on an H100. */
INLINE uint32_t corner_weight(const Sample *sample, const int32_t *fixed, uint32_t corner,
                              uint32_t weight)
{
    if (sample->dimensions == 3)
        weight = split_weight(weight, fixed[2], corner & 4, false);
    weight = split_weight(weight, fixed[0], corner & 1, false);
    return split_weight(weight, fixed[1], corner & 2, !(corner & 1));
}

/* Normalised integers are filtered in 16 bits. */
INLINE float round_filtered(Texture *texture, float sum)
{
    if ((texture->flags & (TEXTURE_NORMALIZED_VALUES | TEXTURE_SRGB)) != TEXTURE_NORMALIZED_VALUES)
        return sum;
    float largest = texture->flags & TEXTURE_SIGNED ? INT16_MAX : UINT16_MAX;
    return __builtin_floorf(__builtin_fmaf(sum, largest, 0.5f)) / largest;
}

/* A texel of no weight does not count, even if it is infinite. */
INLINE void add_weighted(float *sums, Texel texel, uint32_t weight)
{
    UNROLLED_FOR (i, 4)
        sums[i] = weight ? __builtin_fmaf(as_float(texel.channels[i]), (float)weight / ONE, sums[i])
                         : sums[i];
}

INLINE Texel load_plain_corner(Texture *texture, const Sample *sample, const int32_t *fixed,
                               uint32_t corner)
{
    Level *level = texture->levels;
    uint32_t index[3] = {0, 0, sample->layer}, count = texture->channel_count;
    UNROLLED_FOR (axis, 3)
        if (axis < sample->dimensions)
            index[axis] = (uint32_t)clamp_index((fixed[axis] >> FRACTION_BITS) +
                                                    (int32_t)(corner >> axis & 1),
                                                (int32_t)level->size[axis]);
    uint64_t row =
        level->address + index[2] * level->slice_pitch + (uint64_t)index[1] * level->pitch;
    const GLOBAL uint32_t *words = (const GLOBAL uint32_t *)row + index[0] * count;
    Texel texel;
    UNROLLED_FOR (i, 4)
        texel.channels[i] = i == 0 || i < count ? words[i] : 0;
    return texel;
}

INLINE Texel sample_plain(Texture *texture, const Sample *sample)
{
    bool linear = texture->flags & TEXTURE_LINEAR;
    int32_t fixed[3];
    UNROLLED_FOR (axis, 3)
        fixed[axis] = to_fixed(sample->position[axis], (float)texture->levels->size[axis], linear);
    Texel texel = load_plain_corner(texture, sample, fixed, 0);
    if (!linear)
        return texel;

    float sums[4] = {0};
    UNROLLED_FOR (corner, 8)
        if (corner < 1u << sample->dimensions)
            add_weighted(sums, load_plain_corner(texture, sample, fixed, corner),
                         corner_weight(sample, fixed, corner, ONE));
    UNROLLED_FOR (i, 4)
        texel.channels[i] = as_bits(sums[i]);
    return texel;
}

/* One loop takes every corner of one or two levels, so that texels are decoded in one place. */
INLINE Texel sample_any(Texture *texture, Sample sample, float detail)
{
    bool linear = texture->flags & TEXTURE_LINEAR;
    detail = clamp(detail + texture->level_bias, texture->lowest_level, texture->highest_level);
    uint32_t depth = (uint32_t)(detail * ONE);
    if (!(texture->flags & TEXTURE_LINEAR_LEVELS))
        depth = (depth + ONE / 2) / ONE * ONE;

    Texel texel = {0};
    float sums[4] = {0};
    uint32_t corner_count = linear ? 1u << sample.dimensions : 1, step = 0;
    do {
        Level *level = &texture->levels[depth / ONE + step];
        int32_t fixed[3];
        UNROLLED_FOR (axis, 3)
            fixed[axis] = fixed_position(texture, level, &sample, axis, linear);
        uint32_t share = step ? depth % ONE : ONE - depth % ONE, corner = 0;
        do {
            texel = load_corner(texture, level, &sample, fixed, corner);
            add_weighted(sums, texel,
                         linear ? corner_weight(&sample, fixed, corner, share) : share);
        } while (++corner < corner_count);
    } while (depth % ONE && ++step < 2);

    UNROLLED_FOR (i, 4)
        if (linear || depth % ONE)
            texel.channels[i] = as_bits(round_filtered(texture, sums[i]));
    return texel;
}

void __cupel_texture_sample(uint32_t *channels, uint64_t handle, uint32_t type, float x, float y,
                            float z, uint32_t layer, float detail)
{
    Texture *texture = (Texture *)handle;
    Sample sample = describe_sample(texture, type, x, y, z, layer);
    Texel texel = !sample.is_cube && texture->flags & TEXTURE_PLAIN
                      ? sample_plain(texture, &sample)
                      : sample_any(texture, sample, detail);
    UNROLLED_FOR (i, 4)
        channels[i] = texel.channels[i];
}

void __cupel_texture_gather(uint32_t *channels, uint64_t handle, float x, float y, uint32_t channel)
{
    Texture *texture = (Texture *)handle;
    Sample sample = describe_sample(texture, 2, x, y, 0, 0);
    int32_t fixed[3] = {0};
    UNROLLED_FOR (axis, 2)
        fixed[axis] = fixed_position(texture, texture->levels, &sample, axis, true);
    /* The corners go round from (0, 1) to (0, 0). */
    UNROLLED_FOR (i, 4) {
        Texel texel = load_corner(texture, texture->levels, &sample, fixed, 0x0132u >> 4 * i & 3);
        channels[i] = channel & 2 ? texel.channels[2 + (channel & 1)] : texel.channels[channel & 1];
    }
}

/* The squared length of a gradient, in texels of the first level. */
INLINE float gradient_length(Texture *texture, const Sample *sample, const float *point,
                             const float *gradient, uint32_t count)
{
    float moved[3], sum = 0;
    if (sample->is_cube)
        cube_project(sample->face, point[0] + gradient[0], point[1] + gradient[1],
                     point[2] + gradient[2], moved);
    UNROLLED_FOR (axis, 3) {
        if (axis >= count)
            continue;
        float change = sample->is_cube ? moved[axis] - sample->position[axis] : gradient[axis];
        if (sample->is_cube || texture->flags & TEXTURE_NORMALIZED_COORDINATES)
            change *= (float)texture->levels[0].size[axis];
        sum += change * change;
    }
    return sum;
}

float __cupel_texture_level(uint64_t handle, uint32_t type, const float *point,
                            const float *along_x, const float *along_y)
{
    Texture *texture = (Texture *)handle;
    Sample sample = describe_sample(texture, type, point[0], point[1], point[2], 0);
    uint32_t count = sample.is_cube ? 2 : type & TYPE_SHAPE_MASK;
    float longest = __builtin_fmaxf(gradient_length(texture, &sample, point, along_x, count),
                                    gradient_length(texture, &sample, point, along_y, count));
    return 0.5f * __msl_fast_log2(longest);
}
