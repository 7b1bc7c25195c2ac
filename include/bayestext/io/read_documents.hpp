#pragma once

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/io/date_columns.hpp>
#include <bayestext/io/table.hpp>
#include <bayestext/io/text_folder.hpp>

#include <cmath>
#include <iomanip>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// One document a line, with terms between spaces. Its id is its line's number, from 1.
BAYESTEXT_BULK Corpus read_tokens(const InputFile& input) {
  const TextFile file(input);
  CorpusBuilder builder;
  file.for_each_line([&](Index number, std::string_view line) {
    builder.add_terms(line);
    builder.end_document(std::to_string(number));
  });
  return std::move(builder).build();
}

/// Each is a name, or a position from 1.
struct TextColumns {
  /// If left out, the column "id" or, where there is none, the row's number from 1.
  std::optional<std::string> id = {};
  std::string text = "text";
  std::optional<std::string> label = {};
  std::optional<std::string> group = {};
  /// For a table whose columns all go by position. A first row whose text is "text" is a header
  /// anyway.
  bool header = false;
  /// The files are MALLET's: each line has the columns id, label and text, and there is no header.
  bool mallet = false;
  /// Further columns to keep, as numbers and as texts.
  std::vector<std::string> numbers = {};
  std::vector<std::string> categories = {};
  /// A column of dates, to keep as numbers: the days since 1970-01-01. The rest is for
  /// `DateColumns`.
  std::optional<std::string> date = {};
  std::string date_format = {};
  TimeStep date_precision = TimeStep::year;
  /// A table without the column of labels has blank ones.
  bool may_lack_labels = false;
};

/// Each list has an entry for each row, or is empty if its column was not asked for.
struct TextTable {
  std::vector<std::string> ids;
  std::vector<std::string> texts;
  /// Both are blank where the file has a blank or NA.
  std::vector<std::string> labels;
  std::vector<std::string> groups;

  /// Those of `TextColumns::numbers`, `categories` and `date`, for `Corpus::with_columns`.
  Columns columns = {};
  Team team = {};
  /// Whether the ids are only the rows' numbers. It is not saved.
  bool numbered = false;

  /// Moves rows between the ranks until this one has `rows`.
  void redistribute(Index rows) {
    for_each_list([&](auto& list) { bayestext::redistribute(team, list, rows); });
  }

  /// Adds the rows of a table with the same columns, in one process.
  void append(const TextTable& more) {
    ids.append_range(more.ids);
    texts.append_range(more.texts);
    labels.append_range(more.labels);
    groups.append_range(more.groups);
    columns.append(more.columns);
  }

  /// The places of the texts that repeat an earlier one, among the rows of all ranks.
  [[nodiscard]] std::vector<Index> copies() const {
    return find_repeats(team, std::ssize(texts), [&](Index row) { return trim(texts[row]); });
  }

  /// Removes the rows at such rising places.
  void erase(std::span<const Index> places) {
    for_each_list([&](auto& list) { erase_places(team, list, places); });
  }

  template <class Visit>
  void for_each_list(const Visit& visit) {
    for (auto* list : {&ids, &texts, &labels, &groups}) visit(*list);
    columns.for_each_list(visit);
  }

  void state(State& state) {
    state.spread("ids", ids);
    state.spread("texts", texts);
    state.spread("labels", labels);
    state.spread("groups", groups);
    state.spread("columns", columns);
  }
};

namespace detail {

/// Takes a field off a line. With tabs, a name or a label may hold spaces.
inline std::string_view take_mallet_field(std::string_view& line, bool tabs) {
  const std::string_view field = line.substr(0, line.find_first_of(tabs ? "\t" : " \t,"));
  line.remove_prefix(field.size());
  line.remove_prefix(std::min(tabs ? 1 : line.find_first_not_of(" \t,"), line.size()));
  return field;
}

inline TableLayout mallet_layout(const TextFile& file) {
  const auto next = [&file, rest = file.text(), number = Index{0}](Record& record) mutable {
    if (rest.empty()) return false;
    std::string_view line = take_line(rest);
    record.start(++number);
    const bool tabs = std::ranges::count(line, '\t') >= 2;
    if (!tabs) line = trim(line);
    const std::string_view name = take_mallet_field(line, tabs);
    if (!name.empty() && line.empty() && !tabs)
      file.fail_at(number, "has only ", shown(name), "; expected a name, a label and a text");
    const std::string_view label = take_mallet_field(line, tabs);
    record.fields = {{name}, {label}, {line, true}};
    return true;
  };
  return {{"id", "label", "text"}, next};
}

inline Table table_of_texts(const TextFile& file, const TextColumns& columns) {
  if (columns.mallet) return {file, mallet_layout(file)};
  WantedColumns wanted{.required = {columns.text}, .header = columns.header};
  for (const auto& name :
       {std::optional(columns.id.value_or("id")), columns.label, columns.group, columns.date}) {
    // Other names are checked once the header is known, for a clearer message.
    const bool needed = column_position(columns.text) && (columns.id || name != "id");
    if (name) (needed ? wanted.required : wanted.optional).push_back(*name);
  }
  for (const auto* names : {&columns.numbers, &columns.categories})
    (column_position(columns.text) ? wanted.required : wanted.optional).append_range(*names);
  return {file, wanted};
}

/// A text with a line break and no quotes would pass for two rows.
inline void require_whole_row(const Table& table, Index text, Index fields_before) {
  const Index columns = std::ssize(table.names());
  if (table.fields() > text &&
      (fields_before >= columns || fields_before + table.fields() != columns + 1))
    return;
  table.file().fail_at(table.line(),
                       table.fields() > text
                           ? "seems to go on from a short row"
                           : concat("has ", table.fields(), " of ", columns, " fields"),
                       "; expected a whole row, with quotes around a text of several lines");
}

/// `places` has the table's number for each of the first `columns`.
inline void append_values(const Table& table, const std::vector<Index>& places, Columns& columns) {
  for (Index i = 0; const Index place : places) {
    Columns::Column& own = columns.all()[i++];
    if (own.numeric) own.numbers.push_back(table.number_if_any(place).value_or(NAN));
    if (!own.numeric) own.texts.emplace_back(table.is_missing(place) ? "" : table[place]);
  }
}

inline std::string_view text_in(const Table& table, Index column) {
  if (!table.is_missing(column) || table[column].empty()) return table.untrimmed(column);
  table.file().remark("Texts that are NA, read as empty");
  return "";
}

inline double days_of(Date date) { return static_cast<double>(date.time_since_epoch().count()); }

/// A column of dates, whose order of day and month shows only once all of them are read.
class DayReader {
 public:
  DayReader(const Table& table, Index column, const TextColumns& columns)
      : table_(&table),
        column_(column),
        dates_(table, columns.date_format, columns.date_precision) {}

  void read() {
    const bool missing = is_missing_number((*table_)[column_]);
    keys_.push_back(missing ? std::nullopt : dates_.read(column_));
    if (!missing && !keys_.back()) table_->reject(column_, DateColumns::expected());
  }

  /// No date is more exact than the others, or a bare year would pass for its January.
  void append_to(std::vector<double>& days) const {
    std::vector<Date> dates = dates_.resolve();
    const Calendar calendar(dates_.coarsest(), Date());
    for (Date& date : dates) date = calendar.first_day(calendar.step_of(date));
    for (const auto& key : keys_) days.push_back(key ? days_of(dates[*key]) : NAN);
  }

 private:
  const Table* table_;
  Index column_;
  DateColumns dates_;
  std::vector<std::optional<WordId>> keys_;
};

inline std::optional<Index> label_column(const Table& table, const TextColumns& columns) {
  if (!columns.label) return {};
  return columns.may_lack_labels ? table.find(*columns.label) : table.column(*columns.label);
}

inline void append_texts(const TextFile& file, const TextColumns& columns, TextTable& rows,
                         Index& all_rows) {
  Table table = table_of_texts(file, columns);
  const auto column = [&](const std::optional<std::string>& name) {
    return name ? std::optional(table.column(*name)) : std::nullopt;
  };
  const auto value = [&](Index place) { return table.is_missing(place) ? "" : table[place]; };
  const Index text = table.column(columns.text);
  const auto id = !columns.id && table.find("id") ? column("id") : column(columns.id);
  const auto label = label_column(table, columns);
  rows.numbered = !id;
  const auto group = column(columns.group);
  std::vector<Index> kept;
  for (const Columns::Column& own : rows.columns.all()) kept.push_back(table.column(own.name));
  std::optional<DayReader> days;
  if (columns.date) {
    days.emplace(table, kept.back(), columns);
    kept.pop_back();
  }
  Index fields_before = std::ssize(table.names());
  for (bool opening = true; table.next(!columns.mallet); opening = false) {
    if (opening && !table.has_header() && ascii_lower(table[text]) == "text") continue;
    require_whole_row(table, text, std::exchange(fields_before, table.fields()));
    rows.texts.emplace_back(text_in(table, text));
    ++all_rows;
    rows.ids.emplace_back(id ? std::string(table[*id]) : std::to_string(all_rows));
    if (columns.label) rows.labels.emplace_back(label ? value(*label) : "");
    if (group) rows.groups.emplace_back(value(*group));
    append_values(table, kept, rows.columns);
    if (days) days->read();
  }
  if (days) days->append_to(rows.columns.all().back().numbers);
}

inline void append_folder(const InputFile& folder, const TextColumns& columns, TextTable& rows,
                          Index& all_rows) {
  if (columns.label || columns.group || !rows.columns.all().empty())
    fail(folder.path.string(), ": is a folder, and has no columns; expected a table");
  const std::vector<Path> paths = text_files_in(folder);
  if (paths.empty())
    fail(folder.path.string(), ": has no .txt file; expected one for each document");
  for (const Path& path : paths) {
    const TextFile file({path, folder.options});
    file.require_text(file.text());
    rows.ids.push_back(path.lexically_relative(folder.path).generic_string());
    rows.texts.emplace_back(file.text());
    ++all_rows;
  }
}

}  // namespace detail

/// One document for each row of a table, or for each .txt file of a folder, from all `paths`
/// together. Ranks divide the paths, and then the documents.
BAYESTEXT_BULK TextTable read_texts(const std::vector<Path>& paths, const TextColumns& columns = {},
                                    const Team& team = {}, const ReadOptions& options = {}) {
  TextTable rows;
  rows.team = team;
  for (const std::string& name : columns.numbers) rows.columns.add_numbers(name, {});
  for (const std::string& name : columns.categories) rows.columns.add_texts(name, {});
  if (columns.date) rows.columns.add_numbers(*columns.date, {});
  Index all_rows = 0;
  const auto read_own = [&] {
    for (const Path& path : own_paths(paths, team)) {
      std::filesystem::is_directory(path)
          ? detail::append_folder({path, options}, columns, rows, all_rows)
          : detail::append_texts(TextFile({path, options}), columns, rows, all_rows);
    }
  };
  team.reduce(read_own, all_rows);
  rows.redistribute(team.part_of(all_rows).size());
  return rows;
}

/// A column of a table in memory as texts, or none without a name.
inline std::vector<std::string> column_as_texts(const Columns& table,
                                                const std::optional<std::string>& name) {
  std::vector<std::string> texts;
  if (!name) return texts;
  const auto column = std::ranges::find(table.all(), *name, &Columns::Column::name);
  if (column == table.all().end() || !column->numeric) return table.texts(*name);
  for (const double number : column->numbers)
    texts.push_back(std::isnan(number) ? "" : concat(std::setprecision(16), number));
  return texts;
}

/// What `TextTable::columns` holds, from a table in memory.
inline Columns kept_columns(const Columns& table, const TextColumns& columns) {
  Columns kept;
  for (const std::string& name : columns.numbers) kept.add_numbers(name, table.numbers(name));
  for (const std::string& name : columns.categories)
    kept.add_texts(name, column_as_texts(table, name));
  if (!columns.date) return kept;
  std::vector<double> days;
  for (const std::string& text : column_as_texts(table, columns.date)) {
    const auto date = parse_date_as(text, columns.date_format)
                          .or_else([&] { return parse_month(text); })
                          .or_else([&] { return parse_year(text); });
    if (!date && !is_missing_number(text))
      fail("row ", days.size() + 1, " has ", shown(text), " as its ", *columns.date, "; expected ",
           DateColumns::expected());
    days.push_back(date ? detail::days_of(*date) : NAN);
  }
  return kept.add_numbers(*columns.date, std::move(days));
}

/// `read_texts` for a table in memory. Its rows count from `first_id` if it has no ids.
inline TextTable texts_of(const Columns& table, const TextColumns& columns = {},
                          Index first_id = 1) {
  const bool unlabelled = columns.label && columns.may_lack_labels && !table.has(*columns.label);
  TextTable rows{
      column_as_texts(table, table.has("id") ? columns.id.value_or("id") : columns.id),
      table.texts(columns.text),
      unlabelled ? std::vector<std::string>(table.rows()) : column_as_texts(table, columns.label),
      column_as_texts(table, columns.group), kept_columns(table, columns)};
  rows.numbered = rows.ids.empty();
  for (Index row = std::ssize(rows.ids); row < table.rows(); ++row)
    rows.ids.push_back(std::to_string(first_id + row));
  return rows;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
