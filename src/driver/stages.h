/* Showing and checking what an image becomes. A program translates each kernel at its first
 * launch; these do so at build time. */
#ifndef CUPEL_DRIVER_STAGES_H
#define CUPEL_DRIVER_STAGES_H

#include "driver/build.h"

typedef enum { STAGE_IR, STAGE_MSL, STAGE_EXPLANATION } Stage;

/* `entry` may be mangled, plain, or have template arguments. */
bool stages_is_named(Arena *arena, const ImageKernel *kernel, const char *entry);
/* Prints the kernels that `entry` names, or all of them if it is NULL. */
bool stages_print(Arena *arena, Bytes image, Stage stage, const char *entry, Text *out,
                  Diagnostics *diagnostics);
/* Explains, on standard error, each kernel that has a matrix product. */
bool stages_explain_products(Bytes image, Diagnostics *diagnostics);
/* Writes the IR, and the MSL of each kernel, as intermediate files. */
bool stages_keep(Build *build, const char *name, Bytes image);
/* Has each kernel's MSL checked by mslc, and by Apple's compiler if the chosen device is metal. */
bool stages_verify(Build *build, Bytes image, Diagnostics *diagnostics);

#endif
