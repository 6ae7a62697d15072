/* Which compilers would answer a request, found without starting any. */
#ifndef CUPEL_SERVICE_IDENTITY_H
#define CUPEL_SERVICE_IDENTITY_H

#include "support/hash.h"

/* Changes with cupel's compiler, its device library and MSL headers, clang and LLVM, and the
 * settings that steer them. */
Digest compiler_identity(void);

#endif
