// Joins. Those that PostgreSQL lacks are rewritten:
//
//   a SEMI JOIN b ON c      is   a, where EXISTS (SELECT * FROM b WHERE c). ANTI is NOT EXISTS.
//   a ASOF JOIN b ON c      is   a JOIN LATERAL (SELECT * FROM b WHERE c LIMIT ?) ON true
//   a POSITIONAL JOIN b     is   (SELECT * FROM a LIMIT ?) FULL JOIN (SELECT * FROM b LIMIT ?) ON ?
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

class JoinBinder {
 public:
  JoinBinder(const Tree& node, const BindContext& context)
      : node_(node),
        context_(context),
        type_(TextAt(node, "join_type")),
        form_(TextAt(node, "ref_type")),
        left_(BindFrom(At(node, "left"), context)) {
    // Any item can use those to its left, with or without LATERAL, and so can an ON inside it.
    const Layer lateral{.outer = context.layer, .sources = &left_.sources};
    right_ = BindFrom(At(node, "right"), context.Under(lateral));
    if (lateral.hits == 0) return;
    if (type_ == "RIGHT" || type_ == "FULL" || form_ == "POSITIONAL") {
      throw Undecidable("the right side of an outer join may use a column of the left");
    }
    if (KindOf(right_.item) != "RangeSubselect") {
      right_.item = Subselect(SelectAll(std::move(right_.item)));
    }
  }

  BoundSource Run() {
    context_.binding.effort.Spend(left_.sources.columns.size() + right_.sources.columns.size());
    if (!TextAt(node_, "alias").empty()) Refuse();
    FindSharedColumns();
    if (type_ == "SEMI" || type_ == "ANTI") return Filtered();
    Tree item = Item();
    for (const std::string& name : shared_) Merge(name);
    left_.sources.Append(right_.sources);
    return {std::move(item), std::move(left_.sources)};
  }

 private:
  [[noreturn]] void Refuse() const {
    throw Undecidable(fmt::format("the judge has no rule for a {} {} JOIN", form_, type_));
  }

  bool IsOrdinary() const { return form_ == "REGULAR" || form_ == "NATURAL" || form_ == "CROSS"; }

  void FindSharedColumns() {
    for (const std::string& name : TextsOf(At(node_, "using_columns"))) {
      if (std::ranges::count(shared_, AsciiLower(name)) == 0) shared_.push_back(AsciiLower(name));
    }
    if (form_ != "NATURAL") return;
    const BoundColumns& left = left_.sources.columns;
    const BoundColumns& right = right_.sources.columns;
    if (HasKind(left, BoundColumn::Kind::kOpen) || HasKind(right, BoundColumn::Kind::kOpen) ||
        HasKind(left, BoundColumn::Kind::kUnnamed) || HasKind(right, BoundColumn::Kind::kUnnamed)) {
      throw Undecidable("the columns of a NATURAL JOIN are unknown");
    }
    for (const BoundColumn& column : left) {
      context_.binding.effort.Spend(right.size() / 16);
      const std::string name = AsciiLower(column.name);
      if (FindBoundColumn(right, name) != nullptr) shared_.push_back(name);
    }
  }

  static BoundColumns::iterator Shared(BoundSource& side, const std::string& name) {
    BoundColumns& columns = side.sources.columns;
    if (const BoundColumn* found = FindBoundColumn(columns, name))
      return columns.begin() + (found - columns.data());
    const std::string problem = fmt::format("USING names '{}', which one side lacks", name);
    const auto is_plain = [](const BoundColumn& column) {
      return column.kind == BoundColumn::Kind::kNamed && column.second_name.empty();
    };
    if (std::ranges::all_of(columns, is_plain)) throw Invalid(problem);
    throw Undecidable(problem);
  }

  // Null when every pair of rows matches.
  Tree Match() {
    if (const Tree& on = At(node_, "condition"); !on.is_null()) {
      Sources both = left_.sources;
      both.Append(right_.sources);
      const Layer layer{.outer = context_.layer, .sources = &both};
      return BindValue(on, context_.Under(layer));
    }
    Tree tests = Tree::array();
    for (const std::string& name : shared_) {
      const bool is_nearest = form_ == "ASOF" && &name == &shared_.back();
      tests.push_back(Operator("AEXPR_OP", is_nearest ? ">=" : "=",
                               ValueOf(*Shared(left_, name), context_),
                               ValueOf(*Shared(right_, name), context_)));
    }
    return tests.empty() ? Tree() : Connective("AND_EXPR", std::move(tests));
  }

  Tree MatchingRows() {
    Tree match = Match();
    Tree select = SelectAll(std::move(right_.item));
    if (!match.is_null()) select["whereClause"] = std::move(match);
    return select;
  }

  BoundSource Filtered() {
    if (!IsOrdinary()) Refuse();
    Tree test = SubLink("EXISTS_SUBLINK", MatchingRows());
    if (type_ == "ANTI") test = Negation(std::move(test));
    return {JoinOf("JOIN_INNER", std::move(left_.item), Subselect(Tree::object()), std::move(test)),
            std::move(left_.sources)};
  }

  Tree Item() {
    if (form_ == "POSITIONAL") {
      return JoinOf("JOIN_FULL", SomeRowsOf(std::move(left_.item)),
                    SomeRowsOf(std::move(right_.item)), Unknown());
    }
    const std::string type = fmt::format("JOIN_{}", type_);
    if (form_ == "ASOF" && (type_ == "INNER" || type_ == "LEFT")) {
      Tree nearest = MatchingRows();
      nearest["limitCount"] = Unknown();
      return JoinOf(type.c_str(), std::move(left_.item), Subselect(std::move(nearest)), {});
    }
    if (!IsOrdinary()) Refuse();
    if (type_ == "FULL" && !shared_.empty()) return FullJoinUsing();
    if (type_ != "INNER" && type_ != "LEFT" && type_ != "RIGHT" && type_ != "FULL") Refuse();
    Tree match = Match();
    return JoinOf(type.c_str(), std::move(left_.item), std::move(right_.item), std::move(match));
  }

  // Each side gets a copy of each shared column, under one id, for the lowering to merge.
  Tree FullJoinUsing() {
    Tree left = SelectAll(std::move(left_.item));
    Tree right = SelectAll(std::move(right_.item));
    std::vector<std::string> ids;
    for (const std::string& name : shared_) {
      ids.push_back(context_.binding.NewId());
      BoundColumn& merged = *Shared(left_, name);
      left["targetList"].push_back(Target(ValueOf(merged, context_), ids.back()));
      right["targetList"].push_back(Target(ValueOf(*Shared(right_, name), context_), ids.back()));
      merged = {merged.name, ColumnRef(ids.back())};
    }
    Tree join = JoinOf("JOIN_FULL", Subselect(std::move(left)), Subselect(std::move(right)), {});
    join.front()["usingClause"] = WordList(ids);
    return join;
  }

  // A shared column stays in its place on the left.
  void Merge(const std::string& name) {
    const auto right = Shared(right_, name);
    if (type_ == "RIGHT") *Shared(left_, name) = *right;
    right_.sources.columns.erase(right);
  }

  const Tree& node_;
  const BindContext& context_;
  std::string_view type_;
  std::string_view form_;
  BoundSource left_;
  BoundSource right_;
  std::vector<std::string> shared_;
};

}  // namespace

BoundSource BindJoin(const Tree& node, const BindContext& context) {
  return JoinBinder(node, context).Run();
}

}  // namespace gtest_ctx::scope::duckdb
