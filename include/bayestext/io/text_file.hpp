#pragma once

#include <bayestext/core/remarks.hpp>
#include <bayestext/io/file_bytes.hpp>
#include <bayestext/io/shared_path.hpp>
#include <bayestext/io/strings.hpp>

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <string>
#include <string_view>
#include <system_error>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// What all readers take.
struct ReadOptions {
  /// Of files without a byte-order mark, by any name that ICU knows; empty for UTF-8.
  std::string encoding = {};
  /// Gets what the reader skipped or repaired. Each process has those of its own files.
  Remarks* remarks = nullptr;
};

/// A file to read. A plain path stands for one with the default options.
struct InputFile {
  template <std::convertible_to<Path> Name>
  InputFile(Name name, ReadOptions how = {}) : path(std::move(name)), options(std::move(how)) {}

  Path path;
  ReadOptions options;
};

/// A file in memory, unpacked and as UTF-8. Bytes that are no text are refused where they are used,
/// so that one in a column that nobody reads does no harm.
class TextFile {
 public:
  explicit TextFile(const InputFile& file)
      : name_(file.path.string()), remarks_(file.options.remarks), text_(read_bytes(file.path)) {
    UErrorCode status = U_ZERO_ERROR;
    const char* marked = ucnv_detectUnicodeSignature(
        text_.data(), static_cast<int>(std::min<std::size_t>(text_.size(), 4)), nullptr, &status);
    const std::string encoding = marked != nullptr ? marked : file.options.encoding;
    if (!encoding.empty() && ucnv_compareNames(encoding.c_str(), "UTF-8") != 0) decode(encoding);
    if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    all_text_ = first_bad_byte(text_) == text_.size();
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  /// Whether every byte is part of UTF-8 text.
  [[nodiscard]] bool all_text() const { return all_text_; }

  void remark(const std::string& what, Index count = 1) const { add_remark(remarks_, what, count); }

  template <class... Parts>
  [[noreturn]] void fail_at(Index line, const Parts&... parts) const {
    fail(name_, ", line ", line, ": ", parts...);
  }

  /// `part` is of this file, and starts on `line`.
  void require_text(std::string_view part, Index line = 1) const {
    const std::size_t bad = all_text_ ? part.size() : first_bad_byte(part);
    if (bad == part.size()) return;
    fail_at(line + count_line_ends(part.substr(0, bad)), "has the byte ",
            static_cast<int>(static_cast<unsigned char>(part[bad])),
            "; expected UTF-8 text, or the file's encoding, as in --encoding ",
            part[bad] == 0 ? "utf-16le" : "windows-1252");
  }

  /// Calls `visit(number, line)`, counting from 1.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    require_text(text_);
    std::string_view rest = text_;
    for (Index number = 1; !rest.empty(); ++number) visit(number, take_line(rest));
  }

 private:
  void decode(const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer from(ucnv_open(encoding.c_str(), &status));
    const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    if (U_FAILURE(status) != 0)
      fail("the encoding is ", shown(encoding), "; expected one such as windows-1252 or utf-16le");
    std::array<UChar, 1024> pivot{};
    UChar* pivot_read = pivot.data();
    UChar* pivot_written = pivot.data();
    const char* next = text_.data();
    const char* end = next + text_.size();
    bool done = false;
    std::string decoded = detail::read_all(name_, 0, [&](char* out, std::size_t most) {
      if (done) return std::size_t{0};
      char* written = out;
      // ICU takes at most 2 GiB at once.
      const char* stop = next + std::min<Index>(end - next, Index{1} << 30U);
      status = U_ZERO_ERROR;
      ucnv_convertEx(to.getAlias(), from.getAlias(), &written, out + most, &next, stop,
                     pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), 0,
                     static_cast<UBool>(stop == end), &status);
      done = status != U_BUFFER_OVERFLOW_ERROR;
      return static_cast<std::size_t>(written - out);
    });
    if (U_FAILURE(status) != 0)
      fail_at(1 + count_line_ends(decoded), "has bytes that are no text; expected ", encoding);
    text_ = std::move(decoded);
  }

  std::string name_;
  Remarks* remarks_;
  std::string text_;
  bool all_text_ = true;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
