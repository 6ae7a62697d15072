/* The home of cuDNN's recurrent networks, attention and CTC loss, none of which is implemented. */
#include "cudnn_ops.h"
