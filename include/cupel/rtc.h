/* What NVRTC has built in, beyond cuda_runtime.h. */
#ifndef CUPEL_RTC_H
#define CUPEL_RTC_H

/* NVRTC names no host compiler, system or processor. Headers that find one, as CCCL's do, go on to
 * include that compiler's library. */
#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __llvm__
#undef __CUDA__
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#undef __GNUG__
#undef __APPLE__
#undef __linux__
#undef __unix__
#undef linux
#undef unix
#undef __aarch64__
#undef __ARM_NEON
#undef __x86_64__
#undef __SSE__
#undef __SSE2__

#ifndef NULL
#define NULL __null
#endif
#define CUDART_VERSION 13000

/* Its options can take each part of the C++ library away, for sources that bring their own. */
#if __cplusplus >= 201103L
namespace std
{
#ifndef __CUPEL_NO_MOVE_FORWARD__
template <class T> constexpr __remove_reference_t(T) &&move(T &&value) noexcept
{
    return static_cast<__remove_reference_t(T) &&>(value);
}
template <class T> constexpr T &&forward(__remove_reference_t(T) &value) noexcept
{
    return static_cast<T &&>(value);
}
template <class T> constexpr T &&forward(__remove_reference_t(T) &&value) noexcept
{
    return static_cast<T &&>(value);
}
#endif

#ifndef __CUPEL_NO_INITIALIZER_LIST__
/* The compiler fills in the two members. */
template <class T> class initializer_list
{
    const T *first;
    size_t count;

  public:
    typedef T value_type;
    typedef const T &reference, &const_reference, *iterator, *const_iterator;
    typedef size_t size_type;

    constexpr initializer_list() noexcept : first(nullptr), count(0) {}
    constexpr size_t size() const noexcept { return count; }
    constexpr const T *begin() const noexcept { return first; }
    constexpr const T *end() const noexcept { return first + count; }
};
#endif
} // namespace std
#endif

#endif
