/* Cooperative groups: sets of threads that synchronise and exchange values. */
#ifndef CUPEL_COOPERATIVE_GROUPS_H
#define CUPEL_COOPERATIVE_GROUPS_H
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)
#include "cooperative_groups/details/groups.h"
#include "cooperative_groups/details/partitions.h"
#include "cooperative_groups/details/tiles.h"
#endif

#endif
