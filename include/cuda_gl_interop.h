/* cupel shares nothing with OpenGL. The calls exist, and fail, so that a program's other modes run.
 */
#include "cuda_runtime_api.h"

#ifdef __APPLE__
#include <OpenGL/gl.h>
#else
#include <GL/gl.h>
#endif
