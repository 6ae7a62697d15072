/* The math library, written once for the type `real`. float.c and double.c each include it.
 *
 * Every routine is made of correctly rounded operations, so all devices give the same bits. The
 * bounds that they keep are in tests/math/accuracy.c. A float routine must also make sense where
 * subnormals flush to zero. Each part may use those before it. */
#include "devlib/math/real.h"

#if SINGLE
#include "devlib/math/constants_float.inc"
#else
#include "devlib/math/constants_double.inc"
#endif

#include "devlib/math/exact.inc"

#include "devlib/math/exponential.inc"

#include "devlib/math/logarithm.inc"

#include "devlib/math/roots.inc"

#include "devlib/math/trigonometric.inc"

#include "devlib/math/error_function.inc"

#include "devlib/math/gamma.inc"

#include "devlib/math/bessel.inc"
