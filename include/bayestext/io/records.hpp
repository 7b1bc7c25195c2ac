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
  Records(std::string_view text, char separator, bool quoting = true)
      : text_(text), separator_(separator), quoting_(quoting) {}

  /// Tells how many fields a record has, which settles whether a quote is plain text.
  void expect_fields(Index count) { expected_ = count; }

  /// Moves to the next record that is not blank. False at the end of the file.
  bool next() {
    while (at_ < text_.size()) {
      line_ = next_line_;
      fields_.clear();
      unquoted_.clear();
      for (bool more = true; more; ++at_) {
        read_field();
        more = at_ < text_.size() && text_[at_] == separator_;
      }
      ++next_line_;
      for (Index field = 0; field < size(); ++field) {
        if (!(*this)[field].empty()) return true;
      }
    }
    return false;
  }

  /// Where the record starts.
  [[nodiscard]] Index line() const { return line_; }
  [[nodiscard]] Index size() const { return std::ssize(fields_); }
  /// Without surrounding white space; empty past the record's end.
  [[nodiscard]] std::string_view operator[](Index field) const { return trim(untrimmed(field)); }
  [[nodiscard]] std::string_view untrimmed(Index field) const {
    if (field >= size()) return {};
    const auto& [begin, length, quoted] = fields_[field];
    return (quoted ? std::string_view(unquoted_) : text_).substr(begin, length);
  }
  /// Whether the record has a quote that opens a field and is not closed as RFC 4180 asks.
  [[nodiscard]] bool malformed() const { return malformed_line_ == line_; }

 private:
  static constexpr auto none = std::string_view::npos;

  /// A place in the text or, if it was quoted, in `unquoted_`.
  struct Field {
    std::size_t begin;
    std::size_t length;
    bool quoted;
  };

  [[nodiscard]] bool ends_field(std::size_t i) const {
    return i >= text_.size() || text_[i] == separator_ || text_[i] == '\n';
  }
  [[nodiscard]] std::size_t after_spaces(std::size_t i) const {
    while (i < text_.size() && text_[i] == ' ') ++i;
    return i;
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
    const std::size_t open = after_spaces(at_);
    const bool opens = quoting_ && open < text_.size() && text_[open] == '"';
    const std::size_t close = opens ? closing_quote(open) : none;
    if (close == none) {
      if (opens && separator_ != '\t') malformed_line_ = line_;
      std::size_t end = open;
      while (!ends_field(end)) ++end;
      fields_.push_back({at_, end - at_, false});
      at_ = end;
      return;
    }
    const std::size_t begin = unquoted_.size();
    for (std::size_t i = open + 1; i < close; i += text_[i] == '"' ? 2 : 1) unquoted_ += text_[i];
    fields_.push_back({begin, unquoted_.size() - begin, true});
    next_line_ += std::ranges::count(text_.substr(open, close - open), '\n');
    at_ = after_spaces(close + 1);
  }

  std::string_view text_;
  char separator_;
  bool quoting_;
  Index expected_ = 0;
  std::size_t at_ = 0;
  Index line_ = 0;
  Index next_line_ = 1;
  Index malformed_line_ = -1;
  std::vector<Field> fields_;
  std::string unquoted_;
};

}  // namespace bayestext::io
