#pragma once

#include <bayestext/core/corpus.hpp>
#include <bayestext/io/table.hpp>

#include <optional>
#include <string>
#include <utility>

namespace bayestext::io {

/// One document a line, with terms between spaces. Its id is its line's number, from 1.
inline Corpus read_tokens(const Path& path) {
  const TextFile file(path);
  CorpusBuilder builder;
  file.for_each_line([&](Index number, std::string_view line) {
    builder.add_terms(line);
    builder.end_document(std::to_string(number));
  });
  return std::move(builder).build();
}

struct DocumentColumns {
  /// If left out, the column "id" or, where there is none, the row's number from 1.
  std::optional<std::string> id = {};
  std::string text = "text";
};

/// One document a row. `tokenize(text, builder)` adds a text's terms to a `CorpusBuilder`.
template <class Tokenize>
Corpus read_document_table(const Path& path, Tokenize&& tokenize,
                           const DocumentColumns& columns = {}) {
  const TextFile file(path);
  Table table(file, {columns.text});
  const Index text = table.column(columns.text);
  const bool has_ids = columns.id || table.find("id");
  const Index id = has_ids ? table.column(columns.id.value_or("id")) : 0;
  CorpusBuilder builder;
  for (Index row = 1; table.next(); ++row) {
    // An editor may trim the separator before an empty text, but no more than that.
    if (table.fields() < text) table.reject(text, "a whole row");
    tokenize(table[text], builder);
    builder.end_document(has_ids ? std::string(table[id]) : std::to_string(row));
  }
  return std::move(builder).build();
}

}  // namespace bayestext::io
