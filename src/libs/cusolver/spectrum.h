/* What the eigenvalue and singular value routines share. */
#ifndef CUPEL_LIBS_CUSOLVER_SPECTRUM_H
#define CUPEL_LIBS_CUSOLVER_SPECTRUM_H

#include "libs/cusolver/call.h"

/* A spectrum without vectors. For a Jacobi routine, it also clears the report and points to it. */
Spectrum spectrum_open(Call *call, bool singular, const void *values, int64_t count);
/* The options of the Jacobi iteration, or NULL if the direct method is to be used. */
const Jacobi *spectrum_jacobi(const Call *call, Spectrum spectrum);
/* Sorts it, unless a batched Jacobi routine was told not to. */
void spectrum_close(Call *call, Spectrum spectrum);

#endif
