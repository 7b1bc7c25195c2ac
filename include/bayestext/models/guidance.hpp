#pragma once

#include <bayestext/core/seed.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/priors/dirichlet.hpp>
#include <bayestext/priors/dirichlet_words.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A longer term that holds a seed, as "i agree with" holds "i agree".
struct SeedCarrier {
  Seed seed;
  std::string term;

  void state(State& state) {
    state("seed", seed);
    state("term", term);
  }
};

/// What gives the components of one family a meaning. All of it is part of the prior, and so lasts.
struct Guidance {
  /// Of the family's first components. Further names that the seeds use follow them.
  std::vector<std::string> names = {};
  std::vector<Seed> seeds = {};
  /// Each counts as an occurrence of its seed, and gets no prior of its own.
  std::vector<SeedCarrier> carriers = {};
  /// What a seed adds to its own prior in its component.
  double word_weight = 5;
  /// What each occurrence of a seed adds to its component's prior in that document.
  double document_weight = 5;
  /// What a document's label adds to the prior of the component that it names. Seeds then add none.
  double label_weight = 100;
  /// For topics: what each occurrence of a seed in the corpus adds to its own prior in its topic,
  /// up to a tenth of an average topic's tokens. No size of corpus then outweighs the seeds.
  double anchor_weight = 1;

  [[nodiscard]] std::vector<std::string> all_names() const {
    std::vector<std::string> all;
    for (const std::string& name : names) {
      if (name.empty() || std::ranges::count(names, name) > 1) {
        fail("the names are \"", joined(names, "\", \""), "\"; expected distinct ones, none blank");
      }
      all.push_back(name);
    }
    for (const auto& [name, term] : seeds) {
      if (name.empty()) fail("the seed \"", term, "\" has no name; expected its component's");
      if (std::ranges::find(all, name) == all.end()) all.push_back(name);
    }
    return all;
  }

  /// How often each seed occurs in `corpus`. A fit goes on without those that never do.
  [[nodiscard]] std::vector<Index> occurrences(const Corpus& corpus) const {
    const std::vector<Index> frequencies = corpus.frequencies();
    const auto frequency = [&](const std::string& term) {
      const auto word = corpus.vocabulary().find(term);
      return word ? frequencies[*word] : 0;
    };
    std::map<Seed, Index> carried;
    for (const auto& [seed, term] : carriers) carried[seed] += frequency(term);
    std::vector<Index> counts;
    counts.reserve(seeds.size());
    for (const Seed& seed : seeds) counts.push_back(frequency(seed.term) + carried[seed]);
    return counts;
  }

  void state(State& state) {
    state("names", names);
    state("seeds", seeds);
    state("carriers", carriers);
    state("word_weight", word_weight);
    state("document_weight", document_weight);
    state("label_weight", label_weight);
    if (state.format() >= 5) state("anchor_weight", anchor_weight);
  }
};

namespace detail {

/// Turns a `Guidance` into the options of a `Dirichlet` and of `DirichletWords`.
class FamilyGuide {
 public:
  /// A seed with n terms before it counts 1 / (1 + n)^decay in its document.
  FamilyGuide(const Guidance& guidance, double decay)
      : names_(guidance.all_names()),
        word_weight_(require_between("word_weight", guidance.word_weight, 0, 1e6)),
        document_weight_(require_between("document_weight", guidance.document_weight, 0, 1e6)),
        label_weight_(require_between("label_weight", guidance.label_weight, 0, 1e6)),
        anchor_weight_(require_between("anchor_weight", guidance.anchor_weight, 0, 1e6)),
        decay_(decay) {
    for (const auto& [name, term] : guidance.seeds) seeded_[term].insert(number_of(name));
    counted_ = seeded_;
    for (const auto& [seed, term] : guidance.carriers) {
      if (!seeded_.contains(seed.term) || number_of(seed.name) == std::ssize(names_)) {
        fail('"', term, "\" carries \"", seed.term, "\"; expected one of the seeds");
      }
      counted_[term].insert(number_of(seed.name));
    }
  }

  [[nodiscard]] Dirichlet dirichlet(DirichletOptions options) const {
    options.names = names_;
    if (!names_.empty()) {
      options.guides = [guide = std::make_shared<const FamilyGuide>(*this),
                        size = options.components](const Corpus& corpus) {
        return guide->guides(corpus, size);
      };
    }
    return Dirichlet(std::move(options));
  }

  /// `first` is the model's number for the family's first component.
  void add_word_priors(const Vocabulary& vocabulary, Index first,
                       std::vector<WordPrior>& priors) const {
    for (const auto& [term, components] : seeded_) {
      if (!vocabulary.find(term)) continue;
      for (const Index k : components) priors.push_back({term, first + k, word_weight_});
    }
  }

  /// Those of a model's `topics`, which come first.
  [[nodiscard]] std::vector<WordPrior> anchored_word_priors(const Corpus& corpus,
                                                            Index topics) const {
    std::vector<WordPrior> priors;
    add_word_priors(corpus.vocabulary(), 0, priors);
    if (priors.empty()) return priors;
    const std::vector<Index> frequencies = corpus.frequencies();
    std::vector<double> sums(names_.size());
    for (WordPrior& prior : priors) {
      const Index count = frequencies[corpus.vocabulary().find(prior.word).value_or(0)];
      sums[prior.component] += prior.anchor = static_cast<double>(count);
    }
    // Heavier anchors would drive the topic's other words away.
    const double most = static_cast<double>(corpus.all_tokens()) / static_cast<double>(10 * topics);
    for (WordPrior& prior : priors)
      prior.anchor *= anchor_weight_ * most / std::max(sums[prior.component], most);
    return priors;
  }

 private:
  /// Past the names if it is none of them.
  [[nodiscard]] Index number_of(const std::string& name) const {
    return std::ranges::find(names_, name) - names_.begin();
  }

  [[nodiscard]] Rows<float> guides(const Corpus& corpus, Index components) const {
    std::vector<std::set<Index>> by_word(corpus.vocabulary().size());
    for (Index w = 0; w < std::ssize(by_word); ++w) {
      const auto entry = counted_.find(corpus.vocabulary()[w]);
      if (entry != counted_.end()) by_word[w] = entry->second;
    }
    Rows<float> rows(corpus.contexts(), components);
    for (Index c = 0; c < corpus.contexts(); ++c) {
      const Index label =
          corpus.labels().empty() ? std::ssize(names_) : number_of(corpus.labels()[c]);
      if (label < std::ssize(names_)) {
        rows[c][label] = static_cast<float>(label_weight_);
        continue;
      }
      for (double place = 1; const WordId word : corpus.words(c)) {
        for (const Index k : by_word[word]) {
          rows[c][k] += static_cast<float>(document_weight_ * std::pow(place, -decay_));
        }
        ++place;
      }
    }
    return rows;
  }

  std::vector<std::string> names_;
  std::map<std::string, std::set<Index>> seeded_;
  std::map<std::string, std::set<Index>> counted_;  // The seeds and their carriers.
  double word_weight_;
  double document_weight_;
  double label_weight_;
  double anchor_weight_;
  double decay_;
};

}  // namespace detail

/// The words of a model that has only topics.
inline DirichletWords topic_words(const Corpus& corpus, Index topics,
                                  std::optional<double> beta_per_word, const Guidance& guidance) {
  return DirichletWords(
      {.beta_per_word = {beta_per_word},
       .extra = detail::FamilyGuide(guidance, 0).anchored_word_priors(corpus, topics)});
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
