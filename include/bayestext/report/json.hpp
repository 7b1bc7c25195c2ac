#pragma once

// What the report's data are made of.

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/io/strings.hpp>

#include <Eigen/Core>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

using Json = nlohmann::ordered_json;
using io::start_of;

/// One byte for each value from `low` to `high`, in base 64. That is finer than a plot can show.
inline Json packed(const Eigen::ArrayXf& values, float low, float high) {
  const Eigen::Array<std::uint8_t, Eigen::Dynamic, 1> bytes =
      ((values - low) * (255 / std::max(high - low, 1e-20F)))
          .round()
          .max(0)
          .min(255)
          .cast<std::uint8_t>();
  namespace iterators = boost::archive::iterators;
  using Base64 =
      iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
  return {{"low", low},
          {"high", high},
          {"bytes", std::string(Base64(bytes.data()), Base64(bytes.data() + bytes.size()))}};
}

/// A file's name, for one, need not be UTF-8.
inline std::string as_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Gives all processes what `make` returns in the one that `holds` its data.
inline Json from_holder(const Corpus& corpus, bool holds, FunctionRef<Json()> make) {
  if (corpus.parts() == 1) return make();
  std::string text;
  corpus.reduce([&] { text += holds ? as_text(make()) : ""; }, text);
  return Json::parse(std::string_view(text));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
