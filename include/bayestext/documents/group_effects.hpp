#pragma once

#include <bayestext/analysis/pooling.hpp>
#include <bayestext/documents/estimates.hpp>
#include <bayestext/documents/stance.hpp>

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The mean shares of groups of documents, and their differences from the first group's.
struct GroupEstimates {
  struct Group {
    std::string name;
    /// That its documents with tokens fall into.
    Index clusters = 0;
    std::vector<Estimate> shares = {};
  };

  /// In sorted order.
  std::vector<Group> groups;
  std::vector<Effect> effects;
};

namespace detail {

/// One group's mean shares, and how leaving out each of its clusters would move them.
class Jackknife {
 public:
  /// For each cluster, the sums of its documents' shares and then their number.
  using Sums = std::map<Index, Eigen::ArrayXd>;

  explicit Jackknife(Sums sums) : moves_(std::move(sums)) {
    const Index size = moves_.begin()->second.size() - 1;
    Eigen::ArrayXd total = Eigen::ArrayXd::Zero(size + 1);
    for (const auto& [cluster, own] : moves_) total += own;
    mean_ = total.head(size) / total[size];
    const double scale = std::sqrt(degrees() / (degrees() + 1));
    for (auto& [cluster, own] : moves_)
      own = (scale * (((total - own).head(size) / (total[size] - own[size])) - mean_)).eval();
  }

  [[nodiscard]] const Eigen::ArrayXd& mean() const { return mean_; }
  [[nodiscard]] Index clusters() const { return std::ssize(moves_); }
  [[nodiscard]] double degrees() const { return static_cast<double>(clusters() - 1); }

  /// Of the two means, through the clusters that have documents of both.
  [[nodiscard]] Eigen::ArrayXd covariance(const Jackknife& other) const {
    Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(mean_.size());
    for (const auto& [cluster, own] : moves_) {
      if (const auto same = other.moves_.find(cluster); same != other.moves_.end())
        sum += own * same->second;
    }
    return sum;
  }

 private:
  Sums moves_;
  Eigen::ArrayXd mean_;
};

/// Student's intervals. `blur` is the relative posterior variance of each component's size.
inline std::vector<Estimate> student_estimates(const Eigen::ArrayXd& means,
                                               const Eigen::ArrayXd& variances,
                                               const Eigen::ArrayXd& blur, double degrees,
                                               double interval) {
  const double width =
      degrees < 1 ? NAN : quantile(boost::math::students_t(degrees), (1 + interval) / 2);
  const Eigen::ArrayXd halves = width * (variances.max(0) + (blur * means.square())).sqrt();
  std::vector<Estimate> all(means.size());
  for (Index k = 0; k < means.size(); ++k)
    all[k] = {k, means[k], means[k] - halves[k], means[k] + halves[k]};
  return all;
}

inline std::map<std::string, Jackknife::Sums> cluster_sums(const Corpus& corpus,
                                                           const MeanTable& values,
                                                           std::span<const std::string> groups,
                                                           std::span<const std::string> clusters) {
  const Index size = values.cols();
  std::map<std::string, Jackknife::Sums> sums;
  Vocabulary numbers;
  const auto add_own = [&] {
    for (Index d = 0; d < corpus.contexts(); ++d) {
      if (groups[d].empty() || corpus.words(d).empty()) continue;
      Eigen::ArrayXd& sum = sums[groups[d]][clusters.empty() ? corpus.own_contexts().begin + d
                                                             : numbers.add(clusters[d])];
      if (sum.size() == 0) sum.setZero(size + 1);
      sum.head(size) += values.row(d).transpose().cast<double>();
      ++sum[size];
    }
  };
  corpus.reduce(add_own, numbers, sums);
  return sums;
}

/// `values` has a row for each document, with numbers from `lowest` to 1.
inline GroupEstimates group_means(const Corpus& corpus, const MeanTable& values, double lowest,
                                  const Eigen::ArrayXd& blur, const std::string& column,
                                  std::span<const std::string> groups,
                                  std::span<const std::string> clusters, double interval) {
  require_size("the list of groups", std::ssize(groups), corpus.contexts());
  if (!clusters.empty())
    require_size("the list of clusters", std::ssize(clusters), std::ssize(groups));
  require_between("the interval's probability", interval, 0.01, 0.999);
  GroupEstimates all;
  auto sums = cluster_sums(corpus, values, groups, clusters);
  if (sums.empty()) return all;
  const Jackknife first(sums.begin()->second);
  const Eigen::ArrayXd first_variances = first.covariance(first);
  for (auto& [name, own_sums] : sums) {
    const Jackknife own(std::move(own_sums));
    const Eigen::ArrayXd variances = own.covariance(own);
    all.groups.push_back({name, own.clusters(),
                          student_estimates(own.mean(), variances, blur, own.degrees(), interval)});
    for (Estimate& share : all.groups.back().shares) {
      share.lower = std::max(share.lower, lowest);
      share.upper = std::min(share.upper, 1.0);
    }
    if (all.groups.size() == 1) continue;
    // The jackknife's variance is about as certain as that of the group with fewer clusters.
    all.effects.push_back(
        {column, name,
         student_estimates(own.mean() - first.mean(),
                           variances + first_variances - (2 * own.covariance(first)), blur,
                           std::min(own.degrees(), first.degrees()), interval)});
  }
  return all;
}

}  // namespace detail

/// `groups` has a value for each document, and so has `clusters`, unless each document stands
/// alone. The intervals are for the populations that the clusters come from, by the jackknife. A
/// group with one cluster has none. Empty documents and blank groups do not count.
BAYESTEXT_BULK GroupEstimates group_estimates(const PooledFit& fit, const std::string& column,
                                              std::span<const std::string> groups,
                                              std::span<const std::string> clusters = {},
                                              double interval = 0.9) {
  const Posterior& posterior = fit.posterior();
  Eigen::ArrayXd blur = Eigen::ArrayXd::Zero(posterior.components());
  for (Index k = 0; k < blur.size(); ++k) {
    const Draws draws = fit.overall_share_draws(k);
    if (draws.sum() > 0) blur[k] = ((draws / draws.mean()) - 1).square().mean();
  }
  return detail::group_means(posterior.corpus(), posterior.shares(), 0, blur, column, groups,
                             clusters, interval);
}

/// The same for the posts' stances, which take the place of the only share.
BAYESTEXT_BULK GroupEstimates group_stances(const Corpus& corpus, std::span<const Stance> stances,
                                            std::span<const std::string> groups,
                                            std::span<const std::string> clusters = {},
                                            double interval = 0.9) {
  require_size("the list of stances", std::ssize(stances), corpus.contexts());
  MeanTable scores(corpus.contexts(), 1);
  for (Index d = 0; d < corpus.contexts(); ++d) scores(d, 0) = static_cast<float>(stances[d].score);
  return detail::group_means(corpus, scores, -1, Eigen::ArrayXd::Zero(1), "", groups, clusters,
                             interval);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
