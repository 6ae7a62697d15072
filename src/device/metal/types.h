/* The C types of Apple's interfaces, and macros that turn a row of selectors.def into C. */
#ifndef CUPEL_DEVICE_METAL_TYPES_H
#define CUPEL_DEVICE_METAL_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ObjcObject *Id;
typedef const struct ObjcSelector *Selector;

typedef struct {
    uint64_t width, height, depth;
} MTLSize;

typedef struct {
    uint64_t location, length;
} NSRange;

enum {
#define CONSTANT(name, value) name = (value),
#include "device/metal/constants.def"
#undef CONSTANT
};

/* Each takes a row's result and parameter types. The two lists start with a comma unless empty. */
#define METHOD_RESULT(...) METHOD_FIRST(__VA_ARGS__, _)
#define METHOD_PARAMETERS(...) METHOD_BY_COUNT(METHOD_PARAMETERS_, __VA_ARGS__)(__VA_ARGS__)
#define METHOD_ARGUMENTS(...) METHOD_BY_COUNT(METHOD_ARGUMENTS_, __VA_ARGS__)()

#define METHOD_FIRST(first, ...) first
#define METHOD_SEVENTH(a, b, c, d, e, f, seventh, ...) seventh
#define METHOD_BY_COUNT(p, ...) METHOD_SEVENTH(__VA_ARGS__, p##5, p##4, p##3, p##2, p##1, p##0, _)
#define METHOD_PARAMETERS_0(R)
#define METHOD_PARAMETERS_1(R, A) , A a
#define METHOD_PARAMETERS_2(R, A, B) , A a, B b
#define METHOD_PARAMETERS_3(R, A, B, C) , A a, B b, C c
#define METHOD_PARAMETERS_4(R, A, B, C, D) , A a, B b, C c, D d
#define METHOD_PARAMETERS_5(R, A, B, C, D, E) , A a, B b, C c, D d, E e
#define METHOD_ARGUMENTS_0()
#define METHOD_ARGUMENTS_1() , a
#define METHOD_ARGUMENTS_2() , a, b
#define METHOD_ARGUMENTS_3() , a, b, c
#define METHOD_ARGUMENTS_4() , a, b, c, d
#define METHOD_ARGUMENTS_5() , a, b, c, d, e

#endif
