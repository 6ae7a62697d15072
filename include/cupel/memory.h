/* Fences, address spaces, and loads and stores with cache hints. */
#ifndef CUPEL_MEMORY_H
#define CUPEL_MEMORY_H

#include "c_library.h"

__CUPEL_DEVICE__ void __threadfence_block()
{
    __nvvm_membar_cta();
}
__CUPEL_DEVICE__ void __threadfence()
{
    __nvvm_membar_gl();
}
__CUPEL_DEVICE__ void __threadfence_system()
{
    __nvvm_membar_sys();
}

__CUPEL_DEVICE__ unsigned __isGlobal(const void *pointer)
{
    return __nvvm_isspacep_global(pointer);
}
__CUPEL_DEVICE__ unsigned __isShared(const void *pointer)
{
    return __nvvm_isspacep_shared(pointer);
}
__CUPEL_DEVICE__ unsigned __isConstant(const void *pointer)
{
    return __nvvm_isspacep_const(pointer);
}
__CUPEL_DEVICE__ unsigned __isLocal(const void *pointer)
{
    return __nvvm_isspacep_local(pointer);
}

/* Parameters have no address space of their own, so a call that remains is an undefined reference.
 */
__device__ unsigned __isGridConstant(const void *pointer);

/* A cluster is one block. */
__CUPEL_DEVICE__ unsigned __isCtaShared(const void *pointer)
{
    return __isShared(pointer);
}
__CUPEL_DEVICE__ unsigned __isClusterShared(const void *pointer)
{
    return __isShared(pointer);
}

/* An access property is a cache hint. */
__CUPEL_DEVICE__ void *__nv_associate_access_property(const void *pointer, unsigned long long)
{
    return const_cast<void *>(pointer);
}

#define __CUPEL_ADDRESS_SPACE(name, number)                                          \
    __CUPEL_DEVICE__ size_t __cvta_generic_to_##name(const void *pointer)            \
    {                                                                                \
        return (size_t)(const void __attribute__((address_space(number))) *)pointer; \
    }                                                                                \
    __CUPEL_DEVICE__ void *__cvta_##name##_to_generic(size_t address)                \
    {                                                                                \
        return (void *)(void __attribute__((address_space(number))) *)address;       \
    }
__CUPEL_ADDRESS_SPACE(global, 1)
__CUPEL_ADDRESS_SPACE(shared, 3)
__CUPEL_ADDRESS_SPACE(constant, 4)
__CUPEL_ADDRESS_SPACE(local, 5)
#undef __CUPEL_ADDRESS_SPACE

/* Older programs declare this themselves. */
extern "C" __device__ __CUPEL_INLINE__ unsigned __nvvm_get_smem_pointer(void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

extern "C++" {
template <class T> struct __cupel_same {
    typedef T type;
};

/* The widest word, up to 8 bytes, that an alignment allows. */
template <size_t Alignment> struct __cupel_word : __cupel_same<unsigned long long> {
};
template <> struct __cupel_word<4> : __cupel_same<unsigned> {
};
template <> struct __cupel_word<2> : __cupel_same<unsigned short> {
};
template <> struct __cupel_word<1> : __cupel_same<unsigned char> {
};

template <class T> struct __cupel_words {
    typedef typename __cupel_word<__alignof__(T)>::type __attribute__((may_alias)) Word;
    enum { count = sizeof(T) / sizeof(Word) };
    Word at[count];
};

/* Metal has no cache hints. Those that reach past a core's own cache are volatile accesses, since
 * programs poll with them; the others are plain. */
template <class T> __CUPEL_DEVICE__ T __ldg(const T *pointer)
{
    return *pointer;
}
template <class T> __CUPEL_DEVICE__ T __ldca(const T *pointer)
{
    return *pointer;
}
template <class T> __CUPEL_DEVICE__ T __ldcs(const T *pointer)
{
    return *pointer;
}
template <class T> __CUPEL_DEVICE__ T __ldlu(const T *pointer)
{
    return *pointer;
}
template <class T> __CUPEL_DEVICE__ T __ldcv(const T *pointer)
{
    typedef __cupel_words<T> Words;
    Words words;
    for (int i = 0; i < Words::count; i++)
        words.at[i] = ((const volatile typename Words::Word *)pointer)[i];
    T value;
    __builtin_memcpy((void *)&value, &words, sizeof value);
    return value;
}
template <class T> __CUPEL_DEVICE__ T __ldcg(const T *pointer)
{
    return __ldcv(pointer);
}

template <class T> __CUPEL_DEVICE__ void __stwb(T *pointer, typename __cupel_same<T>::type value)
{
    *pointer = value;
}
template <class T> __CUPEL_DEVICE__ void __stcg(T *pointer, typename __cupel_same<T>::type value)
{
    *pointer = value;
}
template <class T> __CUPEL_DEVICE__ void __stcs(T *pointer, typename __cupel_same<T>::type value)
{
    *pointer = value;
}
template <class T> __CUPEL_DEVICE__ void __stwt(T *pointer, typename __cupel_same<T>::type value)
{
    typedef __cupel_words<T> Words;
    Words words;
    __builtin_memcpy(&words, &value, sizeof value);
    for (int i = 0; i < Words::count; i++)
        ((volatile typename Words::Word *)pointer)[i] = words.at[i];
}
}

#endif
