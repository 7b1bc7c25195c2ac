#pragma once

#include <bayestext/core/vocabulary.hpp>
#include <bayestext/corpus/columns.hpp>
#include <bayestext/corpus/panel.hpp>
#include <bayestext/parallel/redistribute.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Tokens grouped into contexts: documents, or the events of one dyad in one time step.
/// A corpus never changes, and its copies share their data. On a team, each rank holds a run of
/// the contexts and numbers them from 0; only the members that say "all" look beyond it.
class Corpus {
 public:
  struct Data {
    Vocabulary vocabulary = {};
    /// Every token's word, context after context.
    std::vector<WordId> words = {};
    /// Context c holds tokens `starts[c]` up to `starts[c + 1]`.
    std::vector<Index> starts = {0};
    /// A name for each context. If empty, contexts go by their number, from 0.
    std::vector<std::string> ids = {};
    std::optional<Panel> panel = {};
    /// A label for each context, or none at all. One that names a component guides the context to
    /// it.
    std::vector<std::string> labels = {};
    /// Its ranks must have the same vocabulary, and whole series; see `join_ranks`.
    Team team = {};
    /// What else is known of each context, for priors and word factors to read.
    Columns columns = {};

    /// Calls `visit` with each list that is empty or has an entry for each context.
    template <class Visit>
    void for_each_list(const Visit& visit) {
      visit(ids);
      visit(labels);
      columns.for_each_list(visit);
    }
  };

  /// The distinct values of a column of texts, in order of first use, and each context's number.
  struct Categories {
    Vocabulary levels;
    std::vector<WordId> of;
  };

  Corpus() : Corpus(Data{}) {}
  [[gnu::noinline]] explicit Corpus(Data data)
      : data_(std::make_shared<const Data>(std::move(data))) {
    const auto& starts = data_->starts;
    all_tokens_ = require_between("the number of tokens", reduce(tokens()), 0, limits::tokens);
    if (starts.empty() || starts.front() != 0 || starts.back() != tokens() ||
        !std::ranges::is_sorted(starts)) {
      fail("Corpus: expected context starts that rise from 0 to ", tokens());
    }
    require_between("the number of contexts", contexts(), 0, limits::contexts);
    if (!data_->ids.empty()) require_size("Corpus: ids", std::ssize(data_->ids), contexts());
    if (!labels().empty()) require_size("Corpus: labels", std::ssize(labels()), contexts());
    if (!columns().all().empty()) require_size("Corpus: a column", columns().rows(), contexts());
    if (const Panel* times = panel()) require_size("Corpus: panel", times->contexts(), contexts());
    for (const WordId word : data_->words) {
      require_between<Index>("Corpus: a word id", word, 0, vocabulary().size() - 1);
    }
    first_token_ = team().place(tokens()).begin;
    first_context_ = team().place(contexts()).begin;
    all_contexts_ = reduce(contexts());
    first_series_ = team().place(series()).begin;
    all_series_ = reduce(series());
    if (team().alone()) return;
    std::vector<Index> counts = frequencies();
    reduce(counts);
    all_frequencies_ = std::make_shared<const std::vector<Index>>(std::move(counts));
  }

  [[nodiscard]] Index contexts() const { return std::ssize(data_->starts) - 1; }
  [[nodiscard]] Index tokens() const { return std::ssize(data_->words); }
  [[nodiscard]] Range tokens(Index context) const {
    return {data_->starts[context], data_->starts[context + 1]};
  }
  [[nodiscard]] std::span<const WordId> words() const { return data_->words; }
  [[nodiscard]] std::span<const WordId> words(Index context) const {
    return words().subspan(tokens(context).begin, tokens(context).size());
  }
  [[nodiscard]] const Vocabulary& vocabulary() const { return data_->vocabulary; }
  [[nodiscard]] std::string id(Index context) const {
    return data_->ids.empty() ? std::to_string(first_context_ + context) : data_->ids[context];
  }
  [[nodiscard]] std::span<const std::string> labels() const { return data_->labels; }
  [[nodiscard]] const Columns& columns() const { return data_->columns; }

  [[nodiscard]] Categories categories(std::string_view column) const {
    Categories all;
    reduce(
        [&] {
          for (const std::string& value : columns().texts(column))
            all.of.push_back(all.levels.add(value));
        },
        all.levels);
    return all;
  }

  /// Null unless the contexts lie in time.
  [[nodiscard]] const Panel* panel() const {
    const auto& times = data_->panel;
    return times ? &*times : nullptr;
  }

  /// The same for a `user` that cannot do without it.
  [[nodiscard]] const Panel& panel_for(std::string_view user) const {
    if (panel() == nullptr) fail(user, " got plain documents; expected a panel in time");
    return *panel();
  }
  [[nodiscard]] Index series() const { return panel() != nullptr ? panel()->series() : 0; }
  [[nodiscard]] const Data& data() const { return *data_; }

  [[nodiscard]] const Team& team() const { return data_->team; }
  /// The processes among which the contexts are divided.
  [[nodiscard]] Index parts() const { return team().ranks(); }

  /// Completes a total over the contexts that this process holds; see `Team::reduce` for its forms.
  template <class... Arguments>
  auto reduce(Arguments&&... arguments) const -> decltype(Team().reduce(arguments...)) {
    return team().reduce(arguments...);
  }

  [[nodiscard]] Index all_tokens() const { return all_tokens_; }
  [[nodiscard]] Index all_contexts() const { return all_contexts_; }
  [[nodiscard]] Index all_series() const { return all_series_; }
  /// This rank's places among all of them.
  [[nodiscard]] Range own_tokens() const { return {first_token_, first_token_ + tokens()}; }
  [[nodiscard]] Range own_contexts() const { return {first_context_, first_context_ + contexts()}; }
  [[nodiscard]] Range own_series() const { return {first_series_, first_series_ + series()}; }

  /// The same contexts with other words, labels or columns.
  [[nodiscard]] Corpus with_words(std::vector<WordId> words) const {
    return with(&Data::words, words);
  }
  [[nodiscard]] Corpus with_labels(std::vector<std::string> labels) const {
    return with(&Data::labels, labels);
  }
  [[nodiscard]] Corpus with_columns(Columns columns) const { return with(&Data::columns, columns); }

  /// How often each word occurs in all contexts.
  [[nodiscard]] std::vector<Index> frequencies() const {
    if (all_frequencies_) return *all_frequencies_;
    std::vector<Index> counts(vocabulary().size());
    for (const WordId word : words()) ++counts[word];
    return counts;
  }

  /// A hash of all that a fit depends on. Saved runs hold it, so its formula must stay.
  [[nodiscard]] std::uint64_t fingerprint() const {
    std::uint64_t hash = 0;
    const auto add = [&](auto value) {
      hash = (hash ^ (hash >> 29U) ^ static_cast<std::uint64_t>(value)) * 0x100000001b3ULL;
    };
    const auto add_text = [&](const std::string& text) {
      add(text.size());
      for (const char c : text) add(static_cast<unsigned char>(c));
    };
    const auto in_turn = [&](Index size, FunctionRef<void(Index)> add_one) {
      reduce(
          [&] {
            for (Index i = 0; i < size; ++i) add_one(i);
          },
          hash);
    };
    in_turn(contexts(), [&](Index c) { add(first_token_ + tokens(c).end); });
    in_turn(tokens(), [&](Index i) { add(words()[i]); });
    in_turn(std::ssize(labels()), [&](Index c) { add_text(labels()[c]); });
    for (Index w = 0; w < vocabulary().size(); ++w) add_text(vocabulary()[w]);
    if (const Panel* times = panel()) {
      add(times->steps());
      in_turn(series(), [&](Index s) { add(first_context_ + times->contexts(s).end); });
      in_turn(contexts(), [&](Index c) { add(times->step(c)); });
    }
    for (const Columns::Column& column : columns().all()) {
      in_turn(contexts(), [&](Index c) {
        column.numeric ? add(std::bit_cast<Index>(column.numbers[c])) : add_text(column.texts[c]);
      });
    }
    return hash;
  }

  /// It keeps its team, whose ranks each load about as many contexts.
  void state(State& state) {
    if (panel() != nullptr && !team().alone())
      fail("a panel on a team cannot be saved; expected its EventLog");
    Data data = state.loading() ? Data{.team = team()} : *data_;
    state("vocabulary", data.vocabulary);
    state.divided(parts(), [&] {
      state.slice("words", data.words, [&](Index size) { return team().part_of(size); });
      state.starts("starts", data.starts);
      state("ids", data.ids);
      state("panel", data.panel);
      state("labels", data.labels);
      state("columns", data.columns);
    });
    if (!state.loading()) return;
    redistribute(team(), data.words, data.starts.back());
    *this = Corpus(std::move(data));
  }

 private:
  template <class Value>
  [[nodiscard]] Corpus with(Value Data::* member, Value& value) const {
    Data data = *data_;
    data.*member = std::move(value);
    return Corpus(std::move(data));
  }

  std::shared_ptr<const Data> data_;
  Index all_tokens_ = 0;
  Index all_contexts_ = 0;
  Index all_series_ = 0;
  Index first_token_ = 0;
  Index first_context_ = 0;
  Index first_series_ = 0;
  std::shared_ptr<const std::vector<Index>> all_frequencies_;  // Only on a team.
};

/// Calls `visit` with each run of characters between ASCII white space.
template <class Visit>
void for_each_term(std::string_view text, const Visit& visit) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
    while (end < text.size() && !is_space(text[end])) ++end;
    if (end > begin) visit(text.substr(begin, end - begin));
  }
}

inline bool has_term(std::string_view text, std::string_view term) {
  bool found = false;
  for_each_term(text, [&](std::string_view own) { found = found || own == term; });
  return found;
}

/// Collects documents term by term.
class CorpusBuilder {
 public:
  void add_term(std::string_view term) { data_.words.push_back(data_.vocabulary.add(term)); }

  void add_terms(std::string_view text) {
    for_each_term(text, [&](std::string_view term) { add_term(term); });
  }

  /// Closes the document that the terms since the last call belong to.
  void end_document(std::string id) {
    data_.starts.push_back(std::ssize(data_.words));
    data_.ids.push_back(std::move(id));
  }

  [[nodiscard]] Corpus build() && { return Corpus(std::move(data_)); }

 private:
  Corpus::Data data_;
};

/// The documents of all parts, numbered anew, with words matched by their text.
inline Corpus join_documents(std::span<const Corpus> parts, Index first_id = 1) {
  Corpus::Data data;
  for (const Corpus& part : parts) {
    const std::vector<WordId> ids = data.vocabulary.add_all(part.vocabulary());
    &part == parts.data() ? void(data.columns = part.columns())
                          : data.columns.append(part.columns());
    for (Index d = 0; d < part.contexts(); ++d) {
      for (const WordId word : part.words(d)) data.words.push_back(ids[word]);
      data.ids.push_back(std::to_string(first_id++));
      data.starts.push_back(std::ssize(data.words));
    }
  }
  return Corpus(std::move(data));
}

/// One document for each text, split at white space.
BAYESTEXT_BULK Corpus make_corpus(const std::vector<std::string>& texts) {
  CorpusBuilder builder;
  for (Index d = 0; d < std::ssize(texts); ++d) {
    builder.add_terms(texts[d]);
    builder.end_document(std::to_string(d));
  }
  return std::move(builder).build();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
