/* Make rules that list what a source includes, on either side. */
#ifndef CUPEL_DRIVER_DEPENDENCIES_H
#define CUPEL_DRIVER_DEPENDENCIES_H

#include "driver/front_end.h"

/* Has a compiler write the rule of one side. */
void dependencies_request(Build *build, Source *source, Side side, StringList *command);
/* Refuses a source that took a header from NVIDIA's toolkit. */
bool dependencies_check(Build *build, const Source *source);
/* Merges the rules that the sides wrote into one for `target`, unless -MT names another. */
void dependencies_merge(Build *build, const Source *source, const char *target, Text *rule);

#endif
