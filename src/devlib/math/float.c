/* The math library for float. It uses no double, which a GPU has to emulate. */
#define SINGLE 1
#include "devlib/math/routines.inc"

#include "devlib/math/approximate.inc"
