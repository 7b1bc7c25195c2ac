#pragma once

#include <bayestext/events/event_corpus.hpp>
#include <bayestext/io/paths.hpp>
#include <bayestext/io/table_writer.hpp>
#include <bayestext/run/posterior.hpp>
#include <bayestext/run/trace.hpp>

#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

namespace detail {

inline void end_with_names(TableWriter& table, const Posterior& posterior) {
  for (Index k = 0; k < posterior.components(); ++k) table << posterior.name(k);
  table.end_row();
}

inline void end_with_shares(TableWriter& table, const Posterior& posterior, Index context) {
  table << posterior.corpus().tokens(context).size();
  for (const double share : posterior.shares().row(context)) table << share;
  table.end_row();
}

}  // namespace detail

/// `component kind word probability`, with each component's most probable words first. If the words
/// have `names` or are dependency paths, a last column `label` has them in readable form.
BAYESTEXT_BULK void write_components(const TableTarget& path, const Posterior& posterior,
                                     Index top = limits::words, const WordLabels& names = {}) {
  const Vocabulary& words = posterior.corpus().vocabulary();
  std::vector<std::string> labels;
  bool labelled = false;
  for (Index w = 0; w < words.size(); ++w) {
    labelled = labels.emplace_back(readable(words[w], names)) != words[w] || labelled;
  }
  TableWriter table(path);
  table << "component" << "kind" << "word" << "probability";
  (labelled ? table << "label" : table).end_row();
  for (Index k = 0; k < posterior.components(); ++k) {
    const std::string& kind = posterior.kind(k);
    for (const WordId w : posterior.top_word_ids(k, top)) {
      table << k << kind << words[w] << posterior.phi()(w, k);
      (labelled ? table << labels[w] : table).end_row();
    }
  }
  table.finish();
}

/// `id tokens`, then each component's share.
BAYESTEXT_BULK void write_documents(const TableTarget& path, const Posterior& posterior) {
  TableWriter table(path);
  detail::end_with_names(table << "id" << "tokens", posterior);
  table.begin_own_rows(posterior.corpus());
  for (Index d = 0; d < posterior.corpus().contexts(); ++d) {
    detail::end_with_shares(table << posterior.corpus().id(d), posterior, d);
  }
  table.finish();
}

/// `source target date events`, then each frame's share, for the steps that have events.
BAYESTEXT_BULK void write_contexts(const TableTarget& path, const EventCorpus& events,
                                   const Posterior& posterior) {
  TableWriter table(path);
  detail::end_with_names(table << "source" << "target" << "date" << "events", posterior);
  const Corpus& corpus = posterior.corpus();
  const Panel& panel = corpus.panel_for("write_contexts");
  table.begin_own_rows(corpus);
  for (Index s = corpus.own_series().begin; s < corpus.own_series().end; ++s) {
    const Range own = panel.contexts(s - corpus.own_series().begin);
    for (Index c = own.begin; c < own.end; ++c) {
      table << events.dyads[s].source << events.dyads[s].target
            << to_string(events.calendar.first_day(panel.step(c)));
      detail::end_with_shares(table, posterior, c);
    }
  }
  table.finish();
}

/// Comma-separated, with a row for each chain and sweep, both counted from 1.
BAYESTEXT_BULK void write_traces(const TableTarget& path, std::span<const Trace> traces) {
  TableWriter table(path, ',', 11);
  table << ".chain" << ".iteration" << "warmup";
  for (const std::string& name : traces.front().names()) table << name;
  table.end_row();
  for (Index chain = 1; const Trace& trace : traces) {
    for (Index sweep = 0; sweep < trace.sweeps(); ++sweep) {
      table << chain << sweep + 1 << (sweep < trace.warmup() ? 1 : 0);
      for (const double value : trace.table().row(sweep)) table << value;
      table.end_row();
    }
    ++chain;
  }
  table.finish();
}

/// `date source target word`, as `read_events` takes it.
inline void write_events(const TableTarget& path, const EventCorpus& events) {
  TableWriter table(path);
  table.end_row("date", "source", "target", "word");
  const Panel& panel = events.panel();
  table.begin_own_rows(events.corpus);
  for (Index s = events.corpus.own_series().begin; s < events.corpus.own_series().end; ++s) {
    for (Index c = events.contexts(s).begin; c < events.contexts(s).end; ++c) {
      const std::string date = to_string(events.calendar.first_day(panel.step(c)));
      for (const WordId word : events.corpus.words(c)) {
        table.end_row(date, events.dyads[s].source, events.dyads[s].target,
                      events.corpus.vocabulary()[word]);
      }
    }
  }
  table.finish();
}

/// `id text`, with spaces between the terms.
inline void write_texts(const TableTarget& path, const Corpus& corpus) {
  TableWriter table(path);
  table.end_row("id", "text");
  table.begin_own_rows(corpus);
  for (Index d = 0; d < corpus.contexts(); ++d) {
    const auto term = [&](WordId word) { return corpus.vocabulary()[word]; };
    table.end_row(corpus.id(d), joined(corpus.words(d), " ", term));
  }
  table.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
