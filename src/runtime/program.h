/* A program: an image, and the code that has been made from its kernels. Every context shares it,
 * since they share the device. The driver API calls it a library. */
#ifndef CUPEL_RUNTIME_PROGRAM_H
#define CUPEL_RUNTIME_PROGRAM_H

#include "image/image.h"
#include "image/translation.h"
#include "runtime/handle.h"
#include "runtime/memory.h"
#include "support/map.h"

typedef struct CUlib_st Program;

/* A translation, compiled for one block shape. */
typedef struct Pipeline {
    struct Pipeline *next;
    uint32_t block[3];
    DevicePipeline *code;
    const char *origin;
} Pipeline;

typedef struct KernelVariant {
    struct KernelVariant *next;
    Variant variant;
    Translation translation;
    Arena arena;
    Pipeline *pipelines;
    struct ObservedKernel *observed; /* under VARIANTS_OBSERVED */
} KernelVariant;

typedef struct CUkern_st {
    Handle handle;
    Program *program;
    const ImageKernel *image;
    KernelVariant *variants;
    const struct Footprint *footprint; /* NULL until fusion needs it */
    bool compiling;
    uint64_t compile_start, compile_time; /* nanoseconds */
    bool pooling_reported, lockstep_reported, exact_reported;
    TAILQ_HEAD(, CUfunc_st) functions; /* one for each module that has used it */
} Kernel;

struct CUlib_st {
    Handle handle;
    Arena arena;
    Image image;
    Map kernel_numbers;     /* by name, from 1 */
    LIST(Kernel *) kernels; /* the image's, NULL until asked for; and then fused ones */
    Allocation *managed;
    TAILQ_HEAD(, CUmod_st) modules;
};

/* Makes a program from the image at `start`. Unless `copy` is set, the image must outlive it. */
cudaError_t program_create(const void *start, bool copy, Program **program);
/* Unloads its modules too. No unfinished work uses it. */
void program_destroy(Program *program);
bool program_is_valid(const Program *program);
/* Fails with cudaErrorSymbolNotFound. */
cudaError_t program_find_kernel(Program *program, const char *name, Kernel **kernel);
/* The same for a name of image/fused.h. */
cudaError_t program_find_fused(Program *program, const char *name, Kernel **kernel);

bool kernel_is_valid(const Kernel *kernel);
/* Both block where they have to compile. */
cudaError_t kernel_translate(Kernel *kernel, Variant variant, KernelVariant **translated);
cudaError_t kernel_compile(Kernel *kernel, KernelVariant *variant, const uint32_t block[3],
                           Pipeline **pipeline);

#endif
