/* The many ways to describe a transform, each to make a plan or to learn its work size. */
#include "libs/cufft/plan.h"

static const struct {
    cufftType type;
    cudaDataType input, output;
} kinds[] = {
    {CUFFT_C2C, CUDA_C_32F, CUDA_C_32F}, {CUFFT_R2C, CUDA_R_32F, CUDA_C_32F},
    {CUFFT_C2R, CUDA_C_32F, CUDA_R_32F}, {CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F},
    {CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F}, {CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F},
};

/* An unknown type becomes real to real, which transform_design refuses. */
static Request typed(Request request, cufftType type)
{
    request.input.type = request.output.type = CUDA_R_32F;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (kinds[i].type == type) {
            request.input.type = kinds[i].input;
            request.output.type = kinds[i].output;
        }
    request.execution_type = request.input.type;
    return request;
}

static const long long *widen(const int *numbers, int count, long long wide[LAST_AXIS])
{
    for (int i = 0; numbers && i < count && i < LAST_AXIS; i++)
        wide[i] = numbers[i];
    return numbers ? wide : NULL;
}

/* These read the parameters by their names, and their arrays last as long as the calling block. */
#define CONTIGUOUS(count, ...)                                                              \
    typed((Request){sizeof((int[]){__VA_ARGS__}) / sizeof(int), (long long[]){__VA_ARGS__}, \
                    .batch = (count)},                                                      \
          type)
#define STRIDED(wide)                                   \
    typed((Request){rank,                               \
                    wide(n),                            \
                    batch,                              \
                    {wide(inembed), istride, idist, 0}, \
                    {wide(onembed), ostride, odist, 0}, \
                    0},                                 \
          type)
#define WIDENED(numbers) widen(numbers, rank, (long long[LAST_AXIS]){0})
#define UNCHANGED(numbers) (numbers)
#define EXTENDED                                                   \
    (Request)                                                      \
    {                                                              \
        rank, n, batch, {inembed, istride, idist, input_type},     \
            {onembed, ostride, odist, output_type}, execution_type \
    }

static cufftResult make(cufftHandle plan, Request request, size_t *work_size)
{
    return plan_make(plan, &request, work_size);
}

static cufftResult create(cufftHandle *out, Request request)
{
    cufftHandle plan;
    cufftResult result = out ? cufftCreate(&plan) : CUFFT_INVALID_VALUE;
    if (result != CUFFT_SUCCESS)
        return result;
    result = make(plan, request, NULL);
    if (result == CUFFT_SUCCESS)
        *out = plan;
    else
        cufftDestroy(plan);
    return result;
}

static cufftResult estimate(Request request, size_t *work_size)
{
    Transform transform;
    cufftResult result = work_size ? transform_design(&request, &transform) : CUFFT_INVALID_VALUE;
    if (result == CUFFT_SUCCESS)
        *work_size = transform.work_size;
    return result;
}

static cufftResult measure(cufftHandle plan, Request request, size_t *work_size)
{
    return plan_find(plan) ? estimate(request, work_size) : CUFFT_INVALID_PLAN;
}

cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch)
{
    return create(plan, CONTIGUOUS(batch, nx));
}

cufftResult cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType type)
{
    return create(plan, CONTIGUOUS(1, nx, ny));
}

cufftResult cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType type)
{
    return create(plan, CONTIGUOUS(1, nx, ny, nz));
}

cufftResult cufftPlanMany(cufftHandle *plan, int rank, int *n, int *inembed, int istride, int idist,
                          int *onembed, int ostride, int odist, cufftType type, int batch)
{
    return create(plan, STRIDED(WIDENED));
}

cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t *work_size)
{
    return estimate(CONTIGUOUS(batch, nx), work_size);
}

cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t *work_size)
{
    return estimate(CONTIGUOUS(1, nx, ny), work_size);
}

cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t *work_size)
{
    return estimate(CONTIGUOUS(1, nx, ny, nz), work_size);
}

cufftResult cufftEstimateMany(int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                              int ostride, int odist, cufftType type, int batch, size_t *work_size)
{
    return estimate(STRIDED(WIDENED), work_size);
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t *work_size)
{
    return make(plan, CONTIGUOUS(batch, nx), work_size);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *work_size)
{
    return make(plan, CONTIGUOUS(1, nx, ny), work_size);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t *work_size)
{
    return make(plan, CONTIGUOUS(1, nx, ny, nz), work_size);
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int *n, int *inembed, int istride,
                              int idist, int *onembed, int ostride, int odist, cufftType type,
                              int batch, size_t *work_size)
{
    return make(plan, STRIDED(WIDENED), work_size);
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, long long *onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t *work_size)
{
    return make(plan, STRIDED(UNCHANGED), work_size);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType input_type,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType output_type, long long batch, size_t *work_size,
                                cudaDataType execution_type)
{
    return make(plan, EXTENDED, work_size);
}

cufftResult cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, size_t *work_size)
{
    return measure(plan, CONTIGUOUS(batch, nx), work_size);
}

cufftResult cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *work_size)
{
    return measure(plan, CONTIGUOUS(1, nx, ny), work_size);
}

cufftResult cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                           size_t *work_size)
{
    return measure(plan, CONTIGUOUS(1, nx, ny, nz), work_size);
}

cufftResult cufftGetSizeMany(cufftHandle plan, int rank, int *n, int *inembed, int istride,
                             int idist, int *onembed, int ostride, int odist, cufftType type,
                             int batch, size_t *work_size)
{
    return measure(plan, STRIDED(WIDENED), work_size);
}

cufftResult cufftGetSizeMany64(cufftHandle plan, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, long long *onembed,
                               long long ostride, long long odist, cufftType type, long long batch,
                               size_t *work_size)
{
    return measure(plan, STRIDED(UNCHANGED), work_size);
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, cudaDataType input_type,
                               long long *onembed, long long ostride, long long odist,
                               cudaDataType output_type, long long batch, size_t *work_size,
                               cudaDataType execution_type)
{
    return measure(plan, EXTENDED, work_size);
}
