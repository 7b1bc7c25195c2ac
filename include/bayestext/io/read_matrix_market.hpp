#pragma once

#include <bayestext/io/read_counts.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

namespace detail {

class MatrixMarketReader {
 public:
  MatrixMarketReader(const InputFile& input, std::optional<Vocabulary> vocabulary,
                     CountLayout& known)
      : reader_(input), vocabulary_(std::move(vocabulary)), known_(&known) {}

  Corpus read() && {
    reader_.for_each_line([&](const Fields& fields) {
      if (layout_.empty()) {
        read_banner(fields);
      } else if (!fields[0].starts_with('%')) {
        entries_ ? read_entry(fields) : read_sizes(fields);
      }
    });
    const std::string& name = reader_.file.name();
    if (!entries_) fail(name, ": ends early; expected a Matrix Market banner and the sizes");
    if (seen_ != entries_)
      fail(name, ": has ", seen_, " entries; expected the ", *entries_, " that it announces");
    return reader_.build(transposed_ ? columns_ : rows_, words_, std::move(vocabulary_), 1);
  }

 private:
  using Fields = std::vector<std::string_view>;

  void expect_fields(const Fields& fields, std::size_t count) const {
    if (fields.size() != count) reader_.reject("has ", fields.size(), " fields; expected ", count);
  }

  void read_banner(const Fields& fields) {
    const auto choice = [&](std::size_t i, const std::vector<std::string>& choices) {
      std::string value = i < fields.size() ? ascii_lower(fields[i]) : "";
      if (std::ranges::find(choices, value) == choices.end()) {
        reader_.reject("has ", shown(value), " as word ", i + 1, " of its banner; expected ",
                       joined(choices, " or "));
      }
      return value;
    };
    choice(0, {"%%matrixmarket"});
    choice(1, {"matrix"});
    layout_ = choice(2, {"coordinate", "array"});
    pattern_ = choice(3, {"integer", "real", "double", "unsigned-integer", "pattern"}) == "pattern";
    symmetric_ = choice(4, {"general", "symmetric"}) == "symmetric";
  }

  void read_sizes(const Fields& fields) {
    expect_fields(fields, layout_ == "array" ? 2 : 3);
    rows_ = reader_.whole("the number of rows", fields[0], 0, limits::contexts);
    columns_ = reader_.whole("the number of columns", fields[1], symmetric_ ? rows_ : 1,
                             symmetric_ ? rows_ : limits::words);
    const Index stored = symmetric_ ? rows_ * (rows_ + 1) / 2 : rows_ * columns_;
    entries_ = layout_ == "array"
                   ? stored
                   : reader_.whole("the number of entries", fields[2], 0, limits::tokens);
    orient();
  }

  void orient() {
    const Index words = vocabulary_ ? vocabulary_->size() : 0;
    const bool may_be_fewer = known_->trusted_vocabulary || reader_.is_from_gensim();
    const auto fits = [&](Index size) { return size == words || (may_be_fewer && size < words); };
    const bool only_rows_match = rows_ == words && columns_ != words && !reader_.is_from_gensim();
    transposed_ = known_->words_in_rows.value_or(only_rows_match);
    if (!fits(transposed_ ? rows_ : columns_) && (transposed_ ? columns_ : rows_) == words)
      transposed_ = !transposed_;
    words_ = transposed_ ? rows_ : columns_;
    if (fits(words_)) words_ = words;
    if (!known_->words_in_rows) known_->words_in_rows = transposed_;
    if (transposed_) reader_.file.remark("Matrices read with a row for each word");
  }

  void read_entry(const Fields& fields) {
    if (seen_++ == entries_)
      reader_.reject("is past the ", *entries_, " entries; expected no more");
    if (layout_ == "array") {
      // Column by column, and if symmetric from the diagonal down.
      expect_fields(fields, 1);
      add(row_, column_, fields[0]);
      if (++row_ < rows_) return;
      ++column_;
      row_ = symmetric_ ? column_ : 0;
      return;
    }
    expect_fields(fields, pattern_ ? 2 : 3);
    const Index row = reader_.whole("the row", fields[0], 1, rows_) - 1;
    add(row, reader_.whole("the column", fields[1], 1, symmetric_ ? row + 1 : columns_) - 1,
        pattern_ ? "1" : fields[2]);
  }

  void add(Index row, Index column, std::string_view count) {
    reader_.add(transposed_ ? column : row, transposed_ ? row : column, count);
    if (symmetric_ && row != column) reader_.add(column, row, count);  // NOLINT(*-call-argument)
  }

  CountReader reader_;
  std::optional<Vocabulary> vocabulary_;
  CountLayout* known_;
  std::string layout_;
  bool pattern_ = false;
  bool symmetric_ = false;
  bool transposed_ = false;
  Index rows_ = 0;
  Index columns_ = 0;
  Index words_ = 0;
  std::optional<Index> entries_;
  Index seen_ = 0;
  Index row_ = 0;
  Index column_ = 0;
};

}  // namespace detail

/// Matrix Market, with a row for each document and whole counts. If only the rows match the
/// vocabulary in number, they are the words. Without a vocabulary, words go by their numbers
/// from 1. The first file sets `layout`, and later ones follow it if they can.
BAYESTEXT_BULK Corpus read_matrix_market(const InputFile& input,
                                         std::optional<Vocabulary> vocabulary,
                                         CountLayout& layout) {
  return detail::MatrixMarketReader(input, std::move(vocabulary), layout).read();
}

BAYESTEXT_BULK Corpus read_matrix_market(const InputFile& input,
                                         std::optional<Vocabulary> vocabulary = {}) {
  CountLayout layout;
  return read_matrix_market(input, std::move(vocabulary), layout);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
