/* NVTX for C++: ranges that end with their scope, and attributes given in any order. */
#ifndef CUPEL_NVTX3_NVTX3_HPP
#define CUPEL_NVTX3_NVTX3_HPP

#include "nvToolsExt.h"

#include <cstddef>
#include <new>
#include <string>
#include <utility>

#define NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_INLINED_VERSION_MAJOR 1
#define NVTX3_CPP_INLINED_VERSION_MINOR 0

#if __cplusplus >= 201402L
#define __CUPEL_NVTX_CONSTEXPR constexpr
#else
#define __CUPEL_NVTX_CONSTEXPR
#endif

namespace nvtx3
{
inline namespace v1
{

/* A domain is named by a type `D` with a member `name`, and made at its first use. */
class domain
{
  public:
    struct global {
    };

    template <typename D = global> static const domain &get() noexcept
    {
        static const domain instance(create(static_cast<D *>(nullptr)));
        return instance;
    }
    operator nvtxDomainHandle_t() const noexcept { return handle_; }

    domain(const domain &) = delete;
    domain &operator=(const domain &) = delete;

  private:
    explicit domain(nvtxDomainHandle_t handle) noexcept : handle_(handle) {}
    static nvtxDomainHandle_t named(const char *name) noexcept { return nvtxDomainCreateA(name); }
    static nvtxDomainHandle_t named(const wchar_t *name) noexcept
    {
        return nvtxDomainCreateW(name);
    }
    static nvtxDomainHandle_t create(global *) noexcept { return nullptr; }
    template <typename D> static nvtxDomainHandle_t create(D *) noexcept { return named(D::name); }

    const nvtxDomainHandle_t handle_;
};

struct rgb {
    using component_type = uint8_t;
    constexpr rgb(component_type r, component_type g, component_type b) noexcept
        : red(r), green(g), blue(b)
    {
    }
    component_type red, green, blue;
};

struct argb final : rgb {
    constexpr argb(component_type a, component_type r, component_type g, component_type b) noexcept
        : rgb(r, g, b), alpha(a)
    {
    }
    component_type alpha;
};

class color
{
  public:
    using value_type = uint32_t;
    constexpr explicit color(value_type hex_code) noexcept : value_(hex_code) {}
    constexpr color(argb parts) noexcept
        : value_(value_type(parts.alpha) << 24 | value_type(parts.red) << 16 |
                 value_type(parts.green) << 8 | parts.blue)
    {
    }
    constexpr color(rgb parts) noexcept : color(argb(0xff, parts.red, parts.green, parts.blue)) {}

    constexpr value_type get_value() const noexcept { return value_; }
    constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

  private:
    value_type value_;
};

class category
{
  public:
    using id_type = uint32_t;
    constexpr explicit category(id_type id) noexcept : id_(id) {}
    constexpr id_type get_id() const noexcept { return id_; }

  private:
    id_type id_;
};

template <typename D = domain::global> class named_category_in final : public category
{
  public:
    /* `C` has the members `id` and `name`. */
    template <typename C> static const named_category_in &get() noexcept
    {
        static const named_category_in instance(C::id, C::name);
        return instance;
    }
    named_category_in(id_type id, const char *name) noexcept : category(id)
    {
        nvtxDomainNameCategoryA(domain::get<D>(), id, name);
    }
    named_category_in(id_type id, const wchar_t *name) noexcept : category(id)
    {
        nvtxDomainNameCategoryW(domain::get<D>(), id, name);
    }
};
using named_category = named_category_in<>;

template <typename D = domain::global> class registered_string_in
{
  public:
    /* `M` has the member `message`. */
    template <typename M> static const registered_string_in &get() noexcept
    {
        static const registered_string_in instance(M::message);
        return instance;
    }
    explicit registered_string_in(const char *text) noexcept
        : handle_(nvtxDomainRegisterStringA(domain::get<D>(), text))
    {
    }
    explicit registered_string_in(const wchar_t *text) noexcept
        : handle_(nvtxDomainRegisterStringW(domain::get<D>(), text))
    {
    }
    explicit registered_string_in(const std::string &text) noexcept
        : registered_string_in(text.c_str())
    {
    }
    explicit registered_string_in(const std::wstring &text) noexcept
        : registered_string_in(text.c_str())
    {
    }

    nvtxStringHandle_t get_handle() const noexcept { return handle_; }

  private:
    nvtxStringHandle_t handle_;
};
using registered_string = registered_string_in<>;

/* It does not own its text. */
class message
{
  public:
    using value_type = nvtxMessageValue_t;
    __CUPEL_NVTX_CONSTEXPR message(const char *text) noexcept
        : type_(NVTX_MESSAGE_TYPE_ASCII), value_{text}
    {
    }
    message(const wchar_t *text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE), value_()
    {
        value_.unicode = text;
    }
    message(nvtxStringHandle_t handle) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED), value_()
    {
        value_.registered = handle;
    }
    template <typename D>
    message(const registered_string_in<D> &text) noexcept : message(text.get_handle())
    {
    }
    message(const std::string &text) noexcept : message(text.c_str()) {}
    message(const std::wstring &text) noexcept : message(text.c_str()) {}
    message(std::string &&) = delete;
    message(std::wstring &&) = delete;
    constexpr message(nvtxMessageType_t type, const value_type &value) noexcept
        : type_(type), value_(value)
    {
    }

    constexpr value_type get_value() const noexcept { return value_; }
    constexpr nvtxMessageType_t get_type() const noexcept { return type_; }

  private:
    nvtxMessageType_t type_;
    value_type value_;
};

class payload
{
  public:
    using value_type = nvtxEventAttributes_t::payload_t;
#define __CUPEL_NVTX_PAYLOAD(Number, type, member)                                       \
    explicit payload(Number number) noexcept : type_(NVTX_PAYLOAD_TYPE_##type), value_() \
    {                                                                                    \
        value_.member = number;                                                          \
    }
    __CUPEL_NVTX_PAYLOAD(int64_t, INT64, llValue)
    __CUPEL_NVTX_PAYLOAD(int32_t, INT32, iValue)
    __CUPEL_NVTX_PAYLOAD(uint64_t, UNSIGNED_INT64, ullValue)
    __CUPEL_NVTX_PAYLOAD(uint32_t, UNSIGNED_INT32, uiValue)
    __CUPEL_NVTX_PAYLOAD(float, FLOAT, fValue)
    __CUPEL_NVTX_PAYLOAD(double, DOUBLE, dValue)
#ifdef __APPLE__
    /* There int64_t is long long, and size_t would match nothing. */
    __CUPEL_NVTX_PAYLOAD(long, INT64, llValue)
    __CUPEL_NVTX_PAYLOAD(unsigned long, UNSIGNED_INT64, ullValue)
#endif
#undef __CUPEL_NVTX_PAYLOAD
    constexpr payload(nvtxPayloadType_t type, const value_type &value) noexcept
        : type_(type), value_(value)
    {
    }

    constexpr value_type get_value() const noexcept { return value_; }
    constexpr nvtxPayloadType_t get_type() const noexcept { return type_; }

  private:
    nvtxPayloadType_t type_;
    value_type value_;
};

/* Takes a category, a color, a payload and a message, in any order. Of two of a kind, the first
 * counts. */
class event_attributes
{
  public:
    using value_type = nvtxEventAttributes_t;
    constexpr event_attributes() noexcept
        : attributes_{NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE, 0, 0, 0, 0, 0, {0}, 0, {nullptr}}
    {
    }

    template <typename... Rest>
    __CUPEL_NVTX_CONSTEXPR explicit event_attributes(const category &first,
                                                     const Rest &...rest) noexcept
        : event_attributes(rest...)
    {
        attributes_.category = first.get_id();
    }
    template <typename... Rest>
    __CUPEL_NVTX_CONSTEXPR explicit event_attributes(const color &first,
                                                     const Rest &...rest) noexcept
        : event_attributes(rest...)
    {
        attributes_.colorType = first.get_type();
        attributes_.color = first.get_value();
    }
    template <typename... Rest>
    __CUPEL_NVTX_CONSTEXPR explicit event_attributes(const payload &first,
                                                     const Rest &...rest) noexcept
        : event_attributes(rest...)
    {
        attributes_.payloadType = first.get_type();
        attributes_.payload = first.get_value();
    }
    template <typename... Rest>
    __CUPEL_NVTX_CONSTEXPR explicit event_attributes(const message &first,
                                                     const Rest &...rest) noexcept
        : event_attributes(rest...)
    {
        attributes_.messageType = first.get_type();
        attributes_.message = first.get_value();
    }

    constexpr const value_type *get() const noexcept { return &attributes_; }

  private:
    value_type attributes_;
};

/* A pushed range, which its thread ends. */
template <typename D = domain::global> class scoped_range_in
{
  public:
    explicit scoped_range_in(const event_attributes &attributes) noexcept
    {
        nvtxDomainRangePushEx(domain::get<D>(), attributes.get());
    }
    template <typename... Attributes>
    explicit scoped_range_in(const Attributes &...attributes) noexcept
        : scoped_range_in(event_attributes(attributes...))
    {
    }
    scoped_range_in() noexcept : scoped_range_in(event_attributes()) {}
    ~scoped_range_in() noexcept { nvtxDomainRangePop(domain::get<D>()); }

    scoped_range_in(const scoped_range_in &) = delete;
    scoped_range_in &operator=(const scoped_range_in &) = delete;
    void *operator new(std::size_t) = delete;
};
using scoped_range = scoped_range_in<>;

struct range_handle {
    using value_type = nvtxRangeId_t;
    constexpr range_handle() noexcept = default;
    constexpr range_handle(std::nullptr_t) noexcept {}
    constexpr explicit range_handle(value_type id) noexcept : id_(id) {}
    constexpr explicit operator bool() const noexcept { return id_ != 0; }
    constexpr value_type get_value() const noexcept { return id_; }

  private:
    value_type id_ = 0;
};

constexpr bool operator==(range_handle left, range_handle right) noexcept
{
    return left.get_value() == right.get_value();
}

constexpr bool operator!=(range_handle left, range_handle right) noexcept
{
    return !(left == right);
}

template <typename D = domain::global, typename... Attributes>
range_handle start_range_in(const Attributes &...attributes) noexcept
{
    return range_handle(
        nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(attributes...).get()));
}

template <typename... Attributes> range_handle start_range(const Attributes &...attributes) noexcept
{
    return start_range_in<domain::global>(attributes...);
}

template <typename D = domain::global> void end_range_in(range_handle range) noexcept
{
    nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}

inline void end_range(range_handle range) noexcept
{
    end_range_in<domain::global>(range);
}

/* A range that can be moved, and ended on another thread. */
template <typename D = domain::global> class unique_range_in
{
  public:
    template <typename... Attributes>
    explicit unique_range_in(const Attributes &...attributes) noexcept
        : range_(start_range_in<D>(attributes...))
    {
    }
    unique_range_in() noexcept : range_(start_range_in<D>()) {}
    unique_range_in(unique_range_in &&other) noexcept { std::swap(range_, other.range_); }
    unique_range_in &operator=(unique_range_in &&other) noexcept
    {
        unique_range_in taken(std::move(other));
        std::swap(range_, taken.range_);
        return *this;
    }
    ~unique_range_in() noexcept
    {
        if (range_)
            end_range_in<D>(range_);
    }

  private:
    range_handle range_;
};
using unique_range = unique_range_in<>;

template <typename D = domain::global, typename... Attributes>
void mark_in(const Attributes &...attributes) noexcept
{
    nvtxDomainMarkEx(domain::get<D>(), event_attributes(attributes...).get());
}

template <typename... Attributes> void mark(const Attributes &...attributes) noexcept
{
    mark_in<domain::global>(attributes...);
}

namespace detail
{

template <typename D> class function_range
{
  public:
    function_range(bool wanted, const registered_string_in<D> &name) noexcept : pushed_(wanted)
    {
        if (wanted)
            nvtxDomainRangePushEx(domain::get<D>(), event_attributes(name).get());
    }
    ~function_range() noexcept
    {
        if (pushed_)
            nvtxDomainRangePop(domain::get<D>());
    }
    function_range(const function_range &) = delete;
    function_range &operator=(const function_range &) = delete;

  private:
    const bool pushed_;
};

} // namespace detail
} // namespace v1
} // namespace nvtx3

#undef __CUPEL_NVTX_CONSTEXPR

/* A range that is named after the enclosing function, and lasts to the end of the scope. */
#define NVTX3_V1_FUNC_RANGE_IF_IN(D, condition)                                                   \
    static const ::nvtx3::v1::registered_string_in<D> __cupel_nvtx_function(__func__);            \
    const ::nvtx3::v1::detail::function_range<D> __cupel_nvtx_range(static_cast<bool>(condition), \
                                                                    __cupel_nvtx_function);
#define NVTX3_V1_FUNC_RANGE_IN(D) NVTX3_V1_FUNC_RANGE_IF_IN(D, true)
#define NVTX3_V1_FUNC_RANGE_IF(condition) \
    NVTX3_V1_FUNC_RANGE_IF_IN(::nvtx3::v1::domain::global, condition)
#define NVTX3_V1_FUNC_RANGE() NVTX3_V1_FUNC_RANGE_IF(true)

#define NVTX3_FUNC_RANGE_IF_IN NVTX3_V1_FUNC_RANGE_IF_IN
#define NVTX3_FUNC_RANGE_IN NVTX3_V1_FUNC_RANGE_IN
#define NVTX3_FUNC_RANGE_IF NVTX3_V1_FUNC_RANGE_IF
#define NVTX3_FUNC_RANGE NVTX3_V1_FUNC_RANGE

#endif
