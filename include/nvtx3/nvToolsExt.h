/* NVTX: marks and ranges for a profiler. `cupel profile` records them; otherwise each call
 * does what NVTX does when no tool is attached, which is nothing. No library need be linked. */
#ifndef CUPEL_NVTX3_NVTOOLSEXT_H
#define CUPEL_NVTX3_NVTOOLSEXT_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version;
    uint16_t size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType;
    int32_t reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

/* Programs keep these numbers and this prototype, so both may only grow. */
enum {
    __CUPEL_NVTX_MARK,
    __CUPEL_NVTX_PUSH,
    __CUPEL_NVTX_POP,
    __CUPEL_NVTX_START,
    __CUPEL_NVTX_END,
    __CUPEL_NVTX_DOMAIN,
    __CUPEL_NVTX_STRING,
    __CUPEL_NVTX_NAME_CATEGORY,
    __CUPEL_NVTX_NAME_THREAD,
    __CUPEL_NVTX_NAME_STREAM,
    __CUPEL_NVTX_NAME_OTHER
};
typedef uint64_t __cupel_nvtx_tool(int, nvtxDomainHandle_t, const nvtxEventAttributes_t *,
                                   uint64_t);

#ifdef NVTX_DISABLE
static __inline__ __cupel_nvtx_tool *__cupel_nvtx_find(void)
{
    return NULL;
}
#else
static __inline__ __cupel_nvtx_tool *__cupel_nvtx_find(void)
{
    static __cupel_nvtx_tool *__found;
    static int __sought;
    if (!__atomic_load_n(&__sought, __ATOMIC_ACQUIRE)) {
        const char *__path = getenv("CUPEL_NVTX_LIBRARY");
        void *__library = __path ? dlopen(__path, RTLD_LAZY) : NULL;
        void *__symbol = __library ? dlsym(__library, "cupel_nvtx_tool") : NULL;
        __cupel_nvtx_tool *__tool;
        memcpy(&__tool, &__symbol, sizeof __tool);
        __atomic_store_n(&__found, __tool, __ATOMIC_RELAXED);
        __atomic_store_n(&__sought, 1, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&__found, __ATOMIC_RELAXED);
}
#endif

static __inline__ uint64_t __cupel_nvtx(int __call, nvtxDomainHandle_t __domain,
                                        const nvtxEventAttributes_t *__event, uint64_t __number)
{
    __cupel_nvtx_tool *__tool = __cupel_nvtx_find();
    if (__tool)
        return __tool(__call, __domain, __event, __number);
    return __call == __CUPEL_NVTX_PUSH || __call == __CUPEL_NVTX_POP
               ? (uint64_t)NVTX_NO_PUSH_POP_TRACKING
               : 0;
}

/* __cupel_nvtxA and __cupel_nvtxW: the same for an event that is only a message. */
#define __CUPEL_NVTX_MESSAGE(suffix, Char, type, member)                                     \
    static __inline__ uint64_t __cupel_nvtx##suffix(int __call, nvtxDomainHandle_t __domain, \
                                                    const Char *__text, uint64_t __number)   \
    {                                                                                        \
        nvtxEventAttributes_t __event;                                                       \
        memset(&__event, 0, sizeof __event);                                                 \
        __event.messageType = type;                                                          \
        __event.message.member = __text;                                                     \
        return __cupel_nvtx(__call, __domain, &__event, __number);                           \
    }
__CUPEL_NVTX_MESSAGE(A, char, NVTX_MESSAGE_TYPE_ASCII, ascii)
__CUPEL_NVTX_MESSAGE(W, wchar_t, NVTX_MESSAGE_TYPE_UNICODE, unicode)

/* clang-format off */

/* nvtxName<what>A and nvtxName<what>W. */
#define __CUPEL_NVTX_NAME(what, Object, call) \
    static __inline__ void nvtxName##what##A(Object __object, const char *__name) { __cupel_nvtxA(call, NULL, __name, (uintptr_t)__object); } \
    static __inline__ void nvtxName##what##W(Object __object, const wchar_t *__name) { __cupel_nvtxW(call, NULL, __name, (uintptr_t)__object); }
__CUPEL_NVTX_NAME(Category, uint32_t, __CUPEL_NVTX_NAME_CATEGORY)
__CUPEL_NVTX_NAME(OsThread, uint32_t, __CUPEL_NVTX_NAME_THREAD)

/* The other functions that take text, as A and as W. */
#define __CUPEL_NVTX_TEXT(X, Char) \
    static __inline__ void nvtxMark##X(const Char *__text) { __cupel_nvtx##X(__CUPEL_NVTX_MARK, NULL, __text, 0); } \
    static __inline__ nvtxRangeId_t nvtxRangeStart##X(const Char *__text) { return __cupel_nvtx##X(__CUPEL_NVTX_START, NULL, __text, 0); } \
    static __inline__ int nvtxRangePush##X(const Char *__text) { return (int)__cupel_nvtx##X(__CUPEL_NVTX_PUSH, NULL, __text, 0); } \
    static __inline__ nvtxDomainHandle_t nvtxDomainCreate##X(const Char *__text) { return (nvtxDomainHandle_t)(uintptr_t)__cupel_nvtx##X(__CUPEL_NVTX_DOMAIN, NULL, __text, 0); } \
    static __inline__ nvtxStringHandle_t nvtxDomainRegisterString##X(nvtxDomainHandle_t __domain, const Char *__text) { return (nvtxStringHandle_t)(uintptr_t)__cupel_nvtx##X(__CUPEL_NVTX_STRING, __domain, __text, 0); } \
    static __inline__ void nvtxDomainNameCategory##X(nvtxDomainHandle_t __domain, uint32_t __category, const Char *__text) { __cupel_nvtx##X(__CUPEL_NVTX_NAME_CATEGORY, __domain, __text, __category); }
__CUPEL_NVTX_TEXT(A, char)
__CUPEL_NVTX_TEXT(W, wchar_t)
#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA

static __inline__ void nvtxInitialize(const void *__reserved) { (void)__reserved, (void)__cupel_nvtx_find(); }
static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t __domain) { (void)__domain; }
static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t __domain, const nvtxEventAttributes_t *__event) { __cupel_nvtx(__CUPEL_NVTX_MARK, __domain, __event, 0); }
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t __domain, const nvtxEventAttributes_t *__event) { return __cupel_nvtx(__CUPEL_NVTX_START, __domain, __event, 0); }
static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t __domain, nvtxRangeId_t __range) { __cupel_nvtx(__CUPEL_NVTX_END, __domain, NULL, __range); }
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t __domain, const nvtxEventAttributes_t *__event) { return (int)__cupel_nvtx(__CUPEL_NVTX_PUSH, __domain, __event, 0); }
static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t __domain) { return (int)__cupel_nvtx(__CUPEL_NVTX_POP, __domain, NULL, 0); }

static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t *__event) { nvtxDomainMarkEx(NULL, __event); }
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *__event) { return nvtxDomainRangeStartEx(NULL, __event); }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t __range) { nvtxDomainRangeEnd(NULL, __range); }
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t *__event) { return nvtxDomainRangePushEx(NULL, __event); }
static __inline__ int nvtxRangePop(void) { return nvtxDomainRangePop(NULL); }
/* clang-format on */

#endif
