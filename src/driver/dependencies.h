/* Make rules that list what a source includes, on either side. */
#ifndef CUPEL_DRIVER_DEPENDENCIES_H
#define CUPEL_DRIVER_DEPENDENCIES_H

#include "driver/front_end.h"

/* Merges the rules that the sides wrote into one for `target`, unless -MT names another. */
bool dependencies_merge(Build *build, const Source *source, const char *target, Text *rule);

#endif
