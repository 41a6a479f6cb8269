#include "types/row_condition.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "gtest_ctx/database.h"
#include "sql/tokens.h"

namespace gtest_ctx {
namespace {

using sql::Tree;

constexpr std::string_view kSubjectPlaceholder = "{subject}";

[[noreturn]] void RejectCondition(const OwnedTable& rule, std::string_view problem) {
  throw BadInput(rule.where, fmt::format("the 'where' of '{}' {}", Excerpt(rule.table), problem));
}

std::string SelectOf(const OwnedTable& rule) {
  const std::string_view text = rule.condition;
  std::string select = "SELECT WHERE ";
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const bool is_bare = rest.starts_with(kSubjectPlaceholder);
    const std::string_view step =
        rest.substr(0, is_bare ? kSubjectPlaceholder.size() : sql::StepLength(rest));
    if (step == "$")
      RejectCondition(rule, "has a $ outside quotes: write {subject} for the caller");
    if (is_bare || step == "'{subject}'") {
      select += "$1";
    } else if (sql::CommentLength(rest) > 0) {
      select += ' ';
    } else if (step.find(kSubjectPlaceholder) == std::string_view::npos) {
      select += step;
    } else {
      RejectCondition(rule, "has {subject} inside quotes: write it as in 'user-' || {subject}");
    }
    at += step.size();
  }
  return select;
}

// `name` is as the parser gives it, in lower case unless it was quoted. SQLite ignores case.
bool CanMean(std::string_view name, std::string_view actual) {
  return AsciiLower(name) == AsciiLower(actual);
}

// Whether an item of FROM, or a side of a join, goes by the name.
bool Declares(const Tree& item, std::string_view name) {
  const Tree& body = item.front();
  if (body.contains("alias")) return CanMean(body["alias"].value("aliasname", ""), name);
  if (body.contains("larg")) return Declares(body["larg"], name) || Declares(body["rarg"], name);
  return CanMean(body.value("relname", ""), name);
}

std::string DottedName(const Tree& reference) {
  const std::string schema = reference.value("schemaname", "");
  return (schema.empty() ? "" : schema + ".") + reference.value("relname", "");
}

// What a condition names, each by its offset.
class ConditionNames {
 public:
  // `table` and `alias` are what the rule and the statement call the row.
  ConditionNames(const Tree& tree, std::string table, std::string alias)
      : table_(std::move(table)), alias_(std::move(alias)) {
    Visit(tree, {});
    std::erase_if(tables, [&](const auto& entry) { return common_tables_.contains(entry.second); });
  }

  std::map<std::size_t, std::string> tables;
  std::map<std::size_t, std::size_t> row_qualifiers;  // With how many words each has.
  bool alias_is_taken = false;                        // By a subquery that refers to the row.

 private:
  struct Shadowed {
    bool table = false;
    bool alias = false;
  };

  void Visit(const Tree& node, Shadowed shadowed) {
    if (!node.is_structured()) return;
    if (node.contains("ctename")) common_tables_.insert(node.value("ctename", ""));
    if (node.contains("relname")) tables[node["location"]] = DottedName(node);
    if (node.contains("fromClause")) {
      for (const Tree& item : node["fromClause"]) {
        shadowed.table |= Declares(item, table_);
        shadowed.alias |= Declares(item, alias_);
      }
    }
    if (node.contains("ColumnRef") && !shadowed.table) {
      const Tree& words = node["ColumnRef"]["fields"];
      if (words.size() > 1 && CanMean(words[words.size() - 2].front().value("sval", ""), table_)) {
        row_qualifiers[node["ColumnRef"]["location"]] = words.size() - 1;
        alias_is_taken |= shadowed.alias;
      }
    }
    for (const Tree& part : node) Visit(part, shadowed);
  }

  std::string table_;
  std::string alias_;
  std::set<std::string> common_tables_;
};

const Table& TableNamed(const std::string& name, const Catalogue& catalogue,
                        const OwnedTable& rule) {
  if (const Table* exact = catalogue.Find(name)) return *exact;
  std::vector<std::string> labels;
  for (const Table& table : catalogue.tables) {
    if (CanMean(name, table.label)) return table;
    labels.push_back(table.label);
  }
  RejectCondition(rule, fmt::format("reads '{}', which is not among the tables that can be read{}",
                                    Excerpt(name), DidYouMean(name, labels)));
}

struct Replacement {
  std::size_t tokens;
  std::string text;
};

// The condition in `select`, with the subject and the replacements at their offsets.
std::string Rewritten(const std::string& select, std::string_view subject,
                      const std::map<std::size_t, Replacement>& replacements) {
  const std::vector<sql::Token> tokens = sql::Scan(select).value_or(std::vector<sql::Token>());
  std::string text;
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    if (i > 2 && tokens[i].offset > tokens[i - 1].offset + tokens[i - 1].text.size()) text += ' ';
    if (const auto found = replacements.find(tokens[i].offset); found != replacements.end()) {
      text += found->second.text;
      i += found->second.tokens - 1;
    } else {
      text += tokens[i].kind == sql::Token::Kind::kParameter ? subject : tokens[i].text;
    }
  }
  return text;
}

// The bodies of the operators in the tree.
void CollectOperators(const Tree& node, bool in_subqueries, std::vector<const Tree*>& found) {
  if (!node.is_structured() || (!in_subqueries && node.contains("subselect"))) return;
  if (node.contains("A_Expr") && node["A_Expr"].contains("lexpr")) found.push_back(&node["A_Expr"]);
  for (const Tree& part : node) CollectOperators(part, in_subqueries, found);
}

// In `'1' IN (a, b)`, SQLite does not convert '1' to the columns' type, as it does in `a = '1'`.
std::map<std::size_t, Replacement> ListsAsEqualities(const std::string& select, const Tree& tree) {
  const std::vector<sql::Token> tokens = sql::Scan(select).value_or(std::vector<sql::Token>());
  std::vector<const Tree*> operators;
  CollectOperators(tree, /*in_subqueries=*/true, operators);
  std::map<std::size_t, Replacement> replacements;
  for (const Tree* body : operators) {
    const auto is_column = [](const Tree& item) { return item.contains("ColumnRef"); };
    if ((*body)["kind"] != "AEXPR_IN" || !(*body)["lexpr"].contains("ParamRef") ||
        !std::ranges::all_of((*body)["rexpr"]["List"]["items"], is_column)) {
      continue;
    }
    const std::size_t offset = (*body)["lexpr"]["ParamRef"]["location"];
    const auto first = std::ranges::find(tokens, offset, &sql::Token::offset);
    const auto open = std::ranges::find(first, tokens.end(), "(", &sql::Token::text);
    const auto close = std::ranges::find(first, tokens.end(), ")", &sql::Token::text);
    if (close < open || std::ranges::count(open, close, "(", &sql::Token::text) > 1) continue;
    std::string text = AsciiLower(first[1].text) == "not" ? "(NOT (" : "(";
    for (auto token = open + 1; token != close; ++token) {
      text += token->text == "," ? " = $1 OR " : token->text;
    }
    text += text.starts_with("(NOT (") ? " = $1))" : " = $1)";
    replacements[offset] = {static_cast<std::size_t>(close - first) + 1, std::move(text)};
  }
  return replacements;
}

}  // namespace

RowCondition::RowCondition(const OwnedTable& rule)
    : rule_(rule), select_(SelectOf(rule)), parsed_(sql::Parse(select_)) {
  if (parsed_.status != sql::Parsed::Status::kRead) {
    RejectCondition(rule, "cannot be read: " + Excerpt(parsed_.problem));
  }
  // A closing semicolon, ORDER BY or UNION would parse above.
  if (sql::Parse("SELECT WHERE (" + Text("$1") + ")", sql::Detail::kStatusOnly).status !=
      sql::Parsed::Status::kRead) {
    RejectCondition(rule, "must be one condition, with nothing after it");
  }
  if (const auto lists = ListsAsEqualities(select_, tree()); !lists.empty()) {
    select_ = "SELECT WHERE " + Rewritten(select_, "$1", lists);
    parsed_ = sql::Parse(select_);
  }
}

std::set<std::string> RowCondition::ColumnsOfSubject() const {
  std::vector<const Tree*> operators;
  CollectOperators(tree(), /*in_subqueries=*/false, operators);
  std::set<std::string> names;
  for (const Tree* body : operators) {
    for (const auto& [one, other] : {std::pair("lexpr", "rexpr"), std::pair("rexpr", "lexpr")}) {
      if ((*body)["name"].back()["String"]["sval"] == "=" && (*body)[one].contains("ColumnRef") &&
          (*body)[other].contains("ParamRef")) {
        names.insert(
            AsciiLower((*body)[one]["ColumnRef"]["fields"].back().front().value("sval", "")));
      }
    }
  }
  return names;
}

const Tree& RowCondition::tree() const { return parsed_.tree.front().at("whereClause"); }

std::vector<const Table*> RowCondition::TablesRead(const Catalogue& catalogue) const {
  const ConditionNames names(tree(), "", "");
  std::vector<const Table*> read;
  for (const auto& [offset, name] : names.tables) {
    read.push_back(&TableNamed(name, catalogue, rule_));
  }
  return read;
}

const Table& RowCondition::TableAt(const Tree& reference, const Catalogue& catalogue) const {
  return TableNamed(DottedName(reference), catalogue, rule_);
}

std::string RowCondition::Text(std::string_view subject) const {
  return Rewritten(select_, subject, {});
}

std::string RowCondition::Sql(const Catalogue& catalogue, const Table& table,
                              std::string_view alias, std::string_view subject) const {
  const ConditionNames names(tree(), table.name, ReplaceAll(alias, "\"", ""));
  const std::string own_name = QuoteIdentifier(table.name);
  std::map<std::size_t, Replacement> replacements;
  for (const auto& [offset, name] : names.tables) {
    const Table& read = TableNamed(name, catalogue, rule_);
    if (CanMean(name, read.name)) replacements[offset] = {1, read.Sql()};
  }
  for (const auto& [offset, words] : names.row_qualifiers) {
    replacements[offset] = {2 * words - 1, names.alias_is_taken ? own_name : std::string(alias)};
  }
  const std::string condition = Rewritten(select_, subject, replacements);
  if (!names.alias_is_taken) return "(" + condition + ")";

  std::vector<std::string> columns;
  for (const Column& column : table.columns) {
    columns.push_back(fmt::format("{0}.{1} AS {1}", alias, QuoteIdentifier(column.name)));
  }
  return fmt::format("EXISTS (SELECT 1 FROM (SELECT {}) AS {} WHERE {})", fmt::join(columns, ", "),
                     own_name, condition);
}

}  // namespace gtest_ctx
