/* What loads, stores and atomic operations have in common. */
#ifndef CUPEL_MSLC_CPU_ACCESS_H
#define CUPEL_MSLC_CPU_ACCESS_H

#include "mslc/cpu/wide.h"

typedef struct {
    LLVMValueRef address; /* in the scalar function */
    const Shape *shape;
    bool local;  /* in the window, which no other CPU thread uses */
    bool shared; /* atomic or volatile, and not local */
    /* Under MSLC_CHECK_ACCESSES, the lanes' host addresses. */
    LLVMValueRef translated;
} Access;

/* Tests the alignment, or has the caller's hook see the access. `type` is what is accessed. */
Access access_begin(Widener *widener, LLVMValueRef instruction, LLVMTypeRef type);
/* One lane's address, or a vector of all, so many bytes on. */
LLVMValueRef access_address(Widener *widener, const Access *access, unsigned lane, int64_t offset);
/* Turns that into a pointer or a vector of them. */
LLVMValueRef access_pointer(Widener *widener, LLVMValueRef window, LLVMValueRef address);
/* The two together for one lane, in a form that lets nearby accesses share a register. */
LLVMValueRef access_lane_pointer(Widener *widener, const Access *access, unsigned lane,
                                 int64_t offset);

/* The type in which memory holds a part of a value. */
LLVMTypeRef access_stored_type(const Backend *backend, LLVMTypeRef type, unsigned part);
/* Converts between that type and the one in which the warp holds it. */
LLVMValueRef access_convert(Widener *widener, LLVMValueRef value, LLVMTypeRef element);

#endif
