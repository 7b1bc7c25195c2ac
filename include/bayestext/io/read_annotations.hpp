#pragma once

// The small tables that go with a file of events.

#include <bayestext/events/event_filter.hpp>
#include <bayestext/events/word_scale.hpp>
#include <bayestext/io/read_disputes.hpp>
#include <bayestext/io/table.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

namespace detail {

/// A key may come twice only with one value.
template <class Map, class Value>
void insert_once(Map& map, const Table& table, Index key, const Value& value) {
  if (map.emplace(table.term(key, "a name"), value).first->second == value) return;
  const bool may_have_lost_zero = code_number(table[key]) && !has_leading_zero(table[key]);
  table.reject(key, concat("it once, not again with another value",
                           may_have_lost_zero ? concat("; if one of them was 0", table[key],
                                                       ", save the codes as text")
                                              : ""));
}

}  // namespace detail

/// The columns `word score`. A blank or NA score is no score. `labels` gets the column `label`, if
/// there is one.
inline Scale read_scale(const InputFile& input, WordLabels* labels = nullptr) {
  const TextFile file(input);
  Table table(file, {.required = {"word", "score"}, .optional = {"label"}});
  const Index word = table.column("word");
  const Index score = table.column("score");
  const auto label = table.find("label");
  Scale scale;
  while (table.next()) {
    if (labels != nullptr && label && !table.is_missing(*label) && !table.is_missing(word))
      labels->emplace(table.term(word, "a name"), table.term(*label, "a label"));
    const auto value = table.number_if_any(score);
    value ? detail::insert_once(scale, table, word, *value)
          : file.remark("Rows of the scale without a score");
  }
  if (scale.empty()) fail(file.name(), ": has no scores; expected at least one");
  return scale;
}

/// The columns `from to`.
inline ActorMap read_actor_map(const InputFile& input) {
  const TextFile file(input);
  Table table(file, {.required = {"from", "to"}});
  const Index from = table.column("from");
  const Index to = table.column("to");
  ActorMap actors;
  while (table.next())
    detail::insert_once(actors, table, from, table.is_missing(to) ? "" : table.term(to, "a name"));
  return actors;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
