/* What the stand-in offers beyond Apple's interfaces as cupel declares them. */
#ifndef CUPEL_TESTS_STANDIN_INTERFACE_H
#define CUPEL_TESTS_STANDIN_INTERFACE_H

#include "device/metal/types.h"

typedef struct {
    uint64_t impl;
} MTLResourceID;

enum {
#define CONSTANT(name, value) name = (value),
#include "standin/constants.def"
#undef CONSTANT
};

/* The exit status of a process that ends with objects that it has not released. */
enum { STANDIN_LEAK_STATUS = 70 };

/* Exported as `standin_call_count`: how often "MTLCommandBuffer.commit", say, has been called. */
typedef uint64_t StandinCallCount(const char *call);

#endif
