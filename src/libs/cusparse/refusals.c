/* The entry points of the block and ELLPACK formats, which programs link against. */
#include "libs/common/library.h"

/* Without cusparse.h, so that none needs its parameters spelled out. */
#pragma GCC visibility push(default)
enum { NOT_SUPPORTED = 10 };
#define REFUSE(name) LIBRARY_REFUSAL(int, NOT_SUPPORTED, cusparse##name, (void))

#define FORMAT(Name) REFUSE(Create##Name) REFUSE(CreateConst##Name)
FORMAT(Bsr)
FORMAT(BlockedEll)
FORMAT(SlicedEll)

#define FACTOR(name) REFUSE(name) REFUSE(name##_analysis) REFUSE(name##_bufferSize)
#define TYPED(P) FACTOR(P##bsrilu02) FACTOR(P##bsric02) REFUSE(P##bsrilu02_numericBoost)
TYPED(S)
TYPED(D)
TYPED(C)
TYPED(Z)

#define INFO(Name, name) \
    REFUSE(Create##Name##Info) REFUSE(Destroy##Name##Info) REFUSE(X##name##_zeroPivot)
INFO(Bsrilu02, bsrilu02)
INFO(Bsric02, bsric02)
#pragma GCC visibility pop
