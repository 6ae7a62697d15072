// A bad argument to cuSOLVER gives its status, puts its place in info, and changes nothing else.
// nvcc: -O1 -std=c++17 -lcusolver
#include "cusolver.h"

#define REFUSED(place, call) \
    (EXPECT_STATUS(CUSOLVER_STATUS_INVALID_VALUE, call), EXPECT(info.value() == -(place)))

static void bad_arguments()
{
    constexpr int N = 4, Size = 200;
    constexpr auto LEFT = CUBLAS_SIDE_LEFT;
    constexpr auto PLAIN = CUBLAS_OP_N;
    Matrix given = positive_definite(N);
    DeviceMatrix a(given, 0), b(given, 0), c(given, 0);
    Buffer out(N * size_of()), work(Size * size_of()), list(std::vector<char *>{a.data});
    Info info;
    syevjInfo_t eigen;
    gesvdjInfo_t singular;
    CHECK(cusolverDnCreateSyevjInfo(&eigen));
    CHECK(cusolverDnCreateGesvdjInfo(&singular));

    REFUSED(1, SOLVER(getrf, -1, N, a, N, work, out, info));
    REFUSED(2, SOLVER(getrf, N, -1, a, N - 1, work, out, info));
    REFUSED(3, SOLVER(getrf, N, N, nullptr, N, work, out, info));
    REFUSED(4, SOLVER(getrf, N, N, a, N - 1, work, out, info));
    REFUSED(1, SOLVER(getrs, cublasOperation_t(3), N, N, a, N, out, b, N, info));
    REFUSED(3, SOLVER(getrs, PLAIN, N, -1, a, N, out, b, N, info));
    REFUSED(8, SOLVER(getrs, PLAIN, N, N, a, N, out, b, N - 1, info));
    REFUSED(1, SOLVER(potrf, CUBLAS_FILL_MODE_FULL, N, a, N, work, Size, info));
    REFUSED(4, SOLVER(potrf, LOWER, 0, a, 0, work, Size, info));
    REFUSED(6, SOLVER(potrf, LOWER, N, a, N, work, -1, info));
    REFUSED(2, SOLVER(potri, LOWER, -1, a, N, work, Size, info));
    REFUSED(7, SOLVER(potrs, UPPER, N, 1, a, N, b, 1, info));
    REFUSED(4, SOLVER(potrfBatched, LOWER, N, list, 1, info, 1));
    REFUSED(6, SOLVER(potrfBatched, LOWER, N, list, N, info, -1));
    REFUSED(6, SOLVER(potrsBatched, LOWER, N, 1, list, N, nullptr, N, info, 1));
    REFUSED(5, SOLVER(geqrf, N, N, a, N, nullptr, work, Size, info));
    REFUSED(5,
            SOLVER_AS(ormqr, unmqr, LEFT, PLAIN, N, N, N + 1, a, N, out, b, N, work, Size, info));
    REFUSED(10, SOLVER_AS(ormqr, unmqr, LEFT, PLAIN, N, N, N, a, N, out, b, 1, work, Size, info));
    if (is_complex())
        REFUSED(2, SOLVER_AS(ormqr, unmqr, LEFT, CUBLAS_OP_T, N, N, N, a, N, out, b, N, work, Size,
                             info));
    REFUSED(2, SOLVER_AS(orgqr, ungqr, N - 1, N, 1, a, N, out, work, Size, info));
    REFUSED(3, SOLVER_AS(orgqr, ungqr, N, 2, 3, a, N, out, work, Size, info));
    REFUSED(5, SOLVER_AS(syevd, heevd, VECTORS, LOWER, N, a, 1, out, work, Size, info));
    REFUSED(6, SOLVER_AS(syevd, heevd, VECTORS, LOWER, N, a, N, nullptr, work, Size, info));
    REFUSED(10, SOLVER_AS(syevj, heevj, VECTORS, LOWER, N, a, N, out, work, Size, info, nullptr));
    REFUSED(11, SOLVER_AS(syevjBatched, heevjBatched, VECTORS, LOWER, N, a, N, out, work, Size,
                          info, eigen, -1));
    REFUSED(1, SOLVER_AS(sygvd, hegvd, cusolverEigType_t(0), VECTORS, LOWER, N, a, N, b, N, out,
                         work, Size, info));
    REFUSED(8, SOLVER_AS(sygvd, hegvd, CUSOLVER_EIG_TYPE_1, VECTORS, LOWER, N, a, N, b, 1, out,
                         work, Size, info));
    REFUSED(1, SOLVER(gesvd, 'X', 'A', N, N, a, N, out, b, N, c, N, work, Size, nullptr, info));
    REFUSED(2, SOLVER(gesvd, 'O', 'O', N, N, a, N, out, b, N, c, N, work, Size, nullptr, info));
    REFUSED(9, SOLVER(gesvd, 'A', 'A', N, N, a, N, out, b, 1, c, N, work, Size, nullptr, info));
    REFUSED(11, SOLVER(gesvd, 'A', 'S', N, N, a, N, out, b, N, c, 1, work, Size, nullptr, info));
    REFUSED(10, SOLVER(gesvdj, VECTORS, 0, N, N, a, N, out, b, N, nullptr, N, work, Size, info,
                       singular));
    REFUSED(4, cusolverDnXpotrf(handle, params, LOWER, N, CUDA_R_16F, a, N, CUDA_R_16F, work, Size,
                                nullptr, 0, info));
    REFUSED(7, cusolverDnXpotrf(handle, params, LOWER, N, type, a, N, CUDA_R_32I, work, Size,
                                nullptr, 0, info));
    REFUSED(8, cusolverDnXsyevd(handle, params, VECTORS, LOWER, N, type, a, N, CUDA_C_32F, out,
                                type, work, Size, nullptr, 0, info));

    int size = -7;
    EXPECT_STATUS(CUSOLVER_STATUS_INVALID_VALUE, SOLVER(geqrf_bufferSize, N, N, a, 1, &size));
    EXPECT_STATUS(CUSOLVER_STATUS_INVALID_VALUE, SOLVER(gesvd_bufferSize, -1, N, &size));
    EXPECT_STATUS(CUSOLVER_STATUS_INVALID_VALUE, SOLVER(geqrf_bufferSize, N, N, a, N, nullptr));
    EXPECT_STATUS(CUSOLVER_STATUS_NOT_INITIALIZED,
                  TYPED(cusolverDn, potrf, nullptr, LOWER, N, a, N, work, Size, info));
    EXPECT_STATUS(CUSOLVER_STATUS_NOT_SUPPORTED,
                  cusolverDnXpotrf(handle, params, LOWER, 1LL << 31, type, a, 1LL << 31, type, work,
                                   Size, nullptr, 0, info));
    EXPECT(size == -7);

    for (const DeviceMatrix *matrix : {&a, &b, &c})
        EXPECT(matrix->read().values == given.values);
    for (const Buffer *buffer : {&out, &work})
        EXPECT(buffer->get<char>() == std::vector<char>(buffer->size, -1));
    CHECK(cusolverDnDestroySyevjInfo(eigen));
    CHECK(cusolverDnDestroyGesvdjInfo(singular));
}

static void settings()
{
    int version, major;
    CHECK(cusolverGetVersion(&version));
    CHECK(cusolverGetProperty(MAJOR_VERSION, &major));
    EXPECT(version == CUSOLVER_VERSION && major == CUSOLVER_VER_MAJOR);
    cudaStream_t current;
    CHECK(cusolverDnGetStream(handle, &current));
    EXPECT(current == stream);
    cusolverDeterministicMode_t mode;
    CHECK(cusolverDnSetDeterministicMode(handle, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS));
    EXPECT_STATUS(CUSOLVER_STATUS_INVALID_VALUE,
                  cusolverDnSetDeterministicMode(handle, cusolverDeterministicMode_t(0)));
    CHECK(cusolverDnGetDeterministicMode(handle, &mode));
    EXPECT(mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
    CHECK(cusolverDnSetAdvOptions(params, CUSOLVERDN_GETRF, CUSOLVER_ALG_1));
    EXPECT_STATUS(CUSOLVER_STATUS_INVALID_VALUE, cusolverDnCreate(nullptr));
    EXPECT_STATUS(CUSOLVER_STATUS_NOT_INITIALIZED, cusolverDnSetStream(nullptr, stream));
    EXPECT_STATUS(CUSOLVER_STATUS_NOT_SUPPORTED,
                  cusolverDnSsytrf(NULL, CUBLAS_FILL_MODE_LOWER, 0, NULL, 1, NULL, NULL, 0, NULL));
}

int main(int argc, char **argv)
{
    open_solver(argc, argv);
    run_trials("bad arguments", 1, bad_arguments);
    run_trials("settings", 1, settings);
    return close_solver();
}
