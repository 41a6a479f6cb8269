// SELECT and its clauses, but for FROM.
#include <string>
#include <utility>

#include "base/text.h"
#include "scope/sqlite/grammar.h"
#include "scope/sqlite/nodes.h"

namespace gtest_ctx::scope::sqlite {
namespace {

// The name that the expression gives a subquery's column, if it is a column. Otherwise empty.
std::string NameOfColumnIn(const Tree& value) {
  const Tree& body = BodyOf(WithoutCollation(value));
  if (body.contains("boolval")) return "true";  // Either word makes it "column1", or the like.
  return LastWordOf(At(body, "fields"));
}

}  // namespace

bool Grammar::SeesQuery(std::size_t ahead) const {
  return in_.Sees({"select", "values", "with"}, ahead);
}

Tree Grammar::Query() {
  const Effort::Level level(effort_);
  Tree with = in_.Take("with") ? CommonTables() : Tree();
  Tree query = Select();
  while (in_.Sees({"union", "intersect", "except"})) {  // All rank alike.
    Tree both = Node("op", in_.Sees({"union"})       ? "SETOP_UNION"
                           : in_.Sees({"intersect"}) ? "SETOP_INTERSECT"
                                                     : "SETOP_EXCEPT");
    in_.Next();
    if (in_.Take("all")) both["all"] = true;
    both["larg"] = std::move(query);
    both["rarg"] = Select();
    query = std::move(both);
  }
  if (in_.Sees({"order"})) query["sortClause"] = SortKeys();
  if (in_.Take("limit")) Limit(query);
  if (!with.is_null()) query["withClause"] = std::move(with);
  if (has_truth_word_ && (has_truth_name_ || quirks_.has_truth_column)) {
    throw Undecidable("TRUE or FALSE may be the column of that name");
  }
  return query;
}

Tree Grammar::CommonTables() {
  in_.Take("recursive");  // Which changes nothing.
  Tree tables;
  do {
    Tree table = Node("ctename", in_.TakeName());
    if (in_.Sees({"("})) table["aliascolnames"] = Names();
    in_.Expect("as");
    if (in_.Take("not") || in_.Sees({"materialized"})) in_.Expect("materialized");
    in_.Expect("(");
    table["ctequery"] = Node("SelectStmt", Query());
    in_.Expect(")");
    tables.push_back(Node("CommonTableExpr", std::move(table)));
  } while (in_.Take(","));
  return Node("ctes", std::move(tables));
}

Tree Grammar::Select() {
  if (in_.Take("values")) return Values();
  in_.Expect("select");
  Tree select;
  if (!in_.Take("all") && in_.Take("distinct")) select["distinctClause"] = ListOf(Tree::object());
  do {
    select["targetList"].push_back(Node("ResTarget", Target()));
  } while (in_.Take(","));

  Tree filters;
  if (in_.Take("from")) select["fromClause"] = ListOf(From(At(select, "targetList"), filters));
  if (in_.Take("where")) filters = ConnectiveNode("AND_EXPR", std::move(filters), Expression());
  if (!filters.is_null()) select["whereClause"] = std::move(filters);
  if (in_.Take("group")) {
    in_.Expect("by");
    select["groupClause"] = Expressions();
  }
  if (in_.Take("having")) select["havingClause"] = Expression();
  if (!in_.Take("window")) return select;
  do {
    const std::string name = in_.TakeName();
    in_.Expect("as");
    Tree window = Window();
    window["name"] = name;
    select["windowClause"].push_back(Node("WindowDef", std::move(window)));
  } while (in_.Take(","));
  return select;
}

Tree Grammar::Values() {
  Tree rows;
  do {
    in_.Expect("(");
    Tree row = Expressions();
    in_.Expect(")");
    for (const Tree& value : row) {
      if (rows.empty() && KindOf(WithoutCollation(value)) == "ColumnRef") {
        throw Undecidable("a name in the first row of VALUES may also name its column");
      }
    }
    rows.push_back(ItemList(std::move(row)));
  } while (in_.Take(","));
  return Node("valuesLists", std::move(rows));
}

Tree Grammar::Target() {
  const std::size_t start = in_.offset();
  if (in_.Sees({"*"}) || (in_.Sees({"."}, 1) && in_.Sees({"*"}, 2))) {
    Tree star = Node("location", start);
    if (!in_.Sees({"*"})) {
      star["fields"].push_back(WordNode(in_.TakeName()));
      in_.Next();
    }
    in_.Next();
    star["fields"].push_back(Star());
    return Node("val", Node("ColumnRef", std::move(star)));
  }
  Tree target = Node("val", Expression());
  const std::string_view text = in_.TextSince(start);
  if (const std::string alias = Alias(); !alias.empty()) {
    target["name"] = alias;
    return target;
  }
  effort_.Spend(text.size() / 4);  // Each subquery that it is in keeps the text again.
  const std::string column = NameOfColumnIn(target["val"]);
  target["label"] = column.empty() ? text : column;
  return target;
}

std::string Grammar::NewName() {
  std::string name = in_.TakeName();
  if (name.empty()) throw Undecidable("it gives something an empty name");
  has_truth_name_ |= AsciiLower(name) == "true" || AsciiLower(name) == "false";
  return name;
}

std::string Grammar::Alias() { return in_.Take("as") || in_.SeesBareAlias() ? NewName() : ""; }

Tree Grammar::Names() {
  in_.Expect("(");
  Tree names;
  std::set<std::string> seen;
  do {
    const std::string name = NewName();
    if (!seen.insert(AsciiLower(name)).second) throw Undecidable("a list names a column twice");
    names.push_back(WordNode(name));
  } while (in_.Take(","));
  in_.Expect(")");
  return names;
}

// Which way the rows are sorted makes no difference to a proof.
Tree Grammar::SortKeys() {
  in_.Expect("order");
  in_.Expect("by");
  Tree keys;
  do {
    keys.push_back(Node("SortBy", Node("node", Expression())));
    if (!in_.Take("asc")) in_.Take("desc");
    if (in_.Take("nulls") && !in_.Take("first")) in_.Expect("last");
  } while (in_.Take(","));
  return keys;
}

void Grammar::Limit(Tree& select) {
  Tree count = Expression();
  if (in_.Take(",")) {
    select["limitOffset"] = std::exchange(count, Expression());
  } else if (in_.Take("offset")) {
    select["limitOffset"] = Expression();
  }
  if (IntegerOf(count).value_or(0) >= 0) select["limitCount"] = std::move(count);
}

Tree Grammar::Window() {
  in_.Expect("(");
  Tree window = Tree::object();
  if (in_.SeesName() && !in_.Sees({"partition", "range", "rows", "groups"})) {
    window["refname"] = in_.TakeName();
  }
  if (in_.Take("partition")) {
    in_.Expect("by");
    window["partitionClause"] = Expressions();
  }
  if (in_.Sees({"order"})) window["orderClause"] = SortKeys();
  if (in_.Take("range") || in_.Take("rows") || in_.Take("groups")) {
    const bool has_end = in_.Take("between");
    FrameBound(window, "startOffset");
    if (has_end) {
      in_.Expect("and");
      FrameBound(window, "endOffset");
    }
    if (in_.Take("exclude") && !in_.Take("group") && !in_.Take("ties")) {
      const bool is_row = in_.Take("current");
      if (!is_row) in_.Expect("no");
      in_.Expect(is_row ? "row" : "others");
    }
  }
  in_.Expect(")");
  return window;
}

void Grammar::FrameBound(Tree& window, const char* key) {
  if (in_.Take("current")) {
    in_.Expect("row");
    return;
  }
  if (!in_.Take("unbounded")) window[key] = Expression();
  if (!in_.Take("preceding")) in_.Expect("following");
}

}  // namespace gtest_ctx::scope::sqlite
