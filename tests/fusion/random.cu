// Seeded chains of launches with random shapes, strides and overlaps. The host works out which
// thread touches each byte, and prints whether each chain could be fused. random.sh checks that
// cupel fuses no other; and here, fused or not, the bits must be those of separate launches.
#include "rig.cuh"

#include <map>
#include <random>

struct Walk {
    float *start;
    int by_x, by_y, by_block;
};

struct Bounds {
    int width, count;
};

#define BOTH __host__ __device__

BOTH static float *place(Walk walk, int x, int y, int block)
{
    return walk.start + (x * walk.by_x + y * walk.by_y + block * walk.by_block);
}

// Each body calls move(to, from) for each word that a thread moves.
struct Guarded {
    template <class Move>
    BOTH static void body(Walk to, Walk from, Bounds bounds, uint3 at, dim3, Move move)
    {
        if (int(at.x) < bounds.width)
            move(place(to, at.x, at.y, at.z), place(from, at.x, at.y, at.z));
    }
};

struct Looping {
    template <class Move>
    BOTH static void body(Walk to, Walk from, Bounds bounds, uint3 at, dim3 size, Move move)
    {
        for (int i = (at.z * size.y + at.y) * size.x + at.x; i <= bounds.count;
             i += size.x * size.y * size.z)
            move(to.start + i * to.by_x, from.start + i * from.by_x);
    }
};

struct Folding {
    template <class Move>
    BOTH static void body(Walk to, Walk from, Bounds bounds, uint3 at, dim3 size, Move move)
    {
        unsigned i = (at.z * size.y + at.y) * size.x + at.x;
        if (i >= unsigned(bounds.width))
            move(to.start + i,
                 from.start + (unsigned char)(i - bounds.width) / from.by_y % bounds.count);
    }
};

template <class Kind> __global__ void kernel(Walk to, Walk from, Bounds bounds)
{
    Kind::body(to, from, bounds, {threadIdx.x, threadIdx.y, blockIdx.x},
               {blockDim.x, blockDim.y, gridDim.x},
               [](float *to, float *from) { *to = *from * 1.25f + 0.1f; });
}

struct Step {
    int kind;
    Walk to, from;
    Bounds bounds;
};

// For each word, the thread that reads it and the one that writes it; SEVERAL if there are more.
enum { SEVERAL = -1 };
struct Touches {
    std::map<float *, int> reads, writes;
};

static Touches touches_of(Step step, dim3 size)
{
    Touches touches;
    for (unsigned thread = 0; thread < size.x * size.y * size.z; thread++) {
        auto note = [&](std::map<float *, int> &owners, float *word) {
            if (owners.emplace(word, thread).first->second != int(thread))
                owners[word] = SEVERAL;
        };
        auto move = [&](float *to, float *from) {
            note(touches.writes, to), note(touches.reads, from);
        };
        auto body = step.kind == 0   ? Guarded::body<decltype(move)>
                    : step.kind == 1 ? Looping::body<decltype(move)>
                                     : Folding::body<decltype(move)>;
        uint3 at = {thread % size.x, thread / size.x % size.y, thread / size.x / size.y};
        body(step.to, step.from, step.bounds, at, size, move);
    }
    return touches;
}

static bool cross(const std::map<float *, int> &one, const std::map<float *, int> &other)
{
    for (auto [word, thread] : one)
        if (other.count(word) && (thread == SEVERAL || other.at(word) != thread))
            return true;
    return false;
}

static bool conflict(const Touches &one, const Touches &other)
{
    return cross(one.writes, other.reads) || cross(one.reads, other.writes) ||
           cross(one.writes, other.writes);
}

static void try_seed(unsigned seed)
{
    std::minstd_rand random(seed * 2654435761u | 1);
    auto pick = [&](std::initializer_list<int> choices) {
        return choices.begin()[random() % choices.size()];
    };
    dim3 size(20, 2, pick({1, 2, 3}));
    Bounds usual_bounds = {pick({7, 19, 20}), pick({39, 100, 119})};
    auto bounds = [&] {
        return Bounds{usual_bounds.width + pick({0, 0, 0, 1}),
                      usual_bounds.count + pick({0, 0, 0, 1})};
    };
    int by_x = pick({1, 1, 1, 2, -1}), row = abs(by_x) * pick({20, usual_bounds.width});
    auto walk = [&] {
        int array =
            pick({0, 1, 2}) * pick({1000, 1000, usual_bounds.count + 1, 2 * row * int(size.z)});
        return Walk{memory + 4000 + array + pick({0, 0, 0, 0, 0, 0, 1, -1}),
                    pick({by_x, by_x, by_x, by_x, by_x, 0, 1}), row + pick({0, 0, 0, 0, 0, 0, -1}),
                    row * pick({2, 2, 2, 2, 2, 1, -2})};
    };
    Step steps[2];
    Touches touches[2];
    int kind = random() % 3;
    // Each launch must have one result by itself.
    for (int i = 0; i < 2; i++)
        do {
            steps[i] = {pick({kind, kind, 0}), walk(), walk(), bounds()};
            touches[i] = touches_of(steps[i], size);
        } while (conflict(touches[i], touches[i]));

    fprintf(stderr, "seed %u %s\n", seed,
            conflict(touches[0], touches[1]) ? "conflicts" : "is safe");
    compare([&] {
        for (Step step : steps) {
            auto chosen = step.kind == 0   ? kernel<Guarded>
                          : step.kind == 1 ? kernel<Looping>
                                           : kernel<Folding>;
            chosen<<<size.z, dim3(size.x, size.y), 0, stream>>>(step.to, step.from, step.bounds);
        }
    });
}

int main(int, char **arguments)
{
    start();
    for (int seed = 0; seed < atoi(arguments[1]); seed++)
        try_seed(seed);
}
