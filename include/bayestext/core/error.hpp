#pragma once

#include <bayestext/core/types.hpp>

#include <cmath>
#include <functional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace bayestext {

/// Thrown for bad input. The message names the place, the value and what was expected.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace bayestext

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

/// Anything that a stream takes. Messages are many, and this way they share one body.
struct Printable {
  Printable(const char* text) : value(text), print(print_text) {}
  template <class T>
    requires(!std::is_convertible_v<const T&, const char*>)
  Printable(const T& own)
      : value(&own),
        print([](std::ostream& out, const void* any) { out << *static_cast<const T*>(any); }) {}

  static void print_text(std::ostream& out, const void* text) {
    out << static_cast<const char*>(text);
  }

  const void* value;
  void (*print)(std::ostream&, const void*);
};

[[gnu::noinline]] inline std::string print_all(std::initializer_list<Printable> parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  for (const Printable& part : parts) part.print(out, part.value);
  return out.str();
}

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(std::initializer_list<Printable> parts) {
  throw Error(print_all(parts));
}

}  // namespace detail

/// Joins text and numbers, whatever the global locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
  return detail::print_all({parts...});
}

/// `show(item)` for each item, with `separator` between them.
template <class Items, class Show = std::identity>
std::string joined(const Items& items, std::string_view separator = ", ", const Show& show = {}) {
  std::string text;
  for (bool first = true; const auto& item : items) {
    if (!std::exchange(first, false)) text += separator;
    text += show(item);
  }
  return text;
}

template <class... Parts>
[[noreturn, gnu::cold]] void fail(const Parts&... parts) {
  detail::raise({parts...});
}

/// Returns `value` if it lies in [low, high]. NaN never does.
template <class T>
T require_between(std::string_view name, T value, std::type_identity_t<T> low,
                  std::type_identity_t<T> high) {
  const bool inside = value >= low && value <= high;
  if (!inside) fail(name, " is ", value, "; expected a value from ", low, " to ", high);
  return value;
}

template <class T>
T require_at_least(std::string_view name, T value, std::type_identity_t<T> low) {
  const bool inside = value >= low && std::isfinite(static_cast<double>(value));
  if (!inside) fail(name, " is ", value, "; expected ", low, " or more");
  return value;
}

template <class T>
T require_positive(std::string_view name, T value) {
  const bool inside = value > 0 && std::isfinite(static_cast<double>(value));
  if (!inside) fail(name, " is ", value, "; expected a finite value above 0");
  return value;
}

template <class T>
T require_finite(std::string_view name, T value) {
  if (!std::isfinite(value)) fail(name, " is ", value, "; expected a finite value");
  return value;
}

/// Checks a pseudo-count or a variance of a model.
inline double require_prior(std::string_view name, double value) {
  return require_between(name, value, limits::smallest_prior, limits::largest_prior);
}

inline Index require_components(std::string_view name, Index value) {
  return require_between(name, value, 1, limits::components);
}

inline void require_size(std::string_view name, Index size, Index expected) {
  if (size != expected) fail(name, " has ", size, " entries; expected ", expected);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
