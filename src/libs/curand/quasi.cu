// The quasirandom generators of the host API. The output holds all points of one dimension, and
// then of the next.
#include "libs/curand/outputs.cuh"

namespace
{

// One point, as a state for the distributions to draw from.
template <class Word> struct Point {
    Word bits;
};

template <class Word> BOTH Word curand(Point<Word> *point)
{
    return point->bits;
}

// Each dimension has 2^level threads, which take its points in turn. In Gray code, points that far
// apart differ by just two direction vectors.
template <class Word, Output output> struct Generate {
    Streams streams;
    Request request;
    size_t points;
    unsigned level;

    BOTH void operator()(unsigned thread) const
    {
        constexpr unsigned bits = 8 * sizeof(Word);
        unsigned dimension = thread >> level, stride = 1U << level, first = thread & (stride - 1);
        const Word *directions = static_cast<const Word *>(streams.states) + dimension * (bits + 1);
        auto *out = static_cast<Value<output, Word> *>(request.out) + dimension * points;

        Word index = Word(streams.offset + first);
        Point<Word> point = {directions[bits] ^ __cupel::sobol_point(directions, index)};
        for (size_t i = first; i < points; i += stride, index += stride) {
            out[i] = draw_one<output>(&point, request);
            point.bits ^=
                directions[level - 1] ^ directions[__cupel::sobol_turn<Word>(index | (stride - 1))];
        }
    }
};

template <class Word> cudaError_t generate(const Streams &streams, const Request &request)
{
    constexpr unsigned EnoughThreads = 1 << 17, PointsPerThread = 8;
    size_t points = request.count / streams.count;
    unsigned level = 1;
    while (!streams.on_host && streams.count << level < EnoughThreads &&
           PointsPerThread << level < points)
        level++;
    return with_output(request.output, [&](auto output) {
        return run(streams, streams.count << level,
                   Generate<Word, decltype(output)::value>{streams, request, points, level});
    });
}

} // namespace

cudaError_t streams_generate_quasi(const Streams *streams, const Request *request)
{
    return streams->engine == ENGINE_SOBOL64 ? generate<unsigned long long>(*streams, *request)
                                             : generate<unsigned>(*streams, *request);
}
