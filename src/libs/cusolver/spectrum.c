#include "libs/cusolver/spectrum.h"

Spectrum spectrum_open(Call *call, bool singular, const void *values, int64_t count)
{
    cudaDataType real = data_type_real(call->work.type);
    Spectrum spectrum = {.singular = singular, .values = block_vector(values, real, count)};
    Jacobi *jacobi = call->jacobi;
    if (!jacobi || !steps_active(&call->work.steps))
        return spectrum;
    jacobi->has_run = true;
    jacobi->batched = call->batched;
    jacobi->is_wide = real == CUDA_R_64F;
    if (!call->batched) {
        steps_fill(&call->work.steps, jacobi->report, 0, sizeof *jacobi->report);
        spectrum.residual = &jacobi->report->residual;
        spectrum.sweeps = &jacobi->report->sweeps;
    }
    return spectrum;
}

const Jacobi *spectrum_jacobi(const Call *call, Spectrum spectrum)
{
    /* A batch of small matrices takes fewer kernels and less workspace this way. */
    static const Jacobi defaults = {.most_sweeps = DEFAULT_SWEEPS};
    if (call->jacobi)
        return spectrum.values.rows <= LARGEST_JACOBI ? call->jacobi : NULL;
    return call->batched && spectrum.values.rows <= PANEL ? &defaults : NULL;
}

void spectrum_close(Call *call, Spectrum spectrum)
{
    if (!call->batched || !call->jacobi || call->jacobi->sorted)
        step_sort(&call->work, spectrum);
}
