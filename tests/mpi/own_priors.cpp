// Under mpirun: priors from outside the library give the bits of one process, and their checkpoints
// move between one process and many.

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/events/simulation.hpp>
#include <bayestext/io/saved_state.hpp>
#include <bayestext/mpi/world.hpp>
#include <bayestext/priors/authors.hpp>
#include <bayestext/priors/labelled.hpp>
#include <bayestext/priors/supervised.hpp>
#include <bayestext/run/fit.hpp>

#include <iostream>

#include "../../examples/new_models/drifting_threads.hpp"
#include "../../examples/new_models/grouped_words.hpp"
#include "../../examples/new_models/mean_reverting.hpp"
#include "../../examples/new_models/regression.hpp"

namespace {

using namespace bayestext;

template <class Make>
void compare(const char* name, const Team& team, const Corpus& whole, const Make& make) {
  auto alone = make(whole);
  auto shared = make(join_ranks(team, team.rank() == 1 ? whole : Corpus()));
  const auto require_same = [&](const char* when) {
    const std::vector<Token> tokens{{0, 1}, {static_cast<std::int32_t>(whole.contexts() - 1), 2}};
    HeldOutTokens first(tokens);
    HeldOutTokens second(tokens);
    run(alone, {.sweeps = 6}, first);
    run(shared, {.sweeps = 6}, second);
    std::vector<Component> all;
    team.reduce([&] { all.append_range(shared.assignments()); }, all);
    if (all != alone.assignments() || shared.log_joint() != alone.log_joint() ||
        first.score().log_likelihood != second.score().log_likelihood) {
      fail(name, " differs ", when);
    }
  };
  if (shared.corpus().tokens() > whole.tokens() / 2) fail(name, " has most tokens on one rank");
  require_same("from the start");

  const auto scores = [&](auto& model) {
    const Posterior posterior = fit(model, {.sweeps = 2}).posterior;
    return Inferrer(model.prior(), posterior).completion(whole, {.sweeps = 2}).log_likelihood;
  };
  if (scores(shared) != scores(alone)) fail(name, " scores new documents differently");

  shared.sweep();
  io::save({"shared.bin", team}, shared);
  io::load("shared.bin", alone);
  require_same("after a checkpoint of all ranks");

  alone.sweep();
  if (team.is_first()) io::save("alone.bin", alone);
  team.wait();
  io::load({"alone.bin", team}, shared);
  require_same("after a checkpoint of one process");
  if (team.is_first()) std::cout << name << " agrees\n";
}

void require_refusal(std::string_view advice, const std::function<void()>& mistake) {
  try {
    mistake();
  } catch (const Error& error) {
    if (std::string_view(error.what()).contains(advice)) return;
    throw;
  }
  fail("a mistake went through; expected advice to use ", advice);
}

void require_refusal_of_what_differs_between_ranks(const Team& team, const Corpus& whole) {
  Index rank = team.rank();
  require_refusal("state.spread", [&] {
    io::save_state({"never.bin", team}, [&](State& state) { state("own", rank); });
  });
  require_refusal("update.sum", [&] {
    const examples::MeanReverting own(0.7, 0.3);
    Admixture model(
        join_ranks(team, team.is_first() ? whole : Corpus()),
        LogisticNormal({.components = 2, .sigma2 = static_cast<double>(1 + rank)}, own));
    fit(model, {.sweeps = 2});
  });
}

}  // namespace

int main() try {
  mpi::World world;
  const Team team = world.team();
  Rng rng(1);
  Corpus corpus =
      blank_events({.dyads = 24, .weeks = 40, .events_per_week = 12, .words = 50}, rng).corpus;
  std::vector<WordId> words(corpus.tokens());
  for (WordId& word : words) word = static_cast<WordId>(draw_below(50, rng));
  corpus = corpus.with_words(std::move(words));
  std::vector<double> ages;
  std::vector<std::string> tags;
  std::vector<std::string> authors;
  for (Index c = 0; c < corpus.contexts(); ++c) {
    ages.push_back(draw_normal(rng));
    authors.push_back(concat(c / 100, ";", c % 7));
    tags.emplace_back(std::array{"a", "b c", "", "c"}[4 * c / corpus.contexts()]);
  }
  corpus = corpus.with_columns(
      Columns().add_numbers("age", ages).add_texts("tags", tags).add_texts("authors", authors));

  const auto with_mean = [](const auto& mean) {
    return [mean](const Corpus& own) {
      return Admixture(own, LogisticNormal({.components = 5}, mean));
    };
  };
  compare("Mean reversion", team, corpus, with_mean(examples::MeanReverting(0.7, 0.3)));
  compare("Regression", team, corpus, with_mean(examples::Regression{{"age"}}));
  compare("Labelled LDA", team, corpus,
          [](const Corpus& own) { return Admixture(own, Labelled{{"a", "b", "c"}}); });
  compare("Supervised LDA", team, corpus, [](const Corpus& own) {
    return Admixture(own, Supervised{Dirichlet({3}), Response("age")});
  });
  compare("Authors", team, corpus,
          [](const Corpus& own) { return Admixture(own, AuthorTopics{3}); });
  compare("Words by group", team, corpus, [](const Corpus& own) {
    return Admixture(own, Dirichlet({3}), examples::GroupedWords{"tags"});
  });
  compare("Drifting threads", team, corpus,
          [](const Corpus& own) { return examples::make_drifting_threads(own, 3, 2); });
  require_refusal_of_what_differs_between_ranks(team, corpus);

  Corpus documents = join_ranks(team, team.is_first() ? corpus.with_labels(tags) : Corpus());
  documents = without_documents(documents, std::vector<Index>{0});
  io::save({"columns.bin", team}, documents);
  io::load({"columns.bin", team}, documents);
  const Range own = documents.own_contexts();
  if (!std::ranges::equal(documents.columns().numbers("age"),
                          std::span(ages).subspan(own.begin + 1, own.size())))
    fail("a column did not follow its documents");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
