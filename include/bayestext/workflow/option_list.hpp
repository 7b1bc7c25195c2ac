#pragma once

#include <bayestext/core/ascii.hpp>
#include <bayestext/events/calendar.hpp>
#include <bayestext/io/date_columns.hpp>
#include <bayestext/workflow/command.hpp>

#include <algorithm>
#include <charconv>
#include <concepts>
#include <format>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Gives the members of a struct of options their names.
class OptionList : public std::vector<Option> {
 public:
  using Texts = std::vector<std::string>;

  /// Heads the options that follow, in a program's help.
  std::string group;

  /// `value` is a number, a text or a date, or an optional or a vector of them.
  template <class T>
  [[gnu::noinline]] Option& add(const char* name, T& value, const char* help) {
    Option& option = emplace_back(name, help);
    option.group = group;
    bind(option, value);
    return option;
  }

  /// A number of words, which counts as not set while it allows them all.
  void word_limit(const char* name, Index& value, const char* help) {
    add(name, value, help).get = [&value] {
      return value == limits::words ? Texts() : Texts{show(value)};
    };
  }

  /// Giving it sets `value` to `when_given`.
  [[gnu::noinline]] void flag(const char* name, bool& value, const char* help,
                              bool when_given = true) {
    push_back({name,
               help,
               Option::Kind::flag,
               {},
               [&value, when_given](const Texts& texts) {
                 value = (texts.back() == "true") == when_given;
               },
               [&value, when_given] { return value == when_given ? Texts{"true"} : Texts(); },
               group});
  }

  /// `value` is one of the `names` in any letter case, or an enumerator in their order.
  template <class T>
  void choice(const char* name, T& value, const Texts& names, const char* help) {
    const auto set = [&value, name, names](const Texts& texts) {
      const auto found = std::ranges::find(names, ascii_lower(texts.back()));
      if (found == names.end()) reject(name, texts.back(), "one of " + joined(names));
      using Chosen = std::remove_cvref_t<decltype(*std::optional(value))>;
      if constexpr (std::is_enum_v<Chosen>) {
        value = static_cast<Chosen>(found - names.begin());
      } else {
        value = *found;
      }
    };
    const auto get = [&value, names]() -> Texts {
      const auto& chosen = std::optional(value);
      if (!chosen) return {};
      if constexpr (requires { chosen->empty(); }) {
        return {*chosen};
      } else {
        return {names.at(std::to_underlying(*chosen))};
      }
    };
    push_back({name, help, Option::Kind::value, '{' + joined(names, ",") + '}', set, get, group});
  }

 private:
  [[noreturn]] static void reject(const std::string& name, const std::string& text,
                                  const std::string& expected) {
    throw UsageError(concat("--", name, " is ", io::shown(text), "; expected ", expected));
  }

  template <class T>
  static T parse(const std::string& name, const std::string& text) {
    if constexpr (std::same_as<T, std::string>) {
      return text;
    } else if constexpr (std::same_as<T, bool>) {
      return text == "true";
    } else if constexpr (std::same_as<T, Date>) {
      if (const auto date = io::parse_date(text)) return *date;
      fail("--", name, " is ", io::shown(text), "; expected ", io::DateColumns::expected());
    } else {
      T number{};
      const char* last = std::to_address(text.end());
      const auto [end, error] =
          std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, number);
      if (error == std::errc() && end == last) return number;
      reject(name, text,
             std::floating_point<T>
                 ? "a number"
                 : concat("a whole number", std::is_signed_v<T> ? "" : " from 0"));
    }
  }

  template <class T>
  static std::string show(const T& value) {
    if constexpr (std::same_as<T, Date>) {
      return to_string(value);
    } else {
      return std::format("{}", value);
    }
  }

  template <class T>
  static constexpr const char* type_name =
      std::floating_point<T>
          ? "FLOAT"
          : (std::integral<T> ? "INT" : "TEXT");  // NOLINT(*-nested-conditional-operator)

  template <class T>
  static void bind(Option& option, T& value) {
    option.type = type_name<T>;
    option.set = [&value, name = option.name](const Texts& texts) {
      value = parse<T>(name, texts.back());
    };
    option.get = [&value] {
      return std::same_as<T, std::string> && value == T() ? Texts() : Texts{show(value)};
    };
  }

  template <class T>
  static void bind(Option& option, std::optional<T>& value) {
    option.type = type_name<T>;
    if (std::same_as<T, bool>) option.kind = Option::Kind::negatable;
    option.set = [&value, name = option.name](const Texts& texts) {
      value = parse<T>(name, texts.back());
    };
    option.get = [&value] { return value ? Texts{show(*value)} : Texts(); };
  }

  template <class T>
  static void bind(Option& option, std::vector<T>& values) {
    option.type = type_name<T>;
    option.kind = Option::Kind::list;
    option.set = [&values, name = option.name](const Texts& texts) {
      values.clear();
      for (const std::string& text : texts) values.push_back(parse<T>(name, text));
    };
    option.get = [&values] {
      Texts texts;
      for (const T& value : values) texts.push_back(show(value));
      return texts;
    };
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
