#pragma once

#include <bayestext/models/jti.hpp>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A logistic switch whose features go by name. Unlike functions, names can be saved.
struct NamedSwitch {
  using TermValues = std::map<std::string, double, std::less<>>;

  /// Each is intercept, position, or else phrase, mark, seed or a name in `tables`, which may
  /// follow previous_ or next_. It comes with its coefficient, unless that is learned. No feature
  /// at all means the `opening_switch` and every table.
  std::vector<std::pair<std::string, std::optional<double>>> features = {};
  /// Terms that a table lacks have the value 0.
  std::map<std::string, TermValues> tables = {};

  [[nodiscard]] LogisticGateOptions options(const Guidance& intentions) const {
    if (features.empty()) {
      LogisticGateOptions usual = opening_switch();
      for (const auto& [name, values] : tables) usual.features.push_back(feature(name, intentions));
      return usual;
    }
    LogisticGateOptions chosen;
    for (const auto& [name, coefficient] : features) {
      (name == "intercept" ? chosen.intercept
                           : chosen.features.emplace_back(feature(name, intentions)).coefficient) =
          coefficient;
    }
    return chosen;
  }

  void state(State& state) {
    state("features", features);
    state("tables", tables);
  }

 private:
  [[nodiscard]] TokenFeature feature(const std::string& text, const Guidance& intentions) const {
    if (text == "position") return position_feature();
    std::string name = text;
    Index offset = 0;
    for (const auto& [prefix, step] : {std::pair("previous_", -1), std::pair("next_", 1)}) {
      if (!text.starts_with(prefix) || tables.contains(text)) continue;
      name = text.substr(std::string_view(prefix).size());
      offset = step;
    }
    auto values = std::make_shared<TermValues>();
    if (tables.contains(name)) {
      *values = tables.at(name);
    } else if (name == "seed") {
      for (const Seed& seed : intentions.seeds) values->emplace(seed.term, 1);
      for (const SeedCarrier& carrier : intentions.carriers) values->emplace(carrier.term, 1);
    } else if (name == "phrase" || name == "mark") {
      return term_feature(text, name == "mark" ? is_mark : is_phrase, offset);
    } else {
      fail("a feature of the switch is \"", text,
           "\"; expected intercept, position, phrase, mark, seed or a column of the term features");
    }
    const auto value = [values](std::string_view term) {
      const auto entry = values->find(term);
      return entry == values->end() ? 0 : entry->second;
    };
    return term_feature(text, value, offset);
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
