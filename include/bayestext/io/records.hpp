#pragma once

#include <bayestext/core/types.hpp>
#include <bayestext/io/strings.hpp>

#include <algorithm>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// One row of a file. Its fields point into the file's text or into `unescaped`.
struct Record {
  struct Field {
    std::string_view text = {};
    bool quoted = false;
  };

  Record() = default;
  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;
  Record(Record&&) = default;
  Record& operator=(Record&&) = default;
  ~Record() = default;

  /// Where it starts, from 1.
  Index line = 0;
  std::vector<Field> fields;
  std::forward_list<std::string> unescaped;
  /// The fields that open with a quote, and do not close with one.
  Index stray_quotes = 0;

  void start(Index number) {
    line = number;
    fields.clear();
    unescaped.clear();
    stray_quotes = 0;
  }

  [[nodiscard]] Index size() const { return std::ssize(fields); }
  /// Without surrounding white space; empty past the record's end.
  [[nodiscard]] std::string_view operator[](Index field) const { return trim(untrimmed(field)); }
  [[nodiscard]] std::string_view untrimmed(Index field) const {
    return field < size() ? fields[field].text : std::string_view();
  }
  [[nodiscard]] bool quoted(Index field) const { return field < size() && fields[field].quoted; }
  [[nodiscard]] bool all_quoted() const { return std::ranges::all_of(fields, &Field::quoted); }
  /// Whether the field was written at all, if only as a pair of quotes.
  [[nodiscard]] bool filled(Index field) const { return quoted(field) || !(*this)[field].empty(); }
};

/// How a quote is written inside a quoted field.
enum class Quoting : std::uint8_t {
  /// A quote is a character like any other.
  none,
  /// Twice, as RFC 4180 asks.
  doubled,
  /// After a backslash, as R's write.table does it.
  backslash
};

/// Splits text into records. A quote that cannot open a field is plain text, and is counted.
class Records {
 public:
  /// For a file of one column.
  static constexpr char no_separator = '\n';

  Records(std::string_view text, char separator, Quoting quoting = Quoting::doubled)
      : text_(text), separator_(separator), quoting_(quoting) {}

  [[nodiscard]] char separator() const { return separator_; }
  /// Such files are as often written with no quoting at all.
  [[nodiscard]] bool allows_stray_quotes() const {
    return separator_ == '\t' || separator_ == no_separator;
  }
  /// The blank records that were passed over on the way to others.
  [[nodiscard]] Index blanks() const { return blanks_; }

  /// Tells how many fields a record has, which settles whether a quote is plain text.
  void expect_fields(Index count) { expected_ = count; }

  /// Reads the next record that has a `filled` field. False at the end of the text.
  bool next(Record& record) {
    for (Index passed = 0; at_ < text_.size(); ++passed) {
      record.start(line_);
      for (bool more = true; more; at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1) {
        read_field(record);
        more = at_ < text_.size() && !is_line_end(text_[at_]);
      }
      ++line_;
      for (Index field = 0; field < record.size(); ++field) {
        if (!record.filled(field)) continue;
        blanks_ += passed;
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr auto none = std::string_view::npos;

  [[nodiscard]] bool ends_field(std::size_t i) const {
    return i >= text_.size() || text_[i] == separator_ || is_line_end(text_[i]);
  }
  [[nodiscard]] std::size_t after_spaces(std::size_t i) const {
    while (i < text_.size() && text_[i] == ' ' && separator_ != ' ') ++i;
    return i;
  }

  [[nodiscard]] std::size_t next_single_quote(std::size_t open) const {
    std::size_t close = text_.find('"', open + 1);
    while (close != none && text_.substr(close).starts_with("\"\""))
      close = text_.find('"', close + 2);
    return close;
  }

  [[nodiscard]] std::size_t next_unescaped_quote(std::size_t open) const {
    std::size_t last = none;
    std::size_t close = text_.find('"', open + 1);
    for (; close != none && text_[close - 1] == '\\'; close = text_.find('"', close + 1))
      last = close;
    // R leaves a backslash as it is, even at the end of a text.
    const bool opens_next = close == none || ends_field(close - 1);
    const bool ends_here = close != none && ends_field(close + 1);
    return last != none && ends_field(last + 1) && opens_next && !ends_here ? last : close;
  }

  /// The quote that closes a field opened at `open`, or `none`.
  [[nodiscard]] std::size_t closing_quote(std::size_t open) const {
    const std::size_t close =
        quoting_ == Quoting::backslash ? next_unescaped_quote(open) : next_single_quote(open);
    if (close == none || !ends_field(after_spaces(close + 1))) return none;
    if (separator_ != '\t' || !text_.substr(open, close - open).contains('\t')) return close;
    // If the line that it would close on is a whole record by itself, two stray quotes have met.
    const std::size_t begin = text_.substr(open, close - open).find_last_of("\r\n");
    std::string_view rest = text_.substr(begin == none ? line_start_ : open + begin + 1);
    return std::ranges::count(take_line(rest), '\t') + 1 == expected_ ? none : close;
  }

  void read_field(Record& record) {
    if (record.fields.empty()) line_start_ = at_;
    const std::size_t open = after_spaces(at_);
    const bool opens = quoting_ != Quoting::none && open < text_.size() && text_[open] == '"';
    const std::size_t close = opens ? closing_quote(open) : none;
    if (close == none) {
      record.stray_quotes += opens ? 1 : 0;
      std::size_t end = open;
      while (!ends_field(end)) ++end;
      record.fields.push_back({text_.substr(at_, end - at_)});
      at_ = end;
      return;
    }
    std::string_view inside = text_.substr(open + 1, close - open - 1);
    if (const Index lines = count_line_ends(inside); lines > 0) {
      line_ += lines;
      line_start_ = open + 2 + inside.find_last_of("\r\n");
    }
    if (inside.contains('"')) inside = record.unescaped.emplace_front(unescape(inside));
    record.fields.push_back({inside, true});
    at_ = after_spaces(close + 1);
  }

  [[nodiscard]] std::string unescape(std::string_view inside) const {
    const std::string_view escape = quoting_ == Quoting::backslash ? "\\\"" : "\"\"";
    std::string text;
    for (std::size_t at = 0; (at = inside.find(escape)) != none; inside.remove_prefix(at + 2))
      (text += inside.substr(0, at)) += '"';
    return text += inside;
  }

  std::string_view text_;
  char separator_;
  Quoting quoting_;
  Index expected_ = 0;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  Index line_ = 1;
  Index blanks_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
