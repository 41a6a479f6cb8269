#include "db/snowflake/narrowing.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/database.h"
#include "sql/limits.h"

namespace gtest_ctx::db::snowflake {
namespace {

class CannotNarrow : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Narrower {
 public:
  Narrower(const Narrowing& narrowing, const gtest_ctx::snowflake::Description& description)
      : selection_(narrowing.selection), doubts_(narrowing.doubts), description_(description) {}

  // `outer_names` has the common tables of the statement and the views that this query is part of.
  std::string Rewrite(const std::string& sql, std::set<std::string> outer_names, int depth) const {
    const sql::snowflake::Tokens tokens(sql);
    const sql::snowflake::Outline outline(tokens);
    RejectSamplingAndTimeTravel(tokens);
    if (auto unclear = description_.FindUnclearName(tokens, outline)) throw CannotNarrow(*unclear);
    for (const std::string& name : outline.common_tables) {
      if (!outer_names.contains(name)) continue;
      throw CannotNarrow(
          fmt::format("a view also has a common table '{}'; rename the outer one", Excerpt(name)));
    }
    outer_names.insert(outline.common_tables.begin(), outline.common_tables.end());

    std::vector<sql::snowflake::Edit> edits;
    std::size_t bytes = sql.size();
    for (const sql::snowflake::FromItem& item : outline.items) {
      if (item.kind != sql::snowflake::FromItem::Kind::kRelation) continue;
      const Table* table = description_.Resolve(item.name);
      if (table == nullptr) {
        throw CannotNarrow(
            fmt::format("it reads '{}', which is not among the role's tables in this database",
                        Excerpt(fmt::format("{}", fmt::join(item.name, ".")))));
      }
      const std::optional<std::string> rows = SelectedRows(*table, outer_names, depth);
      if (!rows) continue;
      bytes += rows->size();
      if (bytes > sql::kMaxStatementBytes) {
        throw CannotNarrow("it is too long once its views and rules are written out");
      }
      edits.push_back({item.first, item.last,
                       item.has_alias ? *rows : *rows + " AS " + QuoteIdentifier(table->name)});
    }
    return tokens.Edited(edits);
  }

 private:
  static void RejectSamplingAndTimeTravel(const sql::snowflake::Tokens& tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens.Is(at, {"SAMPLE", "TABLESAMPLE"}) || tokens.Name(at).starts_with("METADATA$") ||
          (tokens.Is(at, {"AT", "BEFORE", "CHANGES"}) && tokens.Is(at + 1, {"("}) &&
           tokens.Is(at + 3, {"=>"}))) {
        throw CannotNarrow(fmt::format("{} needs the table itself", Excerpt(tokens.Name(at))));
      }
    }
  }

  // Nothing when it is read as it stands.
  std::optional<std::string> SelectedRows(const Table& table,
                                          const std::set<std::string>& outer_names,
                                          int depth) const {
    if (const auto doubt = doubts_.find(table.name); doubt != doubts_.end()) {
      throw CannotNarrow(doubt->second);
    }
    const auto found = selection_.filters.find(table.label);
    const std::string filter = found == selection_.filters.end() ? kEveryRow : found->second;
    // The check only asks whether such a table is read, so no statement need be billed.
    if (filter == kNoRow) throw CannotNarrow(fmt::format("it reads '{}'", table.label));
    const bool is_view = table.kind == Table::Kind::kView;
    const auto hidden = selection_.scrambled.find(table.label);
    const bool has_hidden = hidden != selection_.scrambled.end();
    if (filter == kEveryRow && !is_view && !has_hidden) return std::nullopt;

    std::vector<std::string> names;
    std::vector<std::string> shown;
    for (const Column& column : table.columns) {
      const std::string& name = names.emplace_back(QuoteIdentifier(column.name));
      if (!has_hidden || !hidden->second.contains(column.name)) {
        shown.push_back("kept." + name);
      } else if (column.type.starts_with("VARCHAR")) {
        shown.push_back(fmt::format("'s' || MD5(COALESCE(kept.{0}, '')) AS {0}", name));
      } else {
        shown.push_back(fmt::format("IFF(false, kept.{0}, NULL) AS {0}", name));
      }
    }
    const std::string from =
        is_view ? fmt::format("({}) AS kept ({})", QueryOfView(table, outer_names, depth),
                              fmt::join(names, ", "))
                : table.Sql() + " AS kept";
    // The filter must not see a scrambled column's alias.
    const std::string kept = fmt::format("(SELECT * FROM {} WHERE {})", from, filter);
    return has_hidden ? fmt::format("(SELECT {} FROM {} AS kept)", fmt::join(shown, ", "), kept)
                      : kept;
  }

  std::string QueryOfView(const Table& view, const std::set<std::string>& outer_names,
                          int depth) const {
    constexpr int kMaxViewDepth = 20;
    const auto query = description_.view_queries.find(view.label);
    if (query == description_.view_queries.end() || depth == kMaxViewDepth) {
      throw CannotNarrow(fmt::format("it is unclear what the view '{}' reads", view.label));
    }
    return Rewrite(query->second, outer_names, depth + 1);
  }

  const Selection& selection_;
  const Doubts& doubts_;
  const gtest_ctx::snowflake::Description& description_;
};

}  // namespace

Prepared Narrow(const std::string& sql, const Narrowing& narrowing,
                const gtest_ctx::snowflake::Description& description) {
  try {
    return {.sql = Narrower(narrowing, description).Rewrite(sql, {}, 0)};
  } catch (const CannotNarrow& obstacle) {
    return {.refusal = obstacle.what()};
  }
}

}  // namespace gtest_ctx::db::snowflake
