// The pseudorandom generators of the host API: a thread for each stream.
#include "libs/curand/outputs.cuh"

#include <algorithm>

namespace
{

struct Place {
    Streams streams;
    unsigned stream;
    uint64_t seed, turns;
};

// Philox, without the block that the device API's state keeps in hand.
struct Philox {
    uint64_t block;
    uint2 key;
    unsigned sequence;
};

BOTH uint4 curand4(Philox *state)
{
    uint64_t block = state->block++;
    return curand_Philox4x32_10(
        make_uint4(unsigned(block), unsigned(block >> 32), state->sequence, 0), state->key);
}

// A Mersenne Twister's words follow all the states, interleaved with those of the other streams.
template <unsigned size> struct Twister {
    unsigned *words, stride, at;

    BOTH unsigned &operator[](unsigned ahead) const
    {
        return words[(at + ahead < size ? at + ahead : at + ahead - size) * stride];
    }
    BOTH unsigned push(unsigned word)
    {
        (*this)[0] = word;
        at = at + 1 < size ? at + 1 : 0;
        return word;
    }
    static BOTH Twister in(const Place &place)
    {
        Twister *end = static_cast<Twister *>(place.streams.states) + place.streams.count;
        return {reinterpret_cast<unsigned *>(end) + place.stream, place.streams.count, 0};
    }
};
using Mt19937 = Twister<624>;
using Mtgp32 = Twister<__cupel::Mtgp32::words>;

BOTH unsigned curand(Mt19937 *state)
{
    const Mt19937 &words = *state;
    unsigned y = (words[0] & 0x80000000) | (words[1] & 0x7fffffff);
    y = state->push(words[397] ^ y >> 1 ^ (y & 1 ? 0x9908b0df : 0));
    y ^= y >> 11;
    y ^= y << 7 & 0x9d2c5680;
    y ^= y << 15 & 0xefc60000;
    return y ^ y >> 18;
}

BOTH unsigned curand(Mtgp32 *state)
{
    using Rules = __cupel::Mtgp32;
    const Mtgp32 &words = *state;
    unsigned before_third = words[Rules::middle - 1];
    return Rules::temper(state->push(Rules::twist(words[0], words[1], words[Rules::middle])),
                         before_third);
}

template <class State> BOTH void start(State *state, const Place &place)
{
    curand_init(place.seed, place.stream, place.turns, state);
}

BOTH void start(Philox *state, const Place &place)
{
    *state = {place.turns, make_uint2(unsigned(place.seed), unsigned(place.seed >> 32)),
              place.stream};
}

// The twisters cannot skip, so they begin afresh. The first stream of MT19937 is the standard one
// for a 32-bit seed; the others mix their number into every word.
BOTH void start(Mt19937 *state, const Place &place)
{
    *state = Mt19937::in(place);
    unsigned word = unsigned(place.seed),
             salt = unsigned(place.seed >> 32) * 0x85ebca6b + place.stream * 0x9e3779b9;
    for (unsigned i = 1; i <= 624; i++)
        word = 1812433253 * (state->push(word) ^ word >> 30) + i + salt;
}

BOTH void start(Mtgp32 *state, const Place &place)
{
    *state = Mtgp32::in(place);
    __cupel::Mtgp32::seed(state->words, state->stride, place.seed, place.stream);
}

// How far the offset moves in one turn.
template <class State> constexpr unsigned turn_length = std::is_same_v<State, Philox> ? 4 : 1;

// Between the seeds of neighbouring streams, in the seeded ordering.
constexpr uint64_t SeedSpacing = 3133713;

template <class State> struct Seed {
    Streams streams;
    uint64_t seed;
    bool separately;

    BOTH void operator()(unsigned stream) const
    {
        uint64_t turns = streams.offset / turn_length<State>;
        turns = turns / streams.count + (stream < turns % streams.count);
        Place place = {streams, separately ? 0 : stream,
                       separately ? seed + stream * SeedSpacing : seed, turns};
        start(static_cast<State *>(streams.states) + stream, place);
    }
};

template <class T, unsigned count>
struct alignas(sizeof(T) * count < 16 ? sizeof(T) * count : 16) Group {
    static constexpr unsigned size = count;
    T values[count];
};

template <Output output, class Vector> BOTH auto four_of(Vector v, const Request &request)
{
    return Group<Value<output>, 4>{{shaped<output>(v.x, request), shaped<output>(v.y, request),
                                    shaped<output>(v.z, request), shaped<output>(v.w, request)}};
}

template <Output output, class Vector> BOTH auto two_of(Vector v, const Request &request)
{
    return Group<Value<output>, 2>{{shaped<output>(v.x, request), shaped<output>(v.y, request)}};
}

template <Output output> BOTH auto take_turn(Philox *state, const Request &request)
{
    if constexpr (output == OUTPUT_BITS)
        return four_of<output>(curand4(state), request);
    else if constexpr (output == OUTPUT_POISSON)
        return four_of<output>(curand_poisson4(state, request.mean), request);
    else if constexpr (output == OUTPUT_UNIFORM)
        return four_of<output>(curand_uniform4(state), request);
    else if constexpr (output == OUTPUT_UNIFORM_DOUBLE)
        return four_of<output>(curand_uniform4_double(state), request);
    else if constexpr (is_double<output>)
        return four_of<output>(curand_normal4_double(state), request);
    else
        return four_of<output>(curand_normal4(state), request);
}

template <Output output, class State> BOTH auto take_turn(State *state, const Request &request)
{
    if constexpr (!is_normal<output> || std::is_same_v<State, Mt19937> ||
                  std::is_same_v<State, Mtgp32>)
        return Group<Value<output>, 1>{{draw_one<output>(state, request)}};
    else if constexpr (is_double<output>)
        return two_of<output>(curand_normal2_double(state), request);
    else
        return two_of<output>(curand_normal2(state), request);
}

// A request may begin and end inside a group of Philox. The stream whose group is left unfinished
// stays where it was, and the next request makes that group again.
template <class State, Output output> struct Generate {
    using Turn = decltype(take_turn<output>(static_cast<State *>(nullptr), Request()));

    Streams streams;
    Request request;
    unsigned first_stream, skipped;

    BOTH void store_part(const Turn &turn, size_t position) const
    {
        for (unsigned i = 0; i < Turn::size; i++)
            if (position + i - skipped < request.count)
                static_cast<Value<output> *>(request.out)[position + i - skipped] = turn.values[i];
    }

    BOTH void operator()(unsigned rank) const
    {
        unsigned stream = first_stream + rank;
        State &stored = static_cast<State *>(
            streams.states)[stream < streams.count ? stream : stream - streams.count];
        State state = stored;
        size_t end = skipped + request.count, turn = rank;
        if (skipped == 0 && reinterpret_cast<uintptr_t>(request.out) % alignof(Turn) == 0) {
            // After five turns, XORWOW's words are back in the registers that they started in.
            constexpr unsigned Run =
                std::is_same_v<State, curandStateXORWOW> && is_uniform<output> ? 10 : 1;
            Turn *out = static_cast<Turn *>(request.out);
            for (; Run > 1 && turn + Run * streams.count < end / Turn::size;
                 turn += Run * streams.count)
                UNROLLED_FOR (i, Run)
                    out[turn + i * streams.count] = take_turn<output>(&state, request);
            for (; turn < end / Turn::size; turn += streams.count)
                out[turn] = take_turn<output>(&state, request);
        }
        if constexpr (Turn::size > 1)
            for (; turn * Turn::size < end; turn += streams.count) {
                State advanced = state;
                store_part(take_turn<output>(&advanced, request), turn * Turn::size);
                state = turn < end / Turn::size ? advanced : state;
            }
        stored = state;
    }
};

template <class State, Output output>
cudaError_t generate(const Streams &streams, const Request &request)
{
    using Task = Generate<State, output>;
    unsigned skipped = streams.offset % turn_length<State>;
    Task task = {streams, request, unsigned(streams.offset / turn_length<State> % streams.count),
                 skipped};
    size_t turns = (skipped + request.count + Task::Turn::size - 1) / Task::Turn::size;
    return run(streams, unsigned(std::min<size_t>(turns, streams.count)), task);
}

// Calls `use` with a state of the engine's type.
template <class Use> auto with_state(Engine engine, Use use)
{
    switch (engine) {
    case ENGINE_MRG32K3A: return use(curandStateMRG32k3a());
    case ENGINE_PHILOX: return use(Philox());
    case ENGINE_MT19937: return use(Mt19937());
    case ENGINE_MTGP32: return use(Mtgp32());
    default: return use(curandStateXORWOW());
    }
}

template <class State> size_t state_size(State)
{
    return sizeof(State);
}
template <unsigned size> size_t state_size(Twister<size> state)
{
    return sizeof state + size * sizeof *state.words;
}

} // namespace

size_t streams_state_size(Engine engine)
{
    return with_state(engine, [](auto state) { return state_size(state); });
}

cudaError_t streams_seed(const Streams *streams, uint64_t seed, bool separately)
{
    return with_state(streams->engine, [&](auto state) {
        return run(*streams, streams->count, Seed<decltype(state)>{*streams, seed, separately});
    });
}

cudaError_t streams_generate(const Streams *streams, const Request *request)
{
    return with_state(streams->engine, [&](auto state) {
        return with_output(request->output, [&](auto output) {
            return generate<decltype(state), decltype(output)::value>(*streams, *request);
        });
    });
}
