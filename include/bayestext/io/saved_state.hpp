#pragma once

// The file format of saved runs and models, which docs/saved_runs.md describes.

#include <bayestext/core/state.hpp>
#include <bayestext/io/file_bytes.hpp>
#include <bayestext/io/output_file.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Lists values, as a `state` member does.
using Describe = std::function<void(State&)>;

namespace detail {

static_assert(std::endian::native == std::endian::little, "saved files are little-endian");
inline constexpr std::string_view state_magic =
    "\x89"
    "BAYES\r\n";
inline constexpr std::size_t state_chunk = 1U << 18U;

class SharedStore : public State::Store {
 public:
  explicit SharedStore(const Team& team) : team_(team) {}

  [[nodiscard]] Index parts() const override { return team_.ranks(); }
  [[nodiscard]] Index part() const override { return team_.rank(); }
  [[nodiscard]] std::vector<Index> each(Index value) const override { return team_.each(value); }

 protected:
  Team team_;
};

class StateWriter : public SharedStore {
 public:
  explicit StateWriter(const SharedPath& path)
      : SharedStore(path.team),
        file_(path),
        slices_(path, [this](std::string_view bytes) { add(bytes); }),
        buffer_(state_magic) {
    put(state_format_version);
  }

  Index open(const std::string& name, State::Type type, Index count) override {
    const auto [entry, is_new] = common_crcs_.emplace(name, 0);
    if (!is_new) fail("the state has \"", name, "\" twice; expected distinct names");
    common_crc_ = &entry->second;
    put(static_cast<std::uint16_t>(
        require_between<Index>("a state's name's length", std::ssize(name), 1, 4096)));
    buffer_ += name;
    put(type);
    put(count);
    return count;
  }

  void transfer(std::span<std::byte> bytes) override {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (in_slice_) {
      slices_.write(text);
      return;
    }
    if (!team_.alone() && !text.empty()) *common_crc_ = add_crc(*common_crc_, text);
    add(text);
  }

  void in_slice(Index /*offset*/, FunctionRef<void()> transfers) override {
    in_slice_ = true;
    transfers();
    slices_.drain();
    in_slice_ = false;
  }

  [[nodiscard]] Index arrays() const override { return 0; }

  void finish() {
    require_ranks_to_agree();
    put(std::uint16_t{0});
    flush();
    put(crc_);
    flush();
    file_.finish_durably();
  }

 private:
  template <class Plain>
  void put(const Plain& value) {
    buffer_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  void add(std::string_view bytes) {
    for (std::size_t done = 0; done < bytes.size(); done += state_chunk) {
      buffer_ += bytes.substr(done, state_chunk);
      if (buffer_.size() >= state_chunk) flush();
    }
  }

  void flush() {
    crc_ = add_crc(crc_, buffer_);
    file_.write(buffer_);
    buffer_.clear();
  }

  /// Only the first rank's copy of a common array is saved, so another's difference would be lost.
  void require_ranks_to_agree() const {
    std::map<std::string, std::uint32_t> first;
    std::string differing;
    const auto compare = [&] {
      for (const auto& [name, crc] : common_crcs_) {
        if (first.emplace(name, crc).first->second != crc && differing.empty()) differing = name;
      }
    };
    team_.reduce(compare, first, differing);
    if (differing.empty()) return;
    fail("the ranks differ in ", differing,
         "; expected the same on all, or state.spread for what belongs to contexts");
  }

  OutputFile file_;
  Funnel slices_;
  bool in_slice_ = false;
  std::string buffer_;
  std::map<std::string, std::uint32_t> common_crcs_;
  std::uint32_t* common_crc_ = nullptr;
  std::uint32_t crc_ = 0;
};

}  // namespace detail

/// The CRC-32 of the next `bytes` of a stream, or of all that is left of it.
inline std::uint32_t checksum(std::istream& in, Index bytes) {
  std::string chunk(std::min<Index>(bytes, detail::state_chunk), '\0');
  std::uint32_t crc = 0;
  for (; bytes > 0 && in; bytes -= in.gcount()) {
    in.read(chunk.data(), std::min(bytes, std::ssize(chunk)));
    crc = add_crc(crc, std::string_view(chunk).substr(0, in.gcount()));
  }
  return crc;
}

inline std::uint32_t checksum(const Path& path) {
  std::ifstream in(path, std::ios::binary);
  return checksum(in, std::numeric_limits<Index>::max());
}

/// Whether the file starts as those do that `save_state` writes.
inline bool is_saved_state(const Path& path) {
  std::string start(detail::state_magic.size(), '\0');
  if (std::filesystem::is_regular_file(path))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == detail::state_magic;
}

/// Replaces `path` in one step, once the new file is whole and on the disk.
inline void save_state(const SharedPath& path, const Describe& describe) {
  detail::StateWriter writer(path);
  State state(writer, false);
  describe(state);
  writer.finish();
}

/// A saved file that has been found whole. Its parts can be loaded in any order.
class SavedState : detail::SharedStore {
 public:
  explicit SavedState(const SharedPath& file)
      : SharedStore(file.team), name_(file.path.string()), in_(file.path, std::ios::binary) {
    std::error_code error;
    size_ = static_cast<Index>(std::filesystem::file_size(file.path, error));
    if (error || !in_)
      fail(name_, ": cannot be opened (", error ? error.message() : last_error(), ")");
    std::string magic(std::min(std::ssize(detail::state_magic), size_), '\0');
    read(std::as_writable_bytes(std::span(magic)));
    if (!detail::state_magic.starts_with(magic)) {
      fail(name_, ": is altered or of another kind; expected a file that bayestext saved");
    }
    format_ = get<std::uint32_t>();
    if (format_ > state_format_version) {
      fail(name_, ": has the format version ", format_,
           ", so it is altered or from a newer bayestext; expected at most ", state_format_version);
    }
    while (index_next()) {
    }
    const Index body = at_;
    const auto saved_crc = get<std::uint32_t>();
    in_.seekg(0);
    if (team_.any(at_ != size_ || (team_.is_first() && checksum(in_, body) != saved_crc))) {
      fail(name_, ": has been altered; expected its checksum to match");
    }
  }

  /// Whether it holds `name`, or anything under it.
  [[nodiscard]] bool has(const std::string& name) const {
    const auto under = arrays_.lower_bound(name + '/');
    return arrays_.contains(name) ||
           (under != arrays_.end() && under->first.starts_with(name + '/'));
  }

  /// After an error, values may be partly replaced.
  void load(const Describe& describe) {
    State state(*this, true);
    try {
      describe(state);
    } catch (const Error& error) {
      fail(name_, ": ", error.what());
    }
  }

 private:
  struct Array {
    State::Type type;
    Index count;
    Index offset;
  };

  [[noreturn]] void cut_short() const {
    fail(name_, ": is cut short or altered, at ", size_, " bytes; expected the whole file");
  }

  void read(std::span<std::byte> bytes) {
    at_ += std::ssize(bytes);
    if (!in_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) cut_short();
  }

  template <class Plain>
  Plain get() {
    Plain value{};
    read(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  bool index_next() {
    std::string name(get<std::uint16_t>(), '\0');
    if (name.empty()) return false;
    read(std::as_writable_bytes(std::span(name)));
    const auto type = get<State::Type>();
    const auto count = get<Index>();
    const Index width = type[1] - '0';
    if (width < 1 || count < 0 || count > (size_ - at_) / width) cut_short();
    arrays_[name] = {type, count, at_};
    in_.seekg(at_ += count * width);
    return true;
  }

  Index open(const std::string& name, State::Type type, Index /*count*/) override {
    const auto entry = arrays_.find(name);
    if (entry == arrays_.end() || entry->second.type != type) {
      fail("holds no ", name, " of type ", type[0], type[1],
           "; expected a file saved from the same kind of model and run");
    }
    in_.seekg(at_ = entry->second.offset);
    return entry->second.count;
  }

  void transfer(std::span<std::byte> bytes) override { read(bytes); }

  void in_slice(Index offset, FunctionRef<void()> transfers) override {
    in_.seekg(at_ += offset);
    transfers();
  }

  [[nodiscard]] Index arrays() const override { return std::ssize(arrays_); }
  [[nodiscard]] std::uint32_t format() const override { return format_; }

  std::string name_;
  std::ifstream in_;
  std::uint32_t format_ = 0;
  Index size_ = 0;
  Index at_ = 0;
  std::map<std::string, Array> arrays_;
};

namespace detail {

template <class... Objects>
Describe in_order(Objects&... objects) {
  return [&](State& state) {
    Index place = 0;
    (state(std::to_string(place++), objects), ...);
  };
}

}  // namespace detail

/// Saves `Stateful` objects, such as a model with its fit and observers, or an `Inferrer`.
template <class... Objects>
void save(const SharedPath& path, const Objects&... objects) {
  // One member serves both directions, and changes nothing when it saves.
  save_state(path, detail::in_order(const_cast<Objects&>(objects)...));
}

/// Loads into objects that were made as the saved ones were, and are given in the same order.
template <class... Objects>
void load(const SharedPath& path, Objects&... objects) {
  SavedState(path).load(detail::in_order(objects...));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
