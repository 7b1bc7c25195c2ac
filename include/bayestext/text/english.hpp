#pragma once

// Word lists for English, written by a language model from general knowledge.

#include <bayestext/core/seed.hpp>
#include <bayestext/core/types.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

namespace detail {

inline std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items;
  for (std::size_t begin = 0, end = 0; begin < list.size(); begin = end + 2) {
    end = std::min(list.find(", ", begin), list.size());
    items.emplace_back(list.substr(begin, end - begin));
  }
  return items;
}

}  // namespace detail

/// "no" is left out, since it often answers and does not negate: "no you don't".
inline bool is_english_negation(std::string_view word) {
  return word == "not" || word == "never" || word == "cannot" || word == "hardly" ||
         word.ends_with("n't");
}

/// Seeds for the intentions "agree" and "disagree".
inline std::vector<Seed> english_stance_seeds() {
  constexpr std::string_view agree =
      "i agree, agree, agreed, i totally agree, i completely agree, couldn't agree more, i "
      "concur, i second that, seconded, same here, me too, so do i, neither do i, me neither, "
      "likewise, ditto, amen, hear hear, exactly, precisely, absolutely, definitely, indeed, "
      "yes, yeah, yea, yep, yup, true, that's true, very true, so true, correct, you're right, "
      "you are right, that's right, quite right, spot on, well said, well put, well done, good "
      "point, great point, excellent point, valid point, fair point, fair enough, good post, "
      "great post, good question, good idea, makes sense, i think so too, my thoughts exactly, "
      "thanks, thank you, i like, i love, i know, i'm glad, excellent, nice, great, "
      "interesting, no doubt, too, also, as well";
  constexpr std::string_view disagree =
      "i disagree, disagree, don't agree, do not agree, i beg to differ, no, nope, no way, not "
      "really, not at all, not true, not necessarily, not exactly, untrue, wrong, you're wrong,"
      " you are wrong, incorrect, false, nonsense, rubbish, ridiculous, absurd, silly, "
      "irrelevant, on the contrary, actually, i doubt, i don't think, i don't see, makes no "
      "sense, that's not, that is not, it's not, you don't, you do not, you can't, you have no,"
      " you seem, you missed, you mean, missing the point, your argument, your claim, your "
      "logic, prove, show me, straw man, strawman, fallacy, so what, so you, are you, do you, "
      "can you, how can, why should, what about, what makes you think, who says, since when, "
      "says who, i never said, i didn't say, try again, sorry but, yes but, oh please, come on,"
      " really ?";
  std::vector<Seed> seeds;
  for (const std::string& term : detail::list_items(agree)) seeds.push_back({"agree", term});
  for (const std::string& term : detail::list_items(disagree)) seeds.push_back({"disagree", term});
  return seeds;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
