/* The dense entry points that are not implemented, which programs link against. */
#include "libs/common/library.h"

/* Without cusolverDn.h, so that none needs its parameters spelled out. */
#pragma GCC visibility push(default)
enum { NOT_SUPPORTED = 9 };
#define REFUSE(name) LIBRARY_REFUSAL(int, NOT_SUPPORTED, cusolverDn##name, (void))
#define PAIR(name) REFUSE(name) REFUSE(name##_bufferSize)

/* clang-format off */
#define TYPED(P, SY, OR) \
    PAIR(P##gebrd) PAIR(P##gesvdaStridedBatched) PAIR(P##lauum) PAIR(P##sytrf) PAIR(P##sytri) \
    PAIR(SY##trd) PAIR(SY##evdx) PAIR(SY##gvdx) PAIR(OR##gbr) PAIR(OR##gtr) PAIR(OR##mtr) \
    REFUSE(P##laswp)
TYPED(S, Ssy, Sor)
TYPED(D, Dsy, Dor)
TYPED(C, Che, Cun)
TYPED(Z, Zhe, Zun)

/* Iterative refinement, by the precisions of the matrix and of its factors. */
#define REFINED(types) PAIR(types##gesv) PAIR(types##gels)
REFINED(SS) REFINED(SH) REFINED(SB) REFINED(SX)
REFINED(DD) REFINED(DS) REFINED(DH) REFINED(DB) REFINED(DX)
REFINED(CC) REFINED(CK) REFINED(CE) REFINED(CY)
REFINED(ZZ) REFINED(ZC) REFINED(ZK) REFINED(ZE) REFINED(ZY)

PAIR(Xgeev) PAIR(Xgesvdp) PAIR(Xgesvdr) PAIR(Xlarft) PAIR(Xsyevdx) PAIR(Xsytrs)
/* clang-format on */
#pragma GCC visibility pop
