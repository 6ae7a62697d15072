/* The parts of the C++ library that NVRTC has built in. Its options can take each away, for
 * sources that bring their own. */
#ifndef CUPEL_RTC_H
#define CUPEL_RTC_H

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
