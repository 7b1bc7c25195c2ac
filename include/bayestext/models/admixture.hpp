#pragma once

#include <bayestext/core/stopwatch.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/parallel/memory.hpp>
#include <bayestext/parallel/thread_governor.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/priors/dirichlet_words.hpp>
#include <bayestext/search/free_components.hpp>
#include <bayestext/search/search.hpp>
#include <bayestext/search/seeded_start.hpp>
#include <bayestext/sweeps/automatic.hpp>
#include <bayestext/sweeps/refinement_check.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// One Markov chain of a model in which a token's component has the weight
/// `context factor x word factor`. `Prior` supplies the first and `Words` the second.
template <ContextPrior Prior, WordFactor Words = DirichletWords,
          Sweep<Prior> Sampler = AutomaticSweep>
class Admixture {
  static constexpr bool collapsed = Emission<Words>;

 public:
  static_assert(detail::is_whole_prior<Prior>() && detail::has_what_it_declares<Words>());
  using PriorPolicy = Prior;

  /// Starts from random assignments: uniform ones, unless some components have names. Contexts
  /// may move between processes, so take this one's from `corpus()`.
  [[gnu::noinline]] Admixture(const Corpus& corpus, Prior prior, Words words = Words(),
                              const ChainOptions& options = {}, Sampler sampler = Sampler())
      : prior_(std::move(prior)),
        words_(std::move(words)),
        sampler_(std::move(sampler)),
        assignments_(checked(corpus), sampler_.grid_blocks(corpus, components()), prior_,
                     !collapsed),
        blocks_(make_blocks(this->corpus(), components(), assignments_.grid.cuts().runs())),
        key_(StreamKey(options.seed).child(require_at_least("the chain", options.chain, 0))),
        governor_(threads_for(options.threads), options.threads == 0) {
    attach_to(prior_, this->corpus());
    detail::require_true_refinement(prior_, assignments_);
    if constexpr (collapsed) {
      words_.attach(corpus.vocabulary(), families());
    } else {
      words_.attach(this->corpus(), families());
    }
    start();
  }

  /// The corpus with each context on the process where a model of that size will want it.
  static Corpus placed(const Corpus& corpus, Index components, const Sampler& sampler = Sampler()) {
    return ContextCuts(corpus, sampler.grid_blocks(corpus, components)).in_place(corpus);
  }

  /// An estimate of a chain's memory in each process.
  static double bytes(const Corpus& corpus, Index components) {
    const Index row =
        simd::vectors_for(require_components("the number of components", components)) * simd::bytes;
    // Beside the counts: fixed weights and what they come from, then a path in time and its
    // proposal.
    const Index tables = FixedWeights<Prior> ? 3 + (2 * Index{corpus.panel() != nullptr}) : 1;
    const Index lists = components >= AutomaticSweep::sparse_from ? 20 : 0;
    const Index spread = (corpus.all_tokens() * ((UsesTokens<Prior> ? 28 : 14) + lists)) +
                         (row * tables * corpus.all_contexts());
    const Index own = spread / corpus.parts();
    return static_cast<double>(own + (row * corpus.vocabulary().size()));
  }

  /// Spends up to `sweeps` of the next sweeps on a search for a good mode, and returns how many.
  /// They are not exact. It takes none if they are too few, the chain has begun, or there is
  /// nothing to search. In the last case, seeded ones still start from their seeds.
  [[gnu::noinline]] Index begin_search(Index sweeps) {
    if (sweeps < 2 * detail::Search::stages || sweeps_ > 0 || assigned_) return 0;
    detail::Search::Goal goal{detail::free_components(corpus(), prior_, words_), {}, 0, sweeps};
    const Index searched = std::ssize(goal.components);
    const Index seeded = start_seeded_components(goal.components);
    if constexpr (requires { Prior::learns_components; }) goal.learns_size = searched > 0;
    if (!goal.learns_size && !detail::Search::suits(corpus(), searched)) return 0;
    require_memory("the model, with its search,",
                   bytes(corpus(), components()) + detail::Search::bytes(corpus(), searched));
    if constexpr (requires { words_.fixed_beta(0); }) goal.beta = words_.fixed_beta(0);
    // Latent variables need time to adapt, and components to find their family.
    if ((Updates<Prior> && !CountsOnly<Prior>) ||
        std::ranges::max(goal.components) >= families().front().components.end)
      goal.sweeps = std::max(sweeps / 2, 2 * detail::Search::stages);
    if (searched + seeded < components()) goal.lead_in = goal.sweeps / 6;
    search_ = detail::Search(std::move(goal));
    return search_.sweeps();
  }

  /// Whether a search is under way that the model's state does not show yet.
  [[nodiscard]] bool is_searching() const { return search_.has_scout(); }

  /// Takes what the search has found so far, and lets the priors adapt to it.
  [[gnu::noinline]] void end_search() {
    if (!is_searching()) {
      search_ = {};
      return;
    }
    const StreamKey key = key_.child(search_stream);
    start_from(search_.finish(assignments_, key, threads()), key, 10);
  }

  /// Goes on from the assignments of another chain, such as `carried_assignments` gives, and lets
  /// the priors adapt to them. That chain has made `sweeps`.
  void continue_from(std::span<const Component> ordered, Index sweeps) {
    sweeps_ = require_between("the number of sweeps", sweeps, 0, limits::sweeps * limits::sweeps);
    start_from(ordered, key_.child(search_stream).child(-1).child(sweeps), 20);
  }

  /// The same for a prior that can take what the `earlier` chain's has learned. `nearest` is for
  /// its `continue_from`.
  void continue_from(std::span<const Component> ordered, const Admixture& earlier,
                     std::span<const std::optional<Index>> nearest)
    requires requires(Prior prior, Rng rng) { prior.continue_from(prior, nearest, rng); }
  {
    require_whole("going on from another chain");
    require_size("the list of nearest contexts", std::ssize(nearest), corpus().contexts());
    require_size("the earlier chain's list of components", earlier.components(), components());
    sweeps_ = earlier.sweeps_;
    const StreamKey key = key_.child(search_stream).child(-1).child(sweeps_);
    Rng rng(key);
    prior_.continue_from(earlier.prior_, nearest, rng);
    start_from(ordered, key, 2);
  }

  /// Redraws every assignment, then the prior's state, then the words' prior.
  [[gnu::noinline]] void sweep(Phase phase = Phase::sampling) {
    const Stopwatch watch;
    // Sweeps that are kept must be exact, even if a search was cut short.
    if (phase == Phase::sampling) end_search();
    const StreamKey key = key_.child(sweeps_++);
    if (search_.scouts_at(sweeps_)) {
      search_.sweep(sweeps_, assignments_, key, threads());
      if (sweeps_ == search_.sweeps()) end_search();
    } else {
      redraw_assignments(key.child(0));
      update_priors(key, phase);
    }
    governor_.record(watch.seconds());
  }

  [[nodiscard]] const Corpus& corpus() const { return assignments_.grid.corpus(); }
  [[nodiscard]] const Prior& prior() const { return prior_; }
  [[nodiscard]] const Words& words() const { return words_; }
  [[nodiscard]] Index components() const { return prior_.components(); }
  [[nodiscard]] std::vector<Family> families() const { return families_of(prior_); }
  [[nodiscard]] Index sweeps() const { return sweeps_; }
  [[nodiscard]] Index threads() const { return governor_.threads(); }
  /// As in `ChainOptions`.
  void set_threads(Index threads) { governor_ = {threads_for(threads), threads == 0}; }
  /// A stream for an observer's own draws from the current state, which leaves the chain as it is.
  [[nodiscard]] StreamKey observer_key(Index purpose) const {
    return key_.child(observer_stream).child(sweeps_).child(purpose);
  }
  /// Runs of contexts that do not depend on the threads or the processes.
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] Context context(Index index) const { return assignments_.context(index); }

  /// The context's expected shares of the components, given the current state.
  void shares(Index index, std::span<float> out) const { shares_of(prior_, context(index), out); }

  /// Each token's component, in the corpus's order.
  [[nodiscard]] std::vector<Component> assignments() const {
    return assignments_.in_corpus_order();
  }

  /// Each component's tokens, in all contexts.
  [[nodiscard]] std::vector<Count> totals() const {
    std::vector<Count> all(components());
    if constexpr (collapsed) {
      for (Index k = 0; k < components(); ++k) all[k] = words_.counts().total(k);
    } else {
      for (const Component k : assignments_.components) ++all[k];
      corpus().reduce(all);
    }
    return all;
  }

  /// It takes the place of any search.
  void set_assignments(std::span<const Component> ordered) {
    require_size("the list of assignments", std::ssize(ordered), corpus().tokens());
    if (!ordered.empty())
      require_between<Index>("an assignment", std::ranges::max(ordered), 0, components() - 1);
    auto next = ordered.begin();
    assignments_.assign([&](Index) { return *next++; });
    count_words();
    assigned_ = true;
    search_ = {};
  }

  /// log p(words, assignments, the prior's latent variables | hyperparameters).
  [[nodiscard, gnu::noinline]] double log_joint() const {
    const double contexts = sum_ranges(
        [&](Range own) { return log_prob_of_contexts(prior_, assignments_.contexts(), own); });
    return log_prob_of_words() + contexts + log_density_of(prior_);
  }

  /// log p(words, the word factor's latent variables | assignments, hyperparameters).
  [[nodiscard]] double log_prob_of_words() const {
    if constexpr (collapsed) {
      return log_prob_of_words_ ? *log_prob_of_words_ : words_.counts().log_marginal(threads());
    } else {
      return log_density_of(words_) + sum_contexts([&](Index c) {
               return log_prob_of_tokens(words_, corpus().words(c), context(c));
             });
    }
  }

  /// The hyperparameters and other scalars, by name.
  [[nodiscard]] Parameters parameters() const {
    Parameters parameters;
    report(parameters);
    return parameters;
  }

  [[gnu::noinline]] void report(Parameters& parameters) const {
    report_of(words_, parameters);
    report_of(prior_, parameters);
  }

  /// Replaces the whole state, and the corpus's words, with a draw from the model. Contexts keep
  /// their lengths. Returns the true phi, with a column for each component.
  [[gnu::noinline]] Eigen::ArrayXXd simulate(Rng& rng)
    requires(Simulates<Prior> || !Updates<Prior>) &&
            (Simulates<Words> || !(collapsed || Updates<Words>))
  {
    require_whole("simulation");
    if constexpr (Simulates<Prior>) prior_.simulate(rng);
    if constexpr (Simulates<Words>) words_.simulate(rng);
    std::vector<float> weights(components());
    assignments_.assign([&](Index slot) {
      prior_.weights(assignments_.drawing(slot), weights);
      return draw_categorical(weights, rng);
    });
    return simulate_words(rng);
  }

  /// Replaces the corpus's words with a draw given the assignments. Returns the true phi.
  [[gnu::noinline]] Eigen::ArrayXXd simulate_words(Rng& rng) {
    require_whole("simulation");
    const std::vector<Component> ordered = assignments();
    Eigen::ArrayXXd phi(corpus().vocabulary().size(), components());
    assignments_ = {corpus().with_words(draw_words(words_, corpus(), ordered, phi, rng)),
                    assignments_.grid.blocks(), prior_, !collapsed};
    set_assignments(ordered);
    return phi;
  }

  /// Loads into a model that was made from the same corpus and options.
  [[gnu::noinline]] void state(State& state) {
    state.require_parts(corpus().parts());
    const std::uint64_t own = corpus().fingerprint();
    std::uint64_t saved = own;
    state("corpus", saved);
    if (saved != own)
      fail("was saved from another corpus; expected the same tokens, words, labels and columns");
    state.same("components", components());
    state("key", key_);
    state("sweeps", sweeps_);
    state_of(prior_, state, "prior");
    if constexpr (collapsed) {
      state("words", words_);
    } else {
      state_of(words_, state, "words");
    }
    require_between("the number of sweeps", sweeps_, 0, limits::sweeps * limits::sweeps);
    std::vector<Component> ordered = assignments();
    state.spread("assignments", std::span(ordered));
    if (state.loading()) set_assignments(ordered);
    if (state.format() < 4) return;
    state("assigned", assigned_);
    state.within("search", [&] { search_.state(state, assignments_, sweeps_); });
  }

 private:
  static constexpr Index start_stream = -1;
  static constexpr Index observer_stream = -2;
  static constexpr Index search_stream = -3;

  [[nodiscard]] Corpus checked(const Corpus& corpus) const {
    if (!Divides<Sampler> && corpus.parts() > 1)
      fail("a sweep for one process got ", corpus.parts(),
           "; expected the dense, sparse or automatic one");
    if (corpus.all_tokens() == 0) fail("the corpus has no tokens; expected at least one");
    require_memory("the model", bytes(corpus, components()));
    return corpus;
  }

  void require_whole(const char* what) const {
    if (corpus().parts() > 1) fail(what, " got ", corpus().parts(), " processes; expected one");
  }

  [[nodiscard]] Index threads_for(Index wanted) const {
    if (wanted != 0) return threads_or_all(wanted);
    // A thread with less work than this spends its time waiting for the others.
    constexpr Index tokens_per_thread = 8192;
    return std::clamp<Index>(corpus().tokens() / tokens_per_thread, 1, available_threads());
  }

  /// From a uniform start, chance would decide which named component takes which words.
  void start() {
    Rng rng(key_.child(start_stream));
    bool named = false;
    for (const Family& family : families()) named = named || !family.names.empty();
    const std::vector<Count> none(components());
    std::vector<float> weights(components());
    const auto choose = [&](Index slot) {
      if (!named) return draw_below(components(), rng);
      Context context = assignments_.drawing(slot);
      context.counts = none;
      prior_.weights(context, weights);
      return draw_categorical(weights, rng);
    };
    corpus().reduce([&] { assignments_.assign(choose); }, rng);
    count_words();
  }

  void start_from(std::span<const Component> ordered, StreamKey key, Index rounds) {
    set_assignments(ordered);
    for (Index round = 0; round < rounds; ++round) update_priors(key.child(round), Phase::warmup);
  }

  /// Returns how many of the first family's named components have seeds.
  Index start_seeded_components(std::span<const Index> spares) {
    Index seeded = 0;
    if constexpr (requires { words_.counts(); }) {
      std::vector<Component> all = assignments();
      for (Index k = 0; k < std::ssize(families().front().names); ++k) {
        if (!words_.counts().has_extra_prior(k)) continue;
        detail::start_from_seeds(corpus(), words_.counts(), k, spares, all);
        ++seeded;
      }
      if (seeded == 0) return 0;
      set_assignments(all);
      // Explicit words would still be those of no assignments, and undo this start.
      if (!collapsed) update_words(key_.child(start_stream).child(0), Phase::settling);
    }
    return seeded;
  }

  void count_words() {
    if constexpr (collapsed) assignments_.count_words(words_.counts());
    log_prob_of_words_.reset();
  }

  void redraw_assignments(StreamKey key) {
    if constexpr (collapsed) {
      sampler_(assignments_, words_.counts(), std::as_const(prior_), key, threads());
    } else {
      const auto ask = [&](WordId word, Index c, std::span<float> out) {
        std::as_const(words_).weights(word, c, out);
      };
      WordWeights weights = ask;
      sampler_(assignments_, weights, std::as_const(prior_), key, threads());
    }
    assignments_.update_ordered(threads());
  }

  void update_priors(StreamKey key, Phase phase) {
    Update update(assignments_.contexts(), blocks_, key.child(1), phase, sweeps_, threads());
    update_of(prior_, update);
    relabel(update);
    update_words(key.child(2), phase);
  }

  void relabel(Update& update) {
    if constexpr (!detail::lapsed::Relabel<Prior> &&
                  requires { prior_.relabel(update, words_.counts()); }) {
      const std::vector<Index> order = prior_.relabel(update, words_.counts());
      if (order.empty()) return;
      assignments_.relabel(order);
      words_.counts().relabel(order);
    }
  }

  void update_words(StreamKey key, Phase phase) {
    Rng rng(key);
    if constexpr (!collapsed) {
      Update update(assignments_.contexts(), blocks_, key, phase, sweeps_, threads());
      update_of(words_, update);
    } else if constexpr (std::same_as<Words, DirichletWords>) {
      log_prob_of_words_ = words_.update(phase, rng, threads());
    } else {
      words_.update(phase, rng, threads());
    }
  }

  template <class Term>
  [[nodiscard]] double sum_contexts(const Term& term) const {
    return sum_ranges([&](Range own) {
      double sum = 0;
      for (Index c = own.begin; c < own.end; ++c) sum += term(c);
      return sum;
    });
  }

  [[nodiscard]] double sum_ranges(FunctionRef<double(Range)> term) const {
    return sum_blocks(
        &corpus(), std::ssize(blocks_), threads(), 1,
        [&](Index b, Eigen::ArrayXd& sum) { sum[0] += term(blocks_[b].contexts); })[0];
  }

  Prior prior_;
  Words words_;
  Sampler sampler_;
  Assignments assignments_;
  std::vector<Block> blocks_;
  StreamKey key_;
  ThreadGovernor governor_;
  Index sweeps_ = 0;
  detail::Search search_;
  bool assigned_ = false;                    // By the user, or by a search.
  std::optional<double> log_prob_of_words_;  // If the last sweep left it.
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
