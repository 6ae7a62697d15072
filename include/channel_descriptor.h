/* cudaCreateChannelDesc<T>, the channel format of a C++ type. */
#ifndef CUPEL_CHANNEL_DESCRIPTOR_H
#define CUPEL_CHANNEL_DESCRIPTOR_H

#include "cupel/texture_api.h"
#include "vector_types.h"

#ifdef __cplusplus
extern "C++" {

inline cudaChannelFormatDesc __cupel_channels(int count, int bits, cudaChannelFormatKind kind)
{
    cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                    count > 3 ? bits : 0, kind};
    return format;
}

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return __cupel_channels(0, 0, cudaChannelFormatKindNone);
}

#define __CUPEL_CHANNELS(T, count, kind)                                \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() \
    {                                                                   \
        return __cupel_channels(count, 8 * sizeof(T) / count, kind);    \
    }
#define __CUPEL_CHANNEL_FAMILY(name, element)                   \
    __CUPEL_CHANNELS(element, 1, __CUPEL_CHANNEL_KIND(element)) \
    __CUPEL_CHANNELS(name##1, 1, __CUPEL_CHANNEL_KIND(element)) \
    __CUPEL_CHANNELS(name##2, 2, __CUPEL_CHANNEL_KIND(element)) \
    __CUPEL_CHANNELS(name##4, 4, __CUPEL_CHANNEL_KIND(element))
#define __CUPEL_CHANNEL_KIND(element)                    \
    ((element)1 / 2 > 0  ? cudaChannelFormatKindFloat    \
     : (element) - 1 > 0 ? cudaChannelFormatKindUnsigned \
                         : cudaChannelFormatKindSigned)

__CUPEL_NARROW_VECTORS(__CUPEL_CHANNEL_FAMILY)
__CUPEL_CHANNELS(char, 1, __CUPEL_CHANNEL_KIND(char))

#undef __CUPEL_CHANNELS
#undef __CUPEL_CHANNEL_FAMILY
#undef __CUPEL_CHANNEL_KIND

inline cudaChannelFormatDesc cudaCreateChannelDescHalf()
{
    return __cupel_channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1()
{
    return __cupel_channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2()
{
    return __cupel_channels(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4()
{
    return __cupel_channels(4, 16, cudaChannelFormatKindFloat);
}
}
#endif

#endif
