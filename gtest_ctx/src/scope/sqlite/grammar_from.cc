// FROM. A comma is a join like any other, and all of them group from the left.
#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/sqlite/builtins.h"
#include "scope/sqlite/grammar.h"
#include "scope/sqlite/nodes.h"
#include "sql/sqlite_tokens.h"

namespace gtest_ctx::scope::sqlite {
namespace {

// SQLite does the same, so such an ON clause sees later tables and the select list's aliases.
void MoveInnerFilters(Tree& chain, Tree& filters) {
  std::vector<Tree*> joins;
  for (Tree* item = &chain; KindOf(*item) == "JoinExpr"; item = &item->front()["larg"]) {
    Tree& join = item->front();
    if (TextAt(join, "jointype") == "JOIN_INNER" && join.contains("quals")) joins.push_back(&join);
  }
  for (; !joins.empty(); joins.pop_back()) {
    filters = ConnectiveNode("AND_EXPR", std::move(filters), std::move((*joins.back())["quals"]));
    joins.back()->erase("quals");
  }
}

}  // namespace

Tree Grammar::From(const Tree& targets, Tree& filters) {
  Joins joins;
  Tree chain = JoinChain(joins);
  if (!joins.keeps_right) MoveInnerFilters(chain, filters);
  for (const Tree& target : targets) {
    const Tree& value = At(BodyOf(target), "val");
    if (joins.keeps_right && joins.has_using && IsStar(value) &&
        At(BodyOf(value), "fields").size() > 1) {
      throw Undecidable(
          "with USING and a RIGHT or FULL JOIN, table.* may show another table's value");
    }
  }
  return chain;
}

Tree Grammar::JoinChain(Joins& joins) {
  const Effort::Level level(effort_);
  Tree chain = FromItem(joins, /*is_first=*/true);
  for (Tree join = JoinOperator(); !join.is_null(); join = JoinOperator()) {
    join["larg"] = std::move(chain);
    join["rarg"] = FromItem(joins, /*is_first=*/false);
    if (in_.Take("on")) {
      join["quals"] = Expression();
    } else if (in_.Take("using")) {
      join["usingClause"] = Names();
    }
    const bool has_using = join.contains("usingClause") || join.contains("isNatural");
    joins.has_using |= has_using;
    joins.keeps_right |= join["jointype"] == "JOIN_RIGHT" || join["jointype"] == "JOIN_FULL";
    if (joins.is_nested && has_using) {
      throw Undecidable("SQLite has rules of its own for USING in a join that is in brackets");
    }
    chain = Node("JoinExpr", std::move(join));
  }
  return chain;
}

Tree Grammar::JoinOperator() {
  if (in_.Take(",")) return Node("jointype", "JOIN_INNER");
  if (!in_.SeesJoinWord() && !in_.Sees({"join"})) return {};
  Tree join;
  bool keeps_left = false;
  bool keeps_right = false;
  for (; in_.SeesJoinWord(); in_.Next()) {  // In any order.
    keeps_left |= in_.Sees({"left", "full"});
    keeps_right |= in_.Sees({"right", "full"});
    if (in_.Sees({"natural"})) join["isNatural"] = true;
  }
  in_.Expect("join");
  join["jointype"] = keeps_left ? (keeps_right ? "JOIN_FULL" : "JOIN_LEFT")
                                : (keeps_right ? "JOIN_RIGHT" : "JOIN_INNER");
  return join;
}

Tree Grammar::FromItem(Joins& joins, bool is_first) {
  if (in_.Sees({"("}) && !SeesQuery(1)) {
    in_.Next();
    const bool was_nested = std::exchange(joins.is_nested, joins.is_nested || !is_first);
    Tree chain = JoinChain(joins);
    joins.is_nested = was_nested;
    in_.Expect(")");
    if (!Alias().empty()) throw Undecidable("the judge has no rule for an alias after (tables)");
    return chain;
  }

  std::string name;
  Tree item;
  if (in_.Take("(")) {
    item = Node("RangeSubselect", Node("subquery", Node("SelectStmt", Query())));
    in_.Expect(")");
  } else {
    name = sql::Unquoted(in_.Peek(in_.Sees({"."}, 1) ? 2 : 0));
    item = TableOrFunction();
  }
  if (joins.is_nested && KindOf(item) == "RangeFunction") {
    throw Undecidable("the judge has no rule for a function in a join that is in brackets");
  }
  if (const std::string alias = Alias(); !alias.empty()) {
    item.front()["alias"] = Node("aliasname", name = alias);
  }
  // SQLite would look for a column in both.
  if (!name.empty() && !joins.names.insert(AsciiLower(name)).second) {
    throw Undecidable(fmt::format("FROM has two tables that are called '{}'", Excerpt(name)));
  }
  if (in_.Take("indexed")) {
    in_.Expect("by");
    item.front()["index"] = in_.TakeName();
  } else if (in_.Take("not")) {
    in_.Expect("indexed");
  }
  return item;
}

Tree Grammar::TableOrFunction() {
  const std::size_t start = in_.offset();
  Tree table = Node("relname", in_.TakeName());
  if (in_.Take(".")) table["schemaname"] = std::exchange(table["relname"], in_.TakeName());
  if (!in_.Take("(")) {
    table["inh"] = true;
    table["location"] = start;
    return Node("RangeVar", std::move(table));
  }
  Tree call = CallNode(kTableFunctions, in_.Sees({")"}) ? Tree() : Expressions(), start);
  in_.Expect(")");
  call.front()["funcname"].push_back(WordNode(TextAt(table, "relname")));
  Tree entry = ItemList(ListOf(std::move(call), Tree::object()));
  return Node("RangeFunction", Node("functions", ListOf(std::move(entry))));
}

}  // namespace gtest_ctx::scope::sqlite
