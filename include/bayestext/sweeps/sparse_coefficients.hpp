#pragma once

#include <bayestext/sweeps/rounds.hpp>
#include <bayestext/sweeps/sparse_counts.hpp>
#include <bayestext/sweeps/urns.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// c_k = (n_dk + pseudo-count_k) mass_k / (total_k + prior mass_k) for one cell and its current
/// context d, and each family's sum of prior_k c_k, where prior_k is that of an ordinary word.
class Coefficients {
 public:
  Coefficients(const Cell& cell, const std::vector<Urn>& urns, std::span<const float> priors)
      : urns_(&urns),
        split_(urns[0].shared.size()),
        terms_(priors.size()),
        values_(1, std::ssize(priors) + 1) {
    for (Index k = 0; const Urn& urn : urns) {
      for (const float pseudo_count : urn.shared) {
        terms_[k] = {cell.totals[k], 0,        cell.masses[k], cell.prior_masses[k],
                     pseudo_count,   priors[k]};
        terms_[k].rescale();
        values()[k] = terms_[k].value();
        ++k;
      }
    }
    sum_again();
  }

  /// With a spare place after the last.
  [[nodiscard]] float* values() { return values_.padded(0); }

  /// The sums, with that of the second family scaled.
  [[nodiscard]] float rest(float second_scale) {
    // Rounding could show in a sum that is far below its peak.
    peaks_ = {std::max(peaks_[0], rests_[0]), std::max(peaks_[1], rests_[1])};
    if (rests_[0] < 1e-4 * peaks_[0] || rests_[1] < 1e-4 * peaks_[1]) [[unlikely]] {
      sum_again();
    }
    return static_cast<float>(rests_[0] + (second_scale * rests_[1]));
  }

  /// Takes up a context, whose counts are `row` and also `dense`.
  void enter(Index context, SparseRow row, Count* dense) {
    row_ = row;
    dense_ = dense;
    double change = 0;
    for (Index i = 0, end = *row.size; i < end; ++i) {
      const Index k = row.components[i];
      terms_[k].in_context = row.counts[i];
      terms_[k].listed = true;
      refresh(k, change);
    }
    rests_[0] += change;
    for (Index k = 0; const Urn& urn : *urns_) {
      for (Index i = 0; urn.guides != nullptr && i < urn.shared.size(); ++i) {
        terms_[k + i].pseudo_count = urn.shared[i] + (*urn.guides)[context][i];
        refresh(k + i, rests_[0]);
      }
      k += urn.shared.size();
    }
  }

  void leave() {
    double change = 0;
    Count kept = 0;
    Count** dropped = room_to_drop(*row_.size);
    for (Index i = 0, end = *row_.size; i < end; ++i) {
      const Count k = row_.components[i];
      const Count count = std::exchange(terms_[k].in_context, 0);
      terms_[k].listed = false;
      refresh(k, change);
      row_.components[kept] = k;
      row_.counts[kept] = count;
      dropped[i - kept] = dense_ + k;
      kept += static_cast<Count>(count > 0);
    }
    dropped_size_ += *row_.size - kept;
    *row_.size = kept;
    rests_[0] += change;
  }

  void add(Index k, Count change) {
    Term& term = terms_[k];
    term.total += change;
    term.in_context += change;
    term.rescale();
    refresh(k, rests_[0]);
    if (change < 0) return;
    row_.components[*row_.size] = static_cast<Count>(k);
    *row_.size += std::exchange(term.listed, true) ? 0 : 1;
  }

  /// For a dense count whose entry is gone. Many such stores together wait for memory only once.
  void zero_later(Count* dense) {
    *room_to_drop(1) = dense;
    ++dropped_size_;
  }

  void finish(Count* totals) {
    zero_dropped();
    std::ranges::transform(terms_, totals, &Term::total);
  }

 private:
  struct alignas(32) Term {
    Count total;
    Count in_context;
    float mass;
    float prior_mass;
    float pseudo_count;
    float word_prior;
    float scale = 0;
    bool listed = false;

    void rescale() { scale = mass / (static_cast<float>(total) + prior_mass); }
    [[nodiscard]] float value() const {
      return (static_cast<float>(in_context) + pseudo_count) * scale;
    }
  };

  Count** room_to_drop(Index entries) {
    if (dropped_size_ + entries > std::ssize(dropped_)) zero_dropped();
    return dropped_.data() + dropped_size_;
  }

  [[gnu::noinline]] void zero_dropped() {
    for (Count* dense : std::span(dropped_).first(std::exchange(dropped_size_, 0))) *dense = 0;
  }

  /// `first_rest` takes the first family's change, so that a loop can keep it in a register.
  void refresh(Index k, double& first_rest) {
    const float value = terms_[k].value();
    const double change =
        terms_[k].word_prior * (static_cast<double>(value) - std::exchange(values()[k], value));
    if (k < split_) {
      first_rest += change;
    } else {
      rests_[1] += change;
    }
  }

  [[gnu::noinline]] void sum_again() {
    rests_ = {};
    for (Index k = 0; k < std::ssize(terms_); ++k) {
      rests_[k < split_ ? 0 : 1] += static_cast<double>(terms_[k].word_prior) * values()[k];
    }
    peaks_ = rests_;
  }

  const std::vector<Urn>* urns_;
  Index split_;
  std::vector<Term> terms_;
  Rows<float> values_;
  SparseRow row_{};
  Count* dense_ = nullptr;
  std::vector<Count*> dropped_ = std::vector<Count*>(terms_.size());
  Index dropped_size_ = 0;
  std::array<double, 2> rests_{};
  std::array<double, 2> peaks_{};
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
