// Trees that Snowflake may give another meaning than PostgreSQL does.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/lower.h"
#include "scope/snowflake/dialect.h"

namespace gtest_ctx::scope::snowflake {
namespace {

// The tree has lost its brackets, without which the two may rank such tests differently.
bool TestsATest(const Tree& node) {
  if (!IsTest(node) || KindOf(node) == "BoolExpr") return false;
  const Tree& body = BodyOf(node);
  std::vector<const Tree*> operands = {&At(body, "lexpr"), &At(body, "rexpr"), &At(body, "arg"),
                                       &At(body, "testexpr")};
  for (const Tree& item : At(At(At(body, "rexpr"), "List"), "items")) operands.push_back(&item);
  return std::ranges::any_of(operands,
                             [](const Tree* it) { return !it->is_null() && IsTest(*it); });
}

std::optional<std::string> MeaningOfNode(const Tree& node) {
  if (TestsATest(node)) return "Snowflake may rank one comparison of another differently";
  if (const Tree& call = At(node, "FuncCall"); !call.is_null()) {
    const std::string name = LastWordOf(At(call, "funcname"));
    if ((FlagAt(call, "agg_star") && name != "count") ||
        std::ranges::any_of(At(call, "args"), IsStar)) {
      return fmt::format("in Snowflake, the * in {}() stands for every column", Excerpt(name));
    }
  }
  if (const Tree& join = At(node, "JoinExpr");
      join.contains("usingClause") && TextAt(join, "jointype") != "JOIN_INNER") {
    return "Snowflake has rules of its own for USING in an outer join";
  }
  const Tree& from = At(node, "fromClause");
  for (std::size_t i = 1; i < from.size(); ++i) {
    if (KindOf(from[i]) == "JoinExpr") return "Snowflake may group a comma and a JOIN differently";
  }
  return std::nullopt;
}

// The judge takes a bare name for a column if there is one, but some of Snowflake's clauses prefer
// an alias. So no name may be used where it could be either.
class AliasCheck {
 public:
  AliasCheck(const std::vector<const Tree*>& objects, const KnownNames& known)
      : names_(known.columns.begin(), known.columns.end()) {
    for (const Tree* node : objects) {
      if (const std::string alias = NewName(*node); !alias.empty()) names_.insert(alias);
      for (const char* list : {"colnames", "aliascolnames"}) {
        for (const std::string& name : WordsOf(At(*node, list))) names_.insert(AsciiLower(name));
      }
    }
  }

  std::optional<std::string> Run(const Tree& tree) {
    for (pending_ = {{&tree, nullptr}}; !pending_.empty();) {
      const auto [node, aliases] = pending_.back();
      pending_.pop_back();
      if (const Tree& fields = At(At(*node, "ColumnRef"), "fields"); fields.size() == 1) {
        const std::string name = AsciiLower(LastWordOf(fields));
        if (!IsAmong(name, aliases)) continue;
        return fmt::format("'{}' may mean a column or an alias; qualify it", Excerpt(name));
      }
      if (node->contains("targetList")) {
        AddClauses(*node, aliases);
      } else if (node->is_structured()) {
        const Tree& derived = At(*node, "RangeSubselect");
        const bool sees_none = !derived.is_null() && !FlagAt(derived, "lateral");
        for (const Tree& child : *node) {
          pending_.emplace_back(&child, sees_none && aliases != nullptr ? aliases->outer : aliases);
        }
      }
    }
    return std::nullopt;
  }

 private:
  // The doubtful aliases that one select list has.
  struct Aliases {
    const std::multiset<std::string>* names;
    std::string own;  // Which the expression that it names cannot mean.
    const Aliases* outer;
  };

  // The alias of an entry of a select list, unless it only repeats its column's name.
  static std::string NewName(const Tree& node) {
    const Tree& target = At(node, "ResTarget");
    std::string alias = AsciiLower(TextAt(target, "name"));
    const Tree& column = At(At(At(target, "val"), "ColumnRef"), "fields");
    return !column.is_null() && AsciiLower(LastWordOf(column)) == alias ? "" : alias;
  }

  static bool IsAmong(const std::string& name, const Aliases* aliases) {
    for (; aliases != nullptr; aliases = aliases->outer) {
      if (aliases->names->count(name) > (name == aliases->own ? 1U : 0U)) return true;
    }
    return false;
  }

  void AddClauses(const Tree& select, const Aliases* outer) {
    std::multiset<std::string>& doubtful = lists_.emplace_back();
    for (const Tree& target : At(select, "targetList")) {
      if (const std::string name = NewName(target); names_.count(name) > 1) doubtful.insert(name);
    }
    const auto seeing = [&](std::string own) {
      return &scopes_.emplace_back(Aliases{&doubtful, std::move(own), outer});
    };
    for (const auto& clause : select.items()) {
      if (clause.key() != "targetList" && clause.key() != "sortClause") {
        pending_.emplace_back(&clause.value(), clause.key() == "withClause" ? outer : seeing(""));
        continue;
      }
      for (const Tree& item : clause.value()) {
        // Both take a lone name in ORDER BY for the alias.
        if (KindOf(At(At(item, "SortBy"), "node")) == "ColumnRef") continue;
        pending_.emplace_back(&item, seeing(NewName(item)));
      }
    }
  }

  std::multiset<std::string> names_;  // Each column's once, and each alias as often as it is given.
  std::deque<std::multiset<std::string>> lists_;
  std::deque<Aliases> scopes_;
  std::vector<std::pair<const Tree*, const Aliases*>> pending_;
};

}  // namespace

std::optional<std::string> FindOtherMeaning(const Tree& tree, const KnownNames& known) {
  const std::vector<const Tree*> objects = ObjectsIn(tree);
  bool has_star = false;
  bool reads_own_catalogue = false;
  for (const Tree* node : objects) {
    if (std::optional<std::string> meaning = MeaningOfNode(*node)) return meaning;
    has_star |= node->contains("A_Star");
    reads_own_catalogue |= AsciiLower(TextAt(*node, "schemaname")) == "information_schema";
  }
  if (has_star && reads_own_catalogue) return "* may show the catalogue's counts of rows";
  return AliasCheck(objects, known).Run(tree);
}

}  // namespace gtest_ctx::scope::snowflake
