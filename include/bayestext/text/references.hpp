#pragma once

#include <bayestext/text/icu.hpp>

#include <gumbo.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// Decodes HTML's character references, such as `&szlig;`. One object serves one thread.
class ReferenceDecoder {
 public:
  void decode(std::string& text) {
    shifts_.clear();
    if (!text.contains('&') || !text.contains(';')) return;
    std::string decoded;
    Index done = 0;
    for (const Range place : reference_.find(text)) {
      const std::string_view whole = std::string_view(text).substr(place.begin, place.size() - 1);
      const std::string& meaning = characters(whole.substr(whole.find_last_of("&;") + 1));
      if (meaning.empty()) continue;
      decoded.append(text, done, place.begin - done) += meaning;
      done = place.end;
      shifts_.push_back({std::ssize(decoded), done});
    }
    text.replace(0, done, decoded);
  }

  /// Where a place in the last text was before it was decoded.
  [[nodiscard]] Index original(Index place) const {
    const auto after = std::ranges::upper_bound(shifts_, place, {}, &Shift::decoded);
    return after == shifts_.begin() ? place : place - after[-1].decoded + after[-1].original;
  }

 private:
  /// The two places of a reference's end.
  struct Shift {
    Index decoded;
    Index original;
  };

  /// Empty for a name that HTML does not have.
  const std::string& characters(std::string_view name) {
    const auto [entry, is_new] = known_.try_emplace(std::string(name));
    if (!is_new) return entry->second;
    const std::string page = concat("<body>.&", name, ';');
    const auto destroy = [](GumboOutput* tree) {
      gumbo_destroy_output(&kGumboDefaultOptions, tree);
    };
    const std::unique_ptr<GumboOutput, decltype(destroy)> tree(gumbo_parse(page.c_str()));
    const GumboNode* node = tree->root;
    while (node->type == GUMBO_NODE_ELEMENT) {
      const GumboVector& children = node->v.element.children;
      node = static_cast<const GumboNode*>(children.data[children.length - 1]);
    }
    const std::string_view text = node->v.text.text;
    // A browser reads "&ethics;" as "&eth;" and "ics;".
    if (text == ".;" || !text.ends_with(';')) entry->second = text.substr(1);
    return entry->second;
  }

  // Exports such as Reddit's escape the ampersand again.
  detail::Pattern reference_{
      R"(&(?:amp;){0,3}(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,31});)"};
  std::unordered_map<std::string, std::string> known_;
  std::vector<Shift> shifts_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
