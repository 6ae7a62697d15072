// cuFFT agrees with FFTW over seeded random shapes, strides and batches, in place and out of place,
// and writes nothing between the elements. Arguments: how many cases of each kind, and a seed.
// nvcc: -O1 -std=c++17 -lcufft -lfftw3 -I/opt/homebrew/include -L/opt/homebrew/lib
#include <cstdio>
#include <cstdlib>
#include <cufft.h>
#include <fftw3.h>
#include <vector>

static unsigned long long seed = 1;

static int below(int limit)
{
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return int(seed >> 33) % limit;
}

enum Kind { COMPLEX, TO_COMPLEX, TO_REAL };

struct Layout {
    int extents[3], embed[3], stride = 1, distance, parts;

    // Calls visit(place) for every real number.
    template <class Visit> void each(int rank, int batch, Visit visit) const
    {
        int count = 1;
        for (int axis = 0; axis < rank; axis++)
            count *= extents[axis];
        for (int i = 0; i < count * batch; i++) {
            size_t element = size_t(i / count) * distance, step = stride;
            for (int axis = rank - 1, rest = i % count; axis >= 0;
                 rest /= extents[axis], step *= embed[axis--])
                element += rest % extents[axis] * step;
            for (int part = 0; part < parts; part++)
                visit(element * parts + part);
        }
    }
};

struct Case {
    std::vector<int> sizes;
    int batch;
    bool in_place, contiguous, inverse;
    Layout input, output;
};

static Layout lay_out(const Case &test, bool real, bool halved)
{
    Layout layout;
    int rank = test.sizes.size(), count = 1;
    layout.parts = real ? 1 : 2;
    for (int axis = 0; axis < rank; axis++) {
        int size = test.sizes[axis], half = size / 2 + 1;
        bool last = axis == rank - 1;
        layout.extents[axis] = last && halved ? half : size;
        layout.embed[axis] = last && real && test.in_place ? 2 * half : layout.extents[axis];
        count *= layout.embed[axis] += test.contiguous ? 0 : below(3);
    }
    layout.distance = count;
    if (!test.contiguous && below(3) == 0) {
        layout.stride = test.batch, layout.distance = 1;
    } else if (!test.contiguous) {
        layout.stride = 1 + below(3);
        layout.distance = count * layout.stride + below(5);
    }
    return layout;
}

static void by_fftw(Kind kind, Case &test, std::vector<double> input, std::vector<double> &output)
{
    auto *in = reinterpret_cast<fftw_complex *>(input.data()),
         *out = reinterpret_cast<fftw_complex *>(output.data());
    Layout &from = test.input, &to = test.output;
    int rank = test.sizes.size(), *n = test.sizes.data();
    fftw_plan plan =
        kind == COMPLEX
            ? fftw_plan_many_dft(rank, n, test.batch, in, from.embed, from.stride, from.distance,
                                 out, to.embed, to.stride, to.distance,
                                 test.inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE)
        : kind == TO_COMPLEX ? fftw_plan_many_dft_r2c(rank, n, test.batch, *in, from.embed,
                                                      from.stride, from.distance, out, to.embed,
                                                      to.stride, to.distance, FFTW_ESTIMATE)
                             : fftw_plan_many_dft_c2r(rank, n, test.batch, in, from.embed,
                                                      from.stride, from.distance, *out, to.embed,
                                                      to.stride, to.distance, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
}

static int execute(Kind kind, cufftHandle plan, float *in, float *out, int direction)
{
    return kind == COMPLEX      ? cufftExecC2C(plan, (float2 *)in, (float2 *)out, direction)
           : kind == TO_COMPLEX ? cufftExecR2C(plan, in, (float2 *)out)
                                : cufftExecC2R(plan, (float2 *)in, out);
}

static int execute(Kind kind, cufftHandle plan, double *in, double *out, int direction)
{
    return kind == COMPLEX      ? cufftExecZ2Z(plan, (double2 *)in, (double2 *)out, direction)
           : kind == TO_COMPLEX ? cufftExecD2Z(plan, in, (double2 *)out)
                                : cufftExecZ2D(plan, (double2 *)in, out);
}

template <class T> static bool agrees(Kind kind, cufftType type, std::vector<int> sizes, int batch)
{
    Case test = {sizes, batch, below(2) == 0, below(2) == 0, below(2) == 0};
    Layout &from = test.input = lay_out(test, kind == TO_COMPLEX, kind == TO_REAL);
    Layout &to = test.output = lay_out(test, kind == TO_REAL, kind == TO_COMPLEX);
    int rank = sizes.size();
    size_t count = 0, operands = 0;
    for (const Layout &layout : {from, to})
        layout.each(rank, batch, [&](size_t place) {
            count = std::max(count, place + 9), operands += sizeof(T);
        });

    std::vector<double> input(count), expected(count);
    for (double &value : input)
        value = below(2001) - 1000;
    if (kind == TO_REAL) {
        // Only the spectrum of a real signal has a defined inverse.
        Case forward = test;
        std::swap(forward.input, forward.output);
        by_fftw(TO_COMPLEX, forward, input, input);
    }
    const std::vector<T> before(input.begin(), input.end());
    by_fftw(kind, test, {before.begin(), before.end()}, expected);

    T *memory[2];
    std::vector<T> after[2];
    for (T *&array : memory) {
        cudaMalloc(&array, count * sizeof(T));
        cudaMemcpy(array, before.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    cufftHandle plan = 0;
    size_t work_size = 0;
    int status = cufftPlanMany(&plan, rank, sizes.data(), test.contiguous ? nullptr : from.embed,
                               from.stride, from.distance, test.contiguous ? nullptr : to.embed,
                               to.stride, to.distance, type, batch);
    status |= cufftGetSize(plan, &work_size);
    status |= execute(kind, plan, memory[0], memory[!test.in_place],
                      test.inverse ? CUFFT_INVERSE : CUFFT_FORWARD);
    for (int i = 0; i < 2; i++) {
        after[i].resize(count);
        status |= cudaMemcpy(after[i].data(), memory[i], count * sizeof(T), cudaMemcpyDeviceToHost);
        cudaFree(memory[i]);
    }
    status |= cufftDestroy(plan);

    double error = 0, norm = 0;
    to.each(rank, batch, [&](size_t place) {
        T &found = after[!test.in_place][place];
        error += (found - expected[place]) * (found - expected[place]);
        norm += expected[place] * expected[place];
        found = before[place];
    });
    if (kind == TO_REAL)
        from.each(rank, batch, [&](size_t place) { after[0][place] = before[place]; });
    bool confined = after[0] == before && after[1] == before;
    error = sqrt(error / (norm + 1));
    if (status == 0 && confined && error < (sizeof(T) == 4 ? 6e-7 : 1.5e-15) &&
        work_size <= 2 * operands)
        return true;
    for (int size : sizes)
        printf("%d ", size);
    printf("batch %d, in place %d, contiguous %d: status %d, error %g, confined %d, work %zu for "
           "%zu\n",
           batch, test.in_place, test.contiguous, status, error, confined, work_size, operands);
    return false;
}

static int random_size(int limit)
{
    int size = 1, style = below(3);
    if (style == 0)
        return 1 + below(limit);
    for (int factors = below(14); factors > 0; factors--)
        if (int factor = style == 1 ? 2 : 2 + below(12); size * factor <= limit)
            size *= factor;
    return size;
}

template <class T> static void run(const char *name, Kind kind, cufftType type, int cases)
{
    // Two digits, long and strided, and a convolution of two digits.
    const std::vector<int> shapes[] = {{1}, {4096}, {8192}, {31 * 29 * 6}, {1080, 3}, {4099}};
    int agreeing = 0, refused = 0;
    for (const std::vector<int> &sizes : shapes)
        agreeing += agrees<T>(kind, type, sizes, 2);
    for (int i = 0; i < cases; i++) {
        std::vector<int> sizes(1 + below(3));
        for (int &size : sizes)
            size = random_size(sizes.size() == 1 ? 2500 : sizes.size() == 2 ? 80 : 18);
        int batch = 1 + below(4), rank = sizes.size();
        agreeing += agrees<T>(kind, type, sizes, batch);

        // FFTW has no plan for an empty size either.
        cufftHandle plan;
        sizes[below(rank)] = 0;
        refused +=
            !fftw_plan_dft(rank, sizes.data(), nullptr, nullptr, FFTW_FORWARD, FFTW_ESTIMATE) &&
            cufftPlanMany(&plan, rank, sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch) ==
                CUFFT_INVALID_SIZE;
    }
    printf("%s: %d of %d agree, %d empty sizes are refused\n", name, agreeing,
           cases + int(std::size(shapes)), refused);
}

int main(int argc, char **argv)
{
    int cases = argc > 1 ? atoi(argv[1]) : 40;
    seed = argc > 2 ? atoi(argv[2]) : seed;
    run<float>("C2C", COMPLEX, CUFFT_C2C, cases);
    run<float>("R2C", TO_COMPLEX, CUFFT_R2C, cases);
    run<float>("C2R", TO_REAL, CUFFT_C2R, cases);
    run<double>("Z2Z", COMPLEX, CUFFT_Z2Z, cases / 2);
    run<double>("D2Z", TO_COMPLEX, CUFFT_D2Z, cases / 2);
    run<double>("Z2D", TO_REAL, CUFFT_Z2D, cases / 2);
    printf("three digits agree: %d\n", agrees<float>(COMPLEX, CUFFT_C2C, {1024 * 1080}, 1));
}
