#pragma once

#include <bayestext/core/vocabulary.hpp>
#include <bayestext/io/text_file.hpp>

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

namespace detail {

struct VocabularyLine {
  /// The word's place in the vocabulary, plus a constant.
  Index id;
  Index number;
  std::string_view word;
};

/// gensim writes the number of documents, and then `id word documents` in the order of the words.
inline std::optional<std::vector<VocabularyLine>> by_id_column(std::vector<VocabularyLine> lines) {
  if (lines.size() > 1 && parse_number<Index>(lines.front().word)) lines.erase(lines.begin());
  for (VocabularyLine& line : lines) {
    const std::size_t tab = line.word.find('\t');
    const auto id = parse_number<WordId>(line.word.substr(0, tab));
    if (!id || tab == std::string_view::npos) return std::nullopt;
    const std::string_view rest = line.word.substr(tab + 1);
    line = {*id, line.number, rest.substr(0, rest.rfind('\t'))};
  }
  std::ranges::stable_sort(lines, {}, &VocabularyLine::id);
  return lines;
}

}  // namespace detail

/// One word a line; or lines with an id, a tab and a word, as gensim saves its dictionary.
inline Vocabulary read_vocabulary(const InputFile& input) {
  const TextFile file(input);
  std::vector<detail::VocabularyLine> lines;
  file.for_each_line([&](Index number, std::string_view line) {
    if (!trim(line).empty()) lines.push_back({number, number, trim(line)});
  });
  const auto numbered = detail::by_id_column(lines);
  if (numbered) lines = *numbered;
  const Index first = numbered && !lines.empty() && lines.front().id == 0 ? 0 : 1;
  Vocabulary vocabulary;
  for (const auto& [id, number, word] : lines) {
    const Index place = vocabulary.size();
    if (id != first + place && !numbered) file.fail_at(first + place, "is blank; expected a word");
    if (id != first + place)
      file.fail_at(number, "has the id ", id, "; expected ", first + place, ", with each id once");
    if (const WordId known = vocabulary.add(word); known != place) {
      file.fail_at(number, "repeats ", shown(word), " from line ", lines[known].number,
                   "; expected distinct words");
    }
  }
  return vocabulary;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
