#pragma once

// Formats that give each document as counts of numbered words.

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/io/read_vocabulary.hpp>
#include <bayestext/io/text_file.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// What the files of a fit have shown, for reading further ones with the same vocabulary.
struct CountLayout {
  /// The vocabulary is known to be the right one, so a file may lack its last words.
  bool trusted_vocabulary = false;
  /// Of Matrix Market files, once one has been read.
  std::optional<bool> words_in_rows = {};
};

namespace detail {

/// Collects counts, and makes tokens of them only once their sum is known to be within the limit.
class CountReader {
 public:
  explicit CountReader(const InputFile& input) : file(input) {}

  TextFile file;

  /// gensim leaves room after the sizes, to fill them in last. It counts the words only up to the
  /// last one that occurs.
  [[nodiscard]] bool is_from_gensim() const { return text_.size() >= 19 && text_.ends_with("   "); }

  /// Calls `visit(fields)` for each line that is not blank.
  template <class Visit>
  void for_each_line(const Visit& visit) {
    std::vector<std::string_view> fields;
    file.for_each_line([&](Index number, std::string_view line) {
      line_ = number;
      text_ = line;
      fields.clear();
      for_each_term(line, [&](std::string_view field) { fields.push_back(field); });
      if (!fields.empty()) visit(fields);
    });
  }

  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    file.fail_at(line_, parts...);
  }

  [[nodiscard]] Index whole(std::string_view what, std::string_view text, Index low,
                            Index high) const {
    if (const auto plain = parse_number<Index>(text); plain && *plain >= low && *plain <= high)
      return *plain;
    const auto value = parse_number<double>(text);
    if (!value || *value != std::floor(*value) || *value < static_cast<double>(low) ||
        *value > static_cast<double>(high)) {
      reject(what, " is ", shown(text), "; expected a whole number from ", low, " to the limit of ",
             high);
    }
    return static_cast<Index>(*value);
  }

  void add(Index document, Index word, std::string_view count_text) {
    const Index count = whole("a count", count_text, 0, limits::tokens);
    tokens_ += count;
    if (tokens_ > limits::tokens) {
      reject("the counts add up to ", tokens_, "; expected at most ", limits::tokens, " tokens");
    }
    entries_.push_back({static_cast<std::int32_t>(document), static_cast<WordId>(word),
                        static_cast<Count>(count)});
  }

  [[nodiscard]] Index entries() const { return std::ssize(entries_); }

  /// Documents get the ids 1, 2 and so on. Without a vocabulary, words go by numbers from `first`.
  Corpus build(Index documents, Index words, std::optional<Vocabulary> vocabulary, Index first) {
    if (vocabulary) require_size("the vocabulary of " + file.name(), vocabulary->size(), words);
    require_memory(concat(file.name(), ", with ", documents, " documents, ", words, " words and ",
                          tokens_, " tokens,"),
                   static_cast<double>((80 * documents) + (140 * words) + (14 * tokens_)));
    const auto order = [](const Entry& e) { return std::pair(e.document, e.word); };
    if (!std::ranges::is_sorted(entries_, {}, order)) std::ranges::sort(entries_, {}, order);
    Corpus::Data data{vocabulary ? std::move(*vocabulary) : Vocabulary::numbered(words, first)};
    data.words.reserve(tokens_);
    auto entry = entries_.begin();
    for (Index d = 0; d < documents; ++d) {
      for (; entry != entries_.end() && entry->document == d; ++entry) {
        data.words.insert(data.words.end(), entry->count, entry->word);
      }
      data.starts.push_back(std::ssize(data.words));
      data.ids.push_back(std::to_string(d + 1));
    }
    return Corpus(std::move(data));
  }

 private:
  struct Entry {
    std::int32_t document;
    WordId word;
    Count count;
  };

  std::vector<Entry> entries_;
  Index tokens_ = 0;
  Index line_ = 0;
  std::string_view text_;
};

}  // namespace detail

/// UCI bag of words: the numbers of documents, words and entries, each on a line, then lines of
/// `document word count`, numbered from 1. Without a vocabulary, words go by those numbers.
BAYESTEXT_BULK Corpus read_uci(const InputFile& input, std::optional<Vocabulary> vocabulary = {},
                               const CountLayout& layout = {}) {
  detail::CountReader reader(input);
  std::vector<Index> sizes;
  reader.for_each_line([&](const std::vector<std::string_view>& fields) {
    const std::size_t expected = sizes.size() < 3 ? 1 : 3;
    if (fields.size() != expected) {
      reader.reject("has ", fields.size(), " fields; expected ", expected, " in a UCI file");
    }
    if (sizes.empty()) {
      sizes.push_back(reader.whole("the number of documents", fields[0], 0, limits::contexts));
    } else if (sizes.size() == 1) {
      sizes.push_back(reader.whole("the number of words", fields[0], 1, limits::words));
      if (vocabulary && (layout.trusted_vocabulary || reader.is_from_gensim()))
        sizes.back() = std::max(sizes.back(), vocabulary->size());
    } else if (sizes.size() == 2) {
      sizes.push_back(reader.whole("the number of entries", fields[0], 0, limits::tokens));
    } else {
      reader.add(reader.whole("the document", fields[0], 1, sizes[0]) - 1,
                 reader.whole("the word", fields[1], 1, sizes[1]) - 1, fields[2]);
    }
  });
  const std::string& name = reader.file.name();
  if (sizes.size() < 3) {
    fail(name, ": ends early; expected the numbers of documents, words and entries");
  }
  if (reader.entries() != sizes[2]) {
    fail(name, ": has ", reader.entries(), " entries; expected the ", sizes[2],
         " that it announces");
  }
  return reader.build(sizes[0], sizes[1], std::move(vocabulary), 1);
}

/// LDA-C: one document a line, as its number of entries and then `word:count` for each, with words
/// numbered from 0. Without a vocabulary, words go by those numbers.
BAYESTEXT_BULK Corpus read_ldac(const InputFile& input, std::optional<Vocabulary> vocabulary = {}) {
  detail::CountReader reader(input);
  const Index last_word = (vocabulary ? vocabulary->size() : limits::words) - 1;
  Index documents = 0;
  Index words = vocabulary ? vocabulary->size() : 0;
  reader.for_each_line([&](const std::vector<std::string_view>& fields) {
    const Index entries = reader.whole("the number of entries", fields[0], 0, limits::tokens);
    if (entries != std::ssize(fields) - 1) {
      reader.reject("has ", fields.size() - 1, " entries; expected the ", entries,
                    " that it announces");
    }
    for (const std::string_view entry : std::span(fields).subspan(1)) {
      const std::size_t colon = entry.find(':');
      if (colon == std::string_view::npos) {
        reader.reject("has the entry ", shown(entry), "; expected word:count");
      }
      const Index word = reader.whole("the word", entry.substr(0, colon), 0, last_word);
      words = std::max(words, word + 1);
      reader.add(documents, word, entry.substr(colon + 1));
    }
    ++documents;
  });
  return reader.build(documents, words, std::move(vocabulary), 0);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
