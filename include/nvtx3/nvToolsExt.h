/* NVTX: marks and ranges for a profiler. No tool can attach to cupel, so each call does what NVTX
 * does when none is attached, which is nothing. */
#ifndef CUPEL_NVTX3_NVTOOLSEXT_H
#define CUPEL_NVTX3_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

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

#define __CUPEL_UNUSED __attribute__((unused))
#define __CUPEL_NVTX_1(result, name, value, A)        \
    static __inline__ result name(A a __CUPEL_UNUSED) \
    {                                                 \
        return value;                                 \
    }
#define __CUPEL_NVTX_2(result, name, value, A, B)                         \
    static __inline__ result name(A a __CUPEL_UNUSED, B b __CUPEL_UNUSED) \
    {                                                                     \
        return value;                                                     \
    }
/* nvtxName<what>A and nvtxName<what>W. */
#define __CUPEL_NVTX_NAME(what, Object)                             \
    __CUPEL_NVTX_2(void, nvtxName##what##A, , Object, const char *) \
    __CUPEL_NVTX_2(void, nvtxName##what##W, , Object, const wchar_t *)

/* clang-format off */
__CUPEL_NVTX_1(void, nvtxInitialize, , const void *)
__CUPEL_NVTX_1(void, nvtxMarkA, , const char *)
__CUPEL_NVTX_1(void, nvtxMarkW, , const wchar_t *)
__CUPEL_NVTX_1(void, nvtxMarkEx, , const nvtxEventAttributes_t *)
__CUPEL_NVTX_1(nvtxRangeId_t, nvtxRangeStartA, 0, const char *)
__CUPEL_NVTX_1(nvtxRangeId_t, nvtxRangeStartW, 0, const wchar_t *)
__CUPEL_NVTX_1(nvtxRangeId_t, nvtxRangeStartEx, 0, const nvtxEventAttributes_t *)
__CUPEL_NVTX_1(void, nvtxRangeEnd, , nvtxRangeId_t)
__CUPEL_NVTX_1(int, nvtxRangePushA, NVTX_NO_PUSH_POP_TRACKING, const char *)
__CUPEL_NVTX_1(int, nvtxRangePushW, NVTX_NO_PUSH_POP_TRACKING, const wchar_t *)
__CUPEL_NVTX_1(int, nvtxRangePushEx, NVTX_NO_PUSH_POP_TRACKING, const nvtxEventAttributes_t *)
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
__CUPEL_NVTX_NAME(Category, uint32_t)
__CUPEL_NVTX_NAME(OsThread, uint32_t)

__CUPEL_NVTX_1(nvtxDomainHandle_t, nvtxDomainCreateA, NULL, const char *)
__CUPEL_NVTX_1(nvtxDomainHandle_t, nvtxDomainCreateW, NULL, const wchar_t *)
__CUPEL_NVTX_1(void, nvtxDomainDestroy, , nvtxDomainHandle_t)
__CUPEL_NVTX_2(void, nvtxDomainMarkEx, , nvtxDomainHandle_t, const nvtxEventAttributes_t *)
__CUPEL_NVTX_2(nvtxRangeId_t, nvtxDomainRangeStartEx, 0, nvtxDomainHandle_t, const nvtxEventAttributes_t *)
__CUPEL_NVTX_2(void, nvtxDomainRangeEnd, , nvtxDomainHandle_t, nvtxRangeId_t)
__CUPEL_NVTX_2(int, nvtxDomainRangePushEx, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t, const nvtxEventAttributes_t *)
__CUPEL_NVTX_1(int, nvtxDomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t)
__CUPEL_NVTX_2(nvtxStringHandle_t, nvtxDomainRegisterStringA, NULL, nvtxDomainHandle_t, const char *)
__CUPEL_NVTX_2(nvtxStringHandle_t, nvtxDomainRegisterStringW, NULL, nvtxDomainHandle_t, const wchar_t *)
static __inline__ void nvtxDomainNameCategoryA(nvtxDomainHandle_t a __CUPEL_UNUSED, uint32_t b __CUPEL_UNUSED, const char *c __CUPEL_UNUSED) {}
static __inline__ void nvtxDomainNameCategoryW(nvtxDomainHandle_t a __CUPEL_UNUSED, uint32_t b __CUPEL_UNUSED, const wchar_t *c __CUPEL_UNUSED) {}
/* clang-format on */

#endif
