#pragma once

#include <bayestext/core/state.hpp>

#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Values as bytes, for another process. A value is plain bytes, a vector or span of such, or
/// anything that a `State` takes.
class Message : State::Store {
 public:
  using Carry = FunctionRef<void(Message&)>;

  static std::string pack(Carry carry) {
    Message message({}, false);
    carry(message);
    return std::move(message.bytes_);
  }

  static void unpack(std::string bytes, Carry carry) {
    Message message(std::move(bytes), true);
    carry(message);
  }

  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      transfer({reinterpret_cast<std::byte*>(&value), sizeof value});
    } else {
      State(*this, loading_)("value", value);
    }
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void operator()(std::span<T>& values) {
    transfer(std::as_writable_bytes(values));
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void operator()(std::vector<T>& values) {
    values.resize(open({}, {}, std::ssize(values)));
    transfer({reinterpret_cast<std::byte*>(values.data()), values.size() * sizeof(T)});
  }

 private:
  Message(std::string bytes, bool loading) : bytes_(std::move(bytes)), loading_(loading) {}

  Index open(const std::string& /*name*/, State::Type /*type*/, Index count) override {
    (*this)(count);
    return count;
  }

  void transfer(std::span<std::byte> bytes) override {
    auto* text = reinterpret_cast<char*>(bytes.data());
    if (loading_) {
      require_size("a message", static_cast<Index>(bytes_.copy(text, bytes.size(), at_)),
                   std::ssize(bytes));
      at_ += bytes.size();
    } else {
      bytes_.append(text, bytes.size());
    }
  }

  [[nodiscard]] Index arrays() const override { return std::ssize(bytes_); }

  std::string bytes_;
  std::size_t at_ = 0;
  bool loading_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
