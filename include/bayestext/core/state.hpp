#pragma once

#include <bayestext/core/error.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace bayestext {

class State;

/// Lists what it needs to go on, once, for saving and for loading:
///
///     void state(State& state) { state("rho", rho_); }
template <class T>
concept Stateful = requires(T& value, State& state) { value.state(state); };

/// Carries named values to or from a store of flat arrays, such as a file.
class State {
 public:
  /// As NumPy spells it: "f4" is a float of four bytes.
  using Type = std::array<char, 2>;

  class Store {
   public:
    virtual ~Store() = default;
    /// Starts an array. One that is being loaded ignores `count` and returns its own.
    virtual Index open(const std::string& name, Type type, Index count) = 0;
    /// Writes or reads its next bytes.
    virtual void transfer(std::span<std::byte> bytes) = 0;
    /// The arrays that can be loaded; 0 when saving.
    [[nodiscard]] virtual Index arrays() const = 0;
  };

  State(Store& store, bool loading) : store_(&store), loading_(loading) {}

  /// Whether values are being replaced, so that what follows from them must be recomputed.
  [[nodiscard]] bool loading() const { return loading_; }

  /// Takes numbers, strings, Eigen arrays, `Stateful` objects, and vectors, maps, pairs and
  /// optionals of them. A span, or an Eigen array that is not empty, keeps its shape.
  template <class T>
  void operator()(std::string_view name, T&& value) {
    const std::size_t outer = path_.size();
    (path_ += outer > 0 ? "/" : "") += name;
    carry(value);
    path_.resize(outer);
  }

  /// A value that loading checks, and does not replace.
  template <class T>
  void same(std::string_view name, const T& value) {
    T saved = value;
    (*this)(name, saved);
    if (saved != value)
      fail("was saved with ", path_, '/', name, " = ", saved, "; expected ", value);
  }

  /// A hyperparameter: replaced if it is learned, and else checked.
  void prior(std::string_view name, double& value, bool learned) {
    learned ? (*this)(name, value) : same(name, value);
    require_prior(name, value);
  }

  /// Carries a table of `shape`, whose rows `row(i)` gives as spans. If that shape is empty,
  /// loading calls `reshape` with the saved one.
  template <class Number, class Reshape, class Row>
  void table(std::array<Index, 2> shape, const Reshape& reshape, const Row& row) {
    std::array<Index, 2> saved = shape;
    (*this)("shape", std::span<Index>(saved));
    const Index count = store_->open(path_, type_of<Number>(), shape[0] * shape[1]);
    const bool whole = saved[1] > 0 ? count % saved[1] == 0 && count / saved[1] == saved[0]
                                    : count == 0 && saved[1] == 0 && saved[0] >= 0 && saved[0] <= 1;
    if (loading_ && (!whole || (saved != shape && shape[0] * shape[1] > 0))) {
      fail("holds ", path_, " as ", saved[0], " by ", saved[1], "; expected ", shape[0], " by ",
           shape[1]);
    }
    if (count == 0) return;
    if (saved != shape) reshape(saved);
    for (Index i = 0; i < saved[0]; ++i) store_->transfer(std::as_writable_bytes(row(i)));
  }

 private:
  template <class Number>
  static constexpr Type type_of() {
    constexpr char whole = std::is_signed_v<Number> && sizeof(Number) > 1 ? 'i' : 'u';
    return {std::floating_point<Number> ? 'f' : whole, '0' + sizeof(Number)};
  }

  template <class T>
  void carry(T& value) {
    if constexpr (std::same_as<T, bool>) {
      auto byte = static_cast<std::uint8_t>(value);
      carry(byte);
      if (loading_) value = byte != 0;
    } else if constexpr (std::is_arithmetic_v<T>) {
      std::span<T> one(&value, 1);
      carry(one);
    } else if constexpr (requires { value.outerSize(); }) {
      table<typename T::Scalar>(
          {value.outerSize(), value.innerSize()},
          [&](std::array<Index, 2> shape) {
            if (T::IsVectorAtCompileTime) require_size(path_ + "'s columns", shape[0], 1);
            value.resize(shape[T::IsRowMajor ? 0 : 1], shape[T::IsRowMajor ? 1 : 0]);
          },
          [&](Index i) {
            return std::span(value.data() + (i * value.innerSize()), value.innerSize());
          });
    } else {
      static_assert(Stateful<T>,
                    "to be saved, this type needs a member void state(bayestext::State&)");
      value.state(*this);
    }
  }

  template <class T>
  void carry(std::span<T>& values) {
    if constexpr (std::is_arithmetic_v<T>) {
      const Index count = store_->open(path_, type_of<T>(), std::ssize(values));
      if (count != std::ssize(values)) {
        fail("holds ", count, " values of ", path_, "; expected ", values.size());
      }
      store_->transfer(std::as_writable_bytes(values));
    } else {
      same("size", std::ssize(values));
      for (Index i = 0; T & value : values) (*this)(std::to_string(i++), value);
    }
  }

  template <class Numbers>
  void carry_resizing(Numbers& values) {
    values.resize(store_->open(path_, type_of<typename Numbers::value_type>(), std::ssize(values)));
    store_->transfer(std::as_writable_bytes(std::span(values)));
  }

  void carry(std::string& text) { carry_resizing(text); }

  template <class T>
  void carry(std::vector<T>& values) {
    if constexpr (std::is_arithmetic_v<T>) {
      carry_resizing(values);
    } else {
      Index size = std::ssize(values);
      (*this)("size", size);
      if (loading_) values.resize(require_between(path_ + "/size", size, 0, store_->arrays()));
      for (Index i = 0; T & value : values) (*this)(std::to_string(i++), value);
    }
  }

  void carry(std::vector<std::string>& texts) {
    std::vector<Index> ends;
    ends.reserve(texts.size());
    std::string all;
    for (const std::string& text : texts) ends.push_back(std::ssize(all += text));
    (*this)("ends", ends);
    carry(all);
    if (!loading_) return;
    texts.clear();
    for (Index begin = 0; const Index end : ends) {
      texts.push_back(
          all.substr(begin, require_between(path_ + "/ends", end, begin, std::ssize(all)) - begin));
      begin = end;
    }
  }

  template <class T>
  void carry(std::optional<T>& value) {
    bool present = value.has_value();
    (*this)("present", present);
    if (!present) {
      value.reset();
      return;
    }
    carry(value ? *value : value.emplace());
  }

  template <class First, class Second>
  void carry(std::pair<First, Second>& pair) {
    (*this)("first", pair.first);
    (*this)("second", pair.second);
  }

  template <class Key, class Value, class Less>
  void carry(std::map<Key, Value, Less>& map) {
    std::vector<Key> keys;
    std::vector<Value> values;
    for (const auto& [key, value] : map) {
      keys.push_back(key);
      values.push_back(value);
    }
    (*this)("keys", keys);
    (*this)("values", values);
    if (!loading_) return;
    require_size(path_ + "/values", std::ssize(values), std::ssize(keys));
    map.clear();
    for (std::size_t i = 0; i < keys.size(); ++i) map.emplace(keys[i], std::move(values[i]));
  }

  Store* store_;
  bool loading_;
  std::string path_;
};

}  // namespace bayestext
