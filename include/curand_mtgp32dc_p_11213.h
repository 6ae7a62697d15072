/* The parameters are declared with the functions that take them. */
#include "curand_mtgp32_host.h"
