/* The math library for double. The compiler turns its arithmetic into calls of ../fp64. */
#define SINGLE 0
#include "devlib/math/routines.inc"
