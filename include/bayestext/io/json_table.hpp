#pragma once

// Files of JSON objects, one after another or in an array, as tables.

#include <bayestext/core/vocabulary.hpp>
#include <bayestext/io/table_layout.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>
#include <spanstream>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

namespace detail {

class JsonObjects {
 public:
  explicit JsonObjects(const TextFile& file) : file_(&file), rest_(file.text()) {
    const std::string_view whole = trim(rest_);
    if (!whole.starts_with('[')) return;
    if (!whole.ends_with(']')) fail(file.name(), ": is cut short; expected \"]\" at its end");
    pass(rest_.find('[') + 1);
    rest_ = rest_.substr(0, rest_.rfind(']'));
  }

  /// Where the last object starts.
  [[nodiscard]] Index line() const { return object_line_; }

  /// Nothing at the end.
  std::optional<nlohmann::json> next() {
    pass(std::min(rest_.find_first_not_of(" \t\r\n,"), rest_.size()));
    if (rest_.empty()) return std::nullopt;
    object_line_ = line_;
    nlohmann::json object;
    std::ispanstream in(rest_);
    try {
      if (rest_.starts_with('{')) in >> object;
    } catch (const nlohmann::json::exception&) {
      object = nullptr;
    }
    const auto size =
        static_cast<std::size_t>(in.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    if (object.is_null()) refuse(size);
    pass(size);
    return object;
  }

 private:
  void pass(std::size_t size) {
    line_ += count_line_ends(rest_.substr(0, size));
    rest_.remove_prefix(size);
  }

  [[noreturn]] void refuse(std::size_t parsed) {
    file_->require_text(rest_.substr(0, rest_.find('\n', parsed)), line_);
    file_->fail_at(line_, "has ", shown(take_line(rest_)), "; expected a whole JSON object");
  }

  const TextFile* file_;
  std::string_view rest_;
  Index line_ = 1;
  Index object_line_ = 0;
};

/// Those of the opening objects, and of further ones as long as a wanted key has not come.
inline Vocabulary json_keys(const TextFile& file, const WantedColumns& wanted) {
  std::vector<std::string> missing = wanted.required;
  missing.append_range(wanted.optional);
  Vocabulary keys;
  JsonObjects objects(file);
  for (Index seen = 0; seen < max_title_lines || !missing.empty(); ++seen) {
    const auto object = objects.next();
    if (!object) break;
    for (const auto& item : object->items()) {
      const bool sought = std::erase_if(missing, [&](const std::string& name) {
                            return column_key(name) == column_key(item.key());
                          }) > 0;
      if (sought || (seen < max_title_lines && keys.size() < 500)) keys.add(item.key());
    }
  }
  return keys;
}

}  // namespace detail

inline bool is_json(const TextFile& file) {
  std::string_view text = trim(file.text());
  if (text.starts_with('[')) text = trim(text.substr(1));
  return text.starts_with('{') && trim(text.substr(1)).starts_with('"');
}

/// The keys are the columns. One that an object lacks, or that is null, a list or an object, is
/// blank.
inline TableLayout json_layout(const TextFile& file, const WantedColumns& wanted) {
  const Vocabulary keys = detail::json_keys(file, wanted);
  std::vector<std::string> names(keys.size());
  for (Index i = 0; i < keys.size(); ++i) names[i] = ascii_lower(keys[i]);
  const auto next = [keys, objects = detail::JsonObjects(file)](Record& record) mutable {
    auto object = objects.next();
    if (!object) return false;
    record.start(objects.line());
    // Every object is a row, even one with nothing in it.
    record.fields.assign(std::max<Index>(keys.size(), 1), {.quoted = true});
    for (const auto& [key, value] : object->items()) {
      const auto column = keys.find(key);
      if (!column || value.is_null() || value.is_structured()) continue;
      record.fields[*column].text = record.unescaped.emplace_front(
          value.is_string() ? std::move(value.get_ref<std::string&>()) : value.dump());
    }
    return true;
  };
  return {std::move(names), next};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
