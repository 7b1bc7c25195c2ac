#pragma once

#include <bayestext/io/text_file.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::io {

/// Splits text into records of fields, with the quoting of RFC 4180. Tab-separated files are as
/// often written with no quoting at all, so there a quote that cannot open a field is plain text.
class Records {
 public:
  Records(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// Tells how many fields a record has, which settles whether a quote is plain text.
  void expect_fields(Index count) { expected_ = count; }

  /// Moves to the next record that is not blank. False at the end of the file.
  bool next() {
    while (at_ < text_.size()) {
      line_ = next_line_;
      size_ = 0;
      for (bool more = true; more; ++at_) {
        read_field();
        more = at_ < text_.size() && text_[at_] == separator_;
      }
      ++next_line_;
      if (std::any_of(fields_.begin(), fields_.begin() + size_,
                      [](const auto& f) { return !trim(f).empty(); })) {
        return true;
      }
    }
    return false;
  }

  /// Where the record starts.
  [[nodiscard]] Index line() const { return line_; }
  [[nodiscard]] Index size() const { return size_; }
  /// Without surrounding white space; empty past the record's end.
  [[nodiscard]] std::string_view operator[](Index field) const {
    return field < size_ ? trim(fields_[field]) : std::string_view();
  }
  [[nodiscard]] std::string_view untrimmed(Index field) const {
    return field < size_ ? fields_[field] : std::string_view();
  }
  /// Whether the record has a quote that opens a field and is not closed as RFC 4180 asks.
  [[nodiscard]] bool malformed() const { return malformed_line_ == line_; }

 private:
  static constexpr auto none = std::string_view::npos;

  [[nodiscard]] bool ends_field(std::size_t i) const {
    return i >= text_.size() || text_[i] == separator_ || text_[i] == '\n';
  }
  [[nodiscard]] std::size_t after_spaces(std::size_t i) const {
    return std::min(text_.find_first_not_of(' ', i), text_.size());
  }

  /// The quote that closes a field opened at `open`, or `none`.
  [[nodiscard]] std::size_t closing_quote(std::size_t open) const {
    std::size_t close = text_.find('"', open + 1);
    while (close != none && text_.substr(close).starts_with("\"\"")) {
      close = text_.find('"', close + 2);
    }
    if (close == none || !ends_field(after_spaces(close + 1))) return none;
    if (separator_ != '\t' || text_.substr(open, close - open).find('\t') == none) return close;
    // If the line that it would close on is a whole record by itself, two stray quotes have met.
    const std::size_t begin = text_.rfind('\n', close) + 1;
    const std::string_view line = text_.substr(begin, text_.find('\n', close) - begin);
    return std::ranges::count(line, '\t') + 1 == expected_ ? none : close;
  }

  void read_field() {
    if (size_ == std::ssize(fields_)) fields_.emplace_back();
    std::string& field = fields_[size_++];
    const std::size_t open = after_spaces(at_);
    const bool opens = text_.substr(open).starts_with('"');
    const std::size_t close = opens ? closing_quote(open) : none;
    if (close == none) {
      if (opens && separator_ != '\t') malformed_line_ = line_;
      const std::size_t begin = at_;
      while (!ends_field(at_)) ++at_;
      field = text_.substr(begin, at_ - begin);
      return;
    }
    field.clear();
    for (std::size_t i = open + 1; i < close; i += text_[i] == '"' ? 2 : 1) field += text_[i];
    next_line_ += std::ranges::count(field, '\n');
    at_ = after_spaces(close + 1);
  }

  std::string_view text_;
  char separator_;
  Index expected_ = 0;
  std::size_t at_ = 0;
  Index line_ = 0;
  Index next_line_ = 1;
  Index malformed_line_ = -1;
  std::vector<std::string> fields_;  // Kept from record to record, for their memory.
  Index size_ = 0;
};

}  // namespace bayestext::io
