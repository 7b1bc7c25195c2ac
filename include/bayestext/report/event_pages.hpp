#pragma once

#include <bayestext/events/conflict.hpp>
#include <bayestext/events/curves.hpp>
#include <bayestext/report/json.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// What the report shows of each dyad.
class DyadPages {
 public:
  DyadPages(const EventCorpus& events, const Posterior& posterior, std::span<const Curve> curves,
            std::span<const Dispute> disputes)
      : events_(&events), posterior_(&posterior) {
    for (const Curve& curve : curves) curves_[{curve.series, curve.quantity}] = &curve;
    for (const Dispute& dispute : disputes) disputes_.emplace(dispute.dyad, &dispute);
  }

  /// The `chosen` dyads and then the busiest, as far as the page has room.
  [[nodiscard]] Json json(const std::vector<Dyad>& chosen, Index forecast) const {
    std::vector<Index> order;
    for (const bool wanted : {true, false}) {
      std::ranges::copy_if(events_->busiest_series(), std::back_inserter(order), [&](Index s) {
        return (std::ranges::count(chosen, events_->dyads[s]) > 0) == wanted;
      });
    }
    Json dyads = Json::array();
    for (std::size_t bytes = 0; const Index series : order) {
      const Corpus& corpus = events_->corpus;
      dyads.push_back(
          from_holder(corpus, corpus.own_series().contains(series), [&] { return dyad(series); }));
      bytes += as_text(dyads.back()).size();
      if (bytes > room) break;
    }
    std::vector<Index> days;  // Since 1970-01-01, with one more for the end of the last step.
    for (Index step = 0; step <= events_->panel().steps() + forecast; ++step) {
      days.push_back(events_->calendar.first_day(step).time_since_epoch().count());
    }
    return {{"days", days}, {"dyads", dyads}};
  }

 private:
  static constexpr std::size_t room = 5'000'000;
  static constexpr Index most_frames = 6;

  [[nodiscard]] Json dyad(Index series) const {
    const Range own = events_->contexts(series);
    std::vector<Index> steps;
    std::vector<Index> counts;
    Eigen::ArrayXd weights = Eigen::ArrayXd::Zero(posterior_->components());
    for (Index c = own.begin; c < own.end; ++c) {
      steps.push_back(events_->panel().step(c));
      counts.push_back(events_->corpus.tokens(c).size());
      weights += static_cast<double>(counts.back()) *
                 posterior_->shares().row(c).transpose().cast<double>();
    }
    Json frames = Json::array();
    for (const Index k : highest(weights, most_frames)) {
      frames.push_back({{"component", k},
                        {"share", weights[k] / weights.sum()},
                        {"curve", curve(series, posterior_->name(k))}});
      if (!frames.back()["curve"].is_null()) continue;
      frames.back()["means"] =
          packed(posterior_->shares().col(k).segment(own.begin, own.size()), 0, 1);
    }
    const Dyad& names = events_->dyads[series];
    Json disputes = Json::array();
    for (auto [entry, end] = disputes_.equal_range(names); entry != end; ++entry) {
      const Dispute& dispute = *entry->second;
      disputes.push_back({dispute.start.time_since_epoch().count(),
                          dispute.end.time_since_epoch().count(), dispute.hostility});
    }
    return {{"source", names.source},
            {"target", names.target},
            {"steps", steps},
            {"counts", counts},
            {"frames", frames},
            {"score", curve(series, "score")},
            {"disputes", disputes},
            {"rate", curve(series, "rate", true)},
            {"conflict", curve(series, "conflict_intensity", true)},
            {"cooperation", curve(series, "cooperation_intensity", true)}};
  }

  /// Null if it was not made. `roots` packs the square roots, which keeps the detail below a high
  /// peak.
  [[nodiscard]] Json curve(Index series, const std::string& quantity, bool roots = false) const {
    if (!curves_.contains({series, quantity})) return nullptr;
    const auto line = [&](const std::string& name, float CurvePoint::* field) -> Json {
      if (!curves_.contains({series, name})) return nullptr;
      const std::vector<CurvePoint>& points = curves_.at({series, name})->points;
      Eigen::ArrayXf values(std::ssize(points));
      std::ranges::transform(points, values.begin(), field);
      if (roots) values = values.sqrt();
      return packed(values, values.minCoeff(), values.maxCoeff());
    };
    return {{"mean", line(quantity, &CurvePoint::mean)},
            {"lower", line(quantity, &CurvePoint::lower)},
            {"upper", line(quantity, &CurvePoint::upper)},
            {"trend", line(quantity + "_trend", &CurvePoint::mean)},
            {"roots", roots}};
  }

  const EventCorpus* events_;
  const Posterior* posterior_;
  std::map<std::pair<Index, std::string>, const Curve*> curves_;
  std::multimap<Dyad, const Dispute*> disputes_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
