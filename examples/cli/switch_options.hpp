#pragma once

// From --switch-feature and --term-features to a logistic switch.

#include "commands.hpp"
#include "document_inputs.hpp"

#include <bayestext/models/jti.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace bayestext::cli {

/// For each name, the values of the terms that have one.
using TermValues = std::map<std::string, std::map<std::string, double, std::less<>>>;

inline TermValues read_term_values(const DocumentSettings& settings, const DocumentInputs& inputs) {
  TermValues values;
  if (const auto& path = settings.term_features) {
    const io::TermTable table = io::read_term_table(*path);
    for (Index row = 0; const std::string& phrase : table.terms) {
      const std::string term = inputs.term_of(phrase);
      for (const auto& [name, column] : table.columns) values[name][term] = column[row];
      ++row;
    }
  }
  return values;
}

/// `text` is NAME, previous_NAME or next_NAME.
inline TokenFeature named_feature(const std::string& text, const TermValues& tables,
                                  const Guidance& intentions) {
  if (text == "position") return position_feature();
  std::string name = text;
  Index offset = 0;
  for (const auto& [prefix, step] : {std::pair("previous_", -1), std::pair("next_", 1)}) {
    if (!text.starts_with(prefix) || tables.contains(text)) continue;
    name = text.substr(std::string_view(prefix).size());
    offset = step;
  }
  auto values = std::make_shared<TermValues::mapped_type>();
  if (tables.contains(name)) {
    *values = tables.at(name);
  } else if (name == "seed") {
    for (const Seed& seed : intentions.seeds) values->emplace(seed.term, 1);
    for (const SeedCarrier& carrier : intentions.carriers) values->emplace(carrier.term, 1);
  } else if (name == "phrase" || name == "mark") {
    return term_feature(text, name == "mark" ? is_mark : is_phrase, offset);
  } else {
    fail("--switch-feature is ", io::shown(text),
         "; expected intercept, position, phrase, mark, seed or a column of --term-features");
  }
  const auto value = [values](std::string_view term) {
    const auto entry = values->find(term);
    return entry == values->end() ? 0 : entry->second;
  };
  return term_feature(text, value, offset);
}

inline LogisticGateOptions switch_options(const DocumentSettings& settings,
                                          const TermValues& tables, const Guidance& intentions) {
  if (settings.switch_features.empty()) {
    LogisticGateOptions options = opening_switch();
    for (const auto& [name, values] : tables)
      options.features.push_back(named_feature(name, tables, intentions));
    return options;
  }
  LogisticGateOptions options;
  for (const std::string& text : settings.switch_features) {
    const std::size_t equals = text.find('=');
    const std::string name = io::ascii_lower(text.substr(0, equals));
    std::optional<double> coefficient;
    if (equals != std::string::npos) {
      coefficient = io::parse_number<double>(text.substr(equals + 1));
      if (!coefficient)
        fail("--switch-feature is ", io::shown(text), "; expected NAME or NAME=NUMBER");
    }
    if (name == "intercept") {
      options.intercept = coefficient;
    } else {
      options.features.emplace_back(named_feature(name, tables, intentions)).coefficient =
          coefficient;
    }
  }
  return options;
}

}  // namespace bayestext::cli
