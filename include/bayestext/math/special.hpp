#pragma once

#include <bayestext/core/types.hpp>

#include <cmath>
#include <numbers>

namespace bayestext::inline BAYESTEXT_WIDTH {

inline constexpr double log_two_pi = 1.8378770664093454836;

/// log(1 + exp(x)) without overflow, of a number or an Eigen array.
template <class Values>
Values softplus(const Values& x) {
  using std::abs, std::exp, std::log;
  return ((x + abs(x)) / 2) + log(1 + exp(-abs(x)));
}

/// Unlike `std::lgamma`, safe to call from several threads.
inline double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

/// log(x (x + 1) ... (x + n - 1)), which is log Gamma(x + n) - log Gamma(x).
inline double log_rising(double x, Index n) {
  const auto count = static_cast<double>(n);
  if (n <= 16 && x < 1e18) {
    double product = 1;
    for (Index j = 0; j < n; ++j) product *= x + static_cast<double>(j);
    return std::log(product);
  }
  // Stirling's series, differenced term by term: two log gammas would cancel when x is huge.
  const auto tail = [](double y) {
    const double r = 1 / (y * y);
    return ((1. / 12) + (r * ((-1. / 360) + (r * ((1. / 1260) - (r / 1680)))))) / y;
  };
  const double end = x + count;
  if (x < 16) {
    return ((end - 0.5) * std::log(end)) - end + (log_two_pi / 2) + tail(end) - log_gamma(x);
  }
  return ((x - 0.5) * std::log1p(count / x)) + (count * (std::log(end) - 1)) + tail(end) - tail(x);
}

/// The log density of `count` independent N(0, variance) values with the given sum of squares.
inline double log_normal_density(double count, double squares, double variance) {
  return -0.5 * ((count * (log_two_pi + std::log(variance))) + (squares / variance));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
