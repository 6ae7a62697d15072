/* The older name of cudnn_graph.h. */
#include "cudnn_graph.h"
