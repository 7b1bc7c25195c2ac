#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/splitmix.hpp>

#include <algorithm>
#include <array>
#include <bit>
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

namespace bayestext::inline BAYESTEXT_WIDTH {

class State;

/// Of the files that this release saves. It opens those of every earlier one.
inline constexpr std::uint32_t state_format_version = 6;

/// Lists what it needs to go on, once, for saving and for loading:
///
///     void state(State& state) { state("rho", rho_); }
///
/// It must write nothing unless `state.loading()`, since const objects are saved through it.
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
    /// Calls `transfers` for this process's slice of the array, which starts `offset` bytes in.
    virtual void in_slice(Index /*offset*/, FunctionRef<void()> transfers) { transfers(); }
    /// The processes that share the store: their number, this one's place, and their `value`s.
    [[nodiscard]] virtual Index parts() const { return 1; }
    [[nodiscard]] virtual Index part() const { return 0; }
    [[nodiscard]] virtual std::vector<Index> each(Index value) const { return {value}; }
    /// The arrays that can be loaded; 0 when saving.
    [[nodiscard]] virtual Index arrays() const = 0;
    [[nodiscard]] virtual std::uint32_t format() const { return state_format_version; }
  };

  State(Store& store, bool loading) : store_(&store), loading_(loading) {}

  /// Whether values are being replaced, so that what follows from them must be recomputed.
  [[nodiscard]] bool loading() const { return loading_; }
  /// The store's format version. A value that a later one added is not there to load.
  [[nodiscard]] std::uint32_t format() const { return store_->format(); }

  /// Takes numbers, strings, Eigen arrays, `Stateful` objects, and vectors, maps, pairs and
  /// optionals of them. A span, or an Eigen array that is not empty, keeps its shape.
  template <class T>
  void operator()(std::string_view name, T&& value) {
    within(name, [&] { carry(value); });
  }

  /// Calls `describe` with `name` before the names that it uses.
  void within(std::string_view name, FunctionRef<void()> describe) {
    const std::size_t outer = path_.size();
    (path_ += outer > 0 && !name.empty() ? "/" : "") += name;
    describe();
    path_.resize(outer);
  }

  /// Carries numbers that belong to contexts, tokens or series, of which each process holds
  /// its own. They are saved as one array, so any number of processes load them. `value` keeps its
  /// size. A table is cut between its rows, or between its columns if it is column-major.
  template <class T>
  void spread(std::string_view name, T&& value) {
    divided(store_->parts(), [&] { (*this)(name, value); });
  }

  /// Calls `describe` with all lists divided among `parts` processes: the store's, or this one.
  void divided(Index parts, FunctionRef<void()> describe) {
    if (parts > 1) require_parts(parts);
    const Index outer = std::exchange(parts_, parts);
    describe();
    parts_ = outer;
  }

  void require_parts(Index parts) const {
    if (parts == store_->parts()) return;
    fail("a value of ", parts, " processes came with a file of ", store_->parts(),
         "; expected both on the same ones");
  }

  /// This process's even share of `size` items of a divided list.
  [[nodiscard]] Range share_of(Index size) const {
    return even_part(size, parts_, parts_ > 1 ? store_->part() : 0);
  }

  /// A measurement that differs between processes. The first one's is saved.
  void measured(std::string_view name, double& value) {
    auto first = std::bit_cast<double>(store_->each(std::bit_cast<Index>(value)).front());
    (*this)(name, first);
    if (loading_) value = first;
  }

  /// A list of numbers, of which loading gives this process the slice `own(saved size)`.
  template <class Numbers>
  void slice(std::string_view name, Numbers& values, FunctionRef<Range(Index)> own) {
    using Number = Numbers::value_type;
    within(name, [&] {
      const Index count =
          store_->open(path_, type_of<Number>(), place(std::ssize(values), parts_).all);
      const Range range = loading_ ? own(count) : Range{0, std::ssize(values)};
      if (range.begin < 0 || range.size() < 0 || range.end > count) {
        fail("holds ", count, " values of ", path_, "; expected ", range.end);
      }
      if (loading_) values.resize(range.size());
      transfer<Number>(parts_, range.begin,
                       [&] { store_->transfer(std::as_writable_bytes(std::span(values))); });
    });
  }

  /// Where items that lie end to end start, from 0, and then the end of the last. Loading gives
  /// each process about as many items, and returns the slice of the store's values that they cover.
  Range starts(std::string_view name, std::vector<Index>& starts, bool saves_zero = true) {
    const Index omitted = saves_zero ? 0 : 1;
    std::vector<Index> saved(starts.begin() + (parts_ == 1 || store_->part() == 0 ? omitted : 1),
                             starts.end());
    for (const Index before = place(starts.back(), parts_).before; Index& start : saved)
      start += before;
    Range own;
    slice(name, saved, [&](Index count) {
      own = share_of(count + omitted - 1);
      return Range{std::max<Index>(own.begin - omitted, 0), own.end + 1 - omitted};
    });
    if (!loading_) return {};
    if (own.begin < omitted) saved.insert(saved.begin(), 0);
    if (saved.empty() || saved.front() < 0 || !std::ranges::is_sorted(saved)) {
      fail("holds ", path_, '/', name, " out of order; expected rising values");
    }
    starts = saved;
    for (Index& start : starts) start -= saved.front();
    return {saved.front(), saved.back()};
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

  /// Whether the store holds the settings that only sampling on depends on, such as hyperpriors.
  [[nodiscard]] bool checks_sampling() const { return format() >= 2 && !fitted_; }

  /// Calls `describe` for a prior that is only to be applied to other data, and learns no more.
  void fitted(FunctionRef<void()> describe) {
    const bool outer = std::exchange(fitted_, true);
    describe();
    fitted_ = outer;
  }

  /// Checks that a hyperparameter is learned, or fixed, as it was. If it is learned, this calls
  /// `same_prior` under its name.
  void same_rule(std::string_view name, bool learned, FunctionRef<void()> same_prior) {
    if (!checks_sampling()) return;
    within(name, [&] {
      bool saved = learned;
      (*this)("learned", saved);
      if (saved != learned) {
        fail("was saved with ", path_, saved ? " learned" : " fixed", "; expected it ",
             learned ? "learned" : "fixed");
      }
      if (learned) same_prior();
    });
  }

  /// Checks `value(i)` for `count` values that belong to contexts or tokens, by a hash that any
  /// number of processes agrees on. It rounds off the last bits, in which maths libraries differ.
  void same_spread(std::string_view name, Index count, FunctionRef<float(Index)> value,
                   std::string_view cause) {
    const auto first = static_cast<std::uint64_t>(place(count, store_->parts()).before);
    std::uint64_t own = 0;
    for (Index i = 0; i < count; ++i) {
      const std::uint64_t rounded = (std::bit_cast<std::uint32_t>(value(i)) + 32U) >> 6U;
      std::uint64_t key = ((first + static_cast<std::uint64_t>(i)) << 26U) | rounded;
      if (rounded != 0) own += splitmix(key);
    }
    own = static_cast<std::uint64_t>(place(static_cast<Index>(own), store_->parts()).all);
    within(name, [&] {
      std::uint64_t saved = own;
      carry(saved);
      if (saved != own) fail("was saved with other ", path_, "; expected the same ", cause);
    });
  }

  /// Carries a table of `own` shape, whose rows `row(i)` gives as spans. If that shape is empty,
  /// loading calls `reshape` with the saved one. Processes divide it along the side `cut`.
  template <class Number>
  void table(std::array<Index, 2> own, FunctionRef<void(std::array<Index, 2>)> reshape,
             FunctionRef<std::span<Number>(Index)> row, Index cut = 0) {
    std::array<Index, 2> shape = own;
    shape[cut] = place(own[cut], parts_).all;
    std::array<Index, 2> saved = shape;
    within("shape", [&] { carry_numbers(std::span<Index>(saved), 1); });
    const Index count = store_->open(path_, type_of<Number>(), shape[0] * shape[1]);
    const bool whole = saved[1] > 0 ? count % saved[1] == 0 && count / saved[1] == saved[0]
                                    : count == 0 && saved[1] == 0 && saved[0] >= 0 && saved[0] <= 1;
    if (loading_ && (!whole || (saved != shape && (shape[0] * shape[1] > 0 || parts_ > 1)))) {
      fail("holds ", path_, " as ", saved[0], " by ", saved[1], "; expected ", shape[0], " by ",
           shape[1]);
    }
    if (count == 0) return;
    if (saved != shape) reshape(own = saved);
    transfer<Number>(parts_, place(own[0] * own[1], parts_).before, [&] {
      for (Index i = 0; i < own[0]; ++i) store_->transfer(std::as_writable_bytes(row(i)));
    });
  }

 private:
  struct Place {
    Index before = 0;
    Index all = 0;
  };

  /// Of this process's `size` items, if `parts` processes have some. The sum wraps, as a hash
  /// needs.
  [[nodiscard]] Place place(Index size, Index parts) const {
    if (parts == 1) return {0, size};
    const std::vector<Index> sizes = store_->each(size);
    std::array<std::uint64_t, 2> sums{};
    for (Index i = 0; i < parts; ++i)
      sums[i < store_->part() ? 0 : 1] += static_cast<std::uint64_t>(sizes[i]);
    return {static_cast<Index>(sums[0]), static_cast<Index>(sums[0] + sums[1])};
  }

  template <class Number>
  void transfer(Index parts, Index before, FunctionRef<void()> transfers) {
    parts == 1 && before == 0 ? transfers()
                              : store_->in_slice(before * Index{sizeof(Number)}, transfers);
  }

  template <class Number>
  void carry_numbers(std::span<Number> values, Index parts) {
    const auto [before, all] = place(std::ssize(values), parts);
    const Index count = store_->open(path_, type_of<Number>(), all);
    if (count != all) fail("holds ", count, " values of ", path_, "; expected ", all);
    transfer<Number>(parts, before, [&] { store_->transfer(std::as_writable_bytes(values)); });
  }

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
      carry_numbers(std::span(&value, 1), 1);
    } else if constexpr (requires { value.outerSize(); }) {
      table<typename T::Scalar>(
          {value.outerSize(), value.innerSize()},
          [&](std::array<Index, 2> shape) {
            if (T::IsVectorAtCompileTime) require_size(path_ + "'s columns", shape[0], 1);
            value.resize(shape[T::IsRowMajor ? 0 : 1], shape[T::IsRowMajor ? 1 : 0]);
          },
          [&](Index i) {
            return std::span(value.data() + (i * value.innerSize()), value.innerSize());
          },
          T::IsVectorAtCompileTime ? 1 : 0);
    } else {
      static_assert(Stateful<T>,
                    "to be saved, this type needs a member void state(bayestext::State&)");
      value.state(*this);
    }
  }

  template <class T>
  void carry(std::span<T>& values) {
    if constexpr (std::is_arithmetic_v<T>) {
      carry_numbers(values, parts_);
    } else {
      same("size", std::ssize(values));
      for (Index i = 0; T& value : values) (*this)(std::to_string(i++), value);
    }
  }

  template <class Numbers>
  void carry_resizing(Numbers& values) {
    if (parts_ == 1) {
      slice({}, values, [](Index count) { return Range{0, count}; });
    } else {
      carry_numbers(std::span(values), parts_);
    }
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
      for (Index i = 0; T& value : values) (*this)(std::to_string(i++), value);
    }
  }

  void carry(std::vector<std::string>& texts) {
    std::vector<Index> starts{0};
    starts.reserve(texts.size() + 1);
    std::string all;
    for (const std::string& text : texts) starts.push_back(std::ssize(all += text));
    const Range own = this->starts("ends", starts, false);
    slice({}, all, [&](Index) { return own; });
    if (!loading_) return;
    texts.resize(starts.size() - 1);
    for (std::size_t i = 0; i < texts.size(); ++i)
      texts[i] = all.substr(starts[i], starts[i + 1] - starts[i]);
  }

  template <class T>
  void carry(std::optional<T>& value) {
    bool present = value.has_value();
    (*this)("present", present);
    if (!present) {
      if (loading_) value.reset();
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
  bool fitted_ = false;
  Index parts_ = 1;  // Of the lists that are being carried.
  std::string path_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
