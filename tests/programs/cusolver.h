// What the tests of cuSOLVER share: a handle on a stream of its own, and calls with a workspace.
#include "matrices.h"

#include <algorithm>
#include <cusolverDn.h>

#define SOLVER(name, ...) TYPED(cusolverDn, name, handle, __VA_ARGS__)
// For the routines whose real and complex forms start differently.
#define SOLVER_AS(real, complex, ...)                                                          \
    TYPED_AS(cusolverDnS##real, cusolverDnD##real, cusolverDnC##complex, cusolverDnZ##complex, \
             handle, __VA_ARGS__)

static cusolverDnHandle_t handle;
static cudaStream_t stream;
static cusolverDnParams_t params;
constexpr cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
constexpr cusolverEigMode_t VECTORS = CUSOLVER_EIG_MODE_VECTOR;

inline void open_solver(int argc, char **argv)
{
    choose_tests(argc, argv);
    CHECK(cudaStreamCreate(&stream));
    CHECK(cusolverDnCreate(&handle));
    CHECK(cusolverDnSetStream(handle, stream));
    CHECK(cusolverDnCreateParams(&params));
}

inline int close_solver()
{
    CHECK(cusolverDnDestroyParams(params));
    CHECK(cusolverDnDestroy(handle));
    CHECK(cudaStreamDestroy(stream));
    return failures != 0;
}

// The first trial has an empty size, the second is longer than a panel, and the rest are small.
inline int pick_size(int large = 33)
{
    return trial == 0 ? pick(2) * pick(4) : trial == 1 ? large + pick(8) : 1 + pick(12);
}

// Runs a routine at once or, as often, through a captured graph.
template <class Routine> void submit(Routine routine)
{
    if (pick(2))
        return CHECK(routine());
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(routine());
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
}

// Of the size that a query gave, which must be within twice the operands' bytes.
struct Workspace : Buffer {
    Workspace(size_t bytes, size_t operands) : Buffer(bytes)
    {
        EXPECT(bytes <= 2 * operands + 256);
    }
};

struct Info : Buffer {
    explicit Info(int count = 1) : Buffer(count * sizeof(int)) {}
    int value() const { return get()[0]; }
};

inline Matrix part(const Matrix &a, int rows, int columns, int first_column = 0)
{
    return Matrix(rows, columns, [&](int i, int j) { return a(i, first_column + j); });
}

inline Matrix positive_definite(int n)
{
    Matrix root = random_matrix(n, n);
    return root * adjoint(root) + n * identity(n);
}

// One triangle of A, with the other taken from B.
inline Matrix splice(const Matrix &a, cublasFillMode_t uplo, const Matrix &b)
{
    return Matrix(a.rows, a.columns, [&](int i, int j) {
        return (uplo == UPPER ? i <= j : i >= j) ? a(i, j) : b(i, j);
    });
}
