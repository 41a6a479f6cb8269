// FROM and its joins. An inner join only adds conditions. The other kinds are rewritten:
//
//   a LEFT JOIN b ON c   is   a, with an optional row of (SELECT * FROM b WHERE c)
//   a FULL JOIN b ON c   is   (a LEFT JOIN b ON c) UNION ALL (the rows of b that match none)
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

// `lateral` is what a LATERAL item may see: the context's scope, and the items to its left.
Names LowerItem(const Tree& item, const Context& context, const Scope& lateral);

// Lowers one side of a join into the given context.
using Side = std::function<Names(const Context&)>;

template <typename Change>
void ForEachField(Names& names, const Change& change) {
  for (Field& field : names.fields) change(field);
  for (Range& range : names.ranges) {
    for (Field& field : range.fields) change(field);
  }
}

// Makes every field a column of the builder's block. Until Unpack, `var` is the column's position.
void Pack(Names& names, Builder& builder) {
  std::map<Var, Var> positions;
  ForEachField(names, [&](Field& field) {
    const auto [entry, is_new] = positions.try_emplace(field.origin.var, positions.size());
    if (is_new) builder.AddColumn("", field.origin.var);
    field.origin.var = entry->second;
  });
}

Names Unpack(Names names, const Range& joined) {
  ForEachField(names, [&](Field& field) { field.origin = joined.fields[field.origin.var].origin; });
  return names;
}

std::vector<std::string> SharedColumns(const Tree& join, const Names& left, const Names& right,
                                       const Schema& schema) {
  std::vector<std::string> shared = schema.FoldAll(WordsOf(At(join, "usingClause")));
  if (!FlagAt(join, "isNatural")) return shared;
  if (left.is_open || right.is_open) throw Undecidable("the columns of a NATURAL JOIN are unknown");
  for (const Field& field : left.fields) {
    const bool in_both =
        !field.is_unlisted && std::ranges::any_of(right.fields, [&](const Field& other) {
          return other.name == field.name && !other.is_unlisted;
        });
    if (field.name == kUnnamed && in_both) throw Undecidable("it joins on unnamed columns");
    if (in_both && std::ranges::count(shared, field.name) == 0) shared.push_back(field.name);
  }
  return shared;
}

std::vector<Field>::const_iterator SharedField(const Names& side, const std::string& name) {
  const auto found = std::ranges::find(side.fields, name, &Field::name);
  if (found != side.fields.end()) return found;
  const std::string problem = fmt::format("USING names '{}', which one side lacks", name);
  if (side.is_open) throw Undecidable(problem);
  throw Invalid(problem);
}

class JoinLowering {
 public:
  JoinLowering(const Tree& join, const Context& context, const Scope& lateral)
      : join_(join), context_(context), lateral_(lateral), type_(TextAt(join, "jointype")) {}

  Names Run() {
    Names names = type_ == "JOIN_FULL" ? Full() : type_ == "JOIN_RIGHT" ? Right() : InnerOrLeft();
    if (const Tree& alias = At(join_, "join_using_alias"); !alias.is_null()) {
      names.ranges.push_back({std::string(TextAt(alias, "aliasname")),
                              {names.fields.begin(), names.fields.begin() + std::ssize(shared_)}});
    }
    if (!join_.contains("alias")) return names;
    Range range{.name = "", .fields = std::move(names.fields), .is_open = names.is_open};
    ApplyAlias(At(join_, "alias"), range, context_.schema());
    return Names::Of(std::move(range));
  }

 private:
  Side SideOf(const char* key, const Scope& lateral) const {
    return [this, key, &lateral](const Context& context) {
      return LowerItem(At(join_, key), context, lateral);
    };
  }

  // That of the FROM clause which the join is in.
  MissedNames* Missed() const {
    if (!context_.semantics().on_sees_later_tables) return nullptr;
    const Scope* scope = &lateral_;
    while (scope->missed == nullptr) scope = scope->outer;
    return scope->missed;
  }

  Names InnerOrLeft() {
    Names left = SideOf("larg", lateral_)(context_);
    const Scope lateral{.outer = &lateral_, .names = {&left}};
    Names right;
    if (type_ == "JOIN_LEFT") {
      right = Optional(SideOf("rarg", lateral), left, /*kept_is_left=*/true, context_);
    } else {
      right = SideOf("rarg", lateral)(context_);
      Match(left, right, context_);
    }
    return Merge(std::move(left), std::move(right), /*from_left=*/true, context_);
  }

  Names Right() {
    Names right = SideOf("rarg", lateral_)(context_);
    Names left = Optional(SideOf("larg", lateral_), right, /*kept_is_left=*/false, context_);
    return Merge(std::move(left), std::move(right), /*from_left=*/false, context_);
  }

  Names Full() {
    const Side left = Shareable(SideOf("larg", lateral_));
    const Side right = Shareable(SideOf("rarg", lateral_));

    Builder matched(context_.translation);
    const Context in_matched = context_.Inside(matched);
    Names kept = left(in_matched);
    Names other = Optional(right, kept, /*kept_is_left=*/true, in_matched);
    Names names = Merge(std::move(kept), std::move(other), /*from_left=*/true, in_matched);
    Pack(names, matched);

    Builder unmatched(context_.translation);
    const Context in_unmatched = context_.Inside(unmatched);
    kept = right(in_unmatched);
    other = Optional(left, kept, /*kept_is_left=*/false, in_unmatched);
    std::map<Var, Var> nulls;
    ForEachField(other, [&](Field& field) {
      const auto [entry, is_new] = nulls.try_emplace(field.origin.var);
      if (is_new) entry->second = unmatched.Hold(Term::Null(), unmatched.TermOf(entry->first).type);
      field.origin.var = entry->second;
    });
    Names rest = Merge(std::move(other), std::move(kept), /*from_left=*/false, in_unmatched);
    Pack(rest, unmatched);

    Builder both(context_.translation);
    Combine("SETOP_UNION", {&matched.block(), &unmatched.block()}, both);
    return Unpack(std::move(names), JoinBlock(both.block(), context_));
  }

  // Lowers the side once, however often it is used.
  Side Shareable(const Side& side) const {
    Builder builder(context_.translation);
    Names names = side(context_.Inside(builder));
    Pack(names, builder);
    return [block = &builder.block(), names = std::move(names)](const Context& context) {
      return Unpack(names, JoinBlock(*block, context));
    };
  }

  Names Optional(const Side& side, const Names& kept, bool kept_is_left, const Context& context) {
    Builder builder(context.translation);
    const Context inside = context.Inside(builder);
    Names names = side(inside);
    Match(kept_is_left ? kept : names, kept_is_left ? names : kept, inside);
    Pack(names, builder);
    return Unpack(std::move(names), JoinBlock(builder.block(), context, {.optional = true}));
  }

  void Match(const Names& left, const Names& right, const Context& context) {
    Builder& builder = *context.builder;
    shared_ = SharedColumns(join_, left, right, context.schema());
    if (!context.semantics().has_standard_outer_using && !shared_.empty() &&
        (type_ == "JOIN_RIGHT" || type_ == "JOIN_FULL")) {
      throw Undecidable(fmt::format("{} has rules of its own for USING in a RIGHT or FULL JOIN",
                                    context.schema().engine_name()));
    }
    for (const std::string& name : shared_) {
      NoteUse(*SharedField(left, name), context);
      NoteUse(*SharedField(right, name), context);
      const Term a = builder.TermOf(builder.Import(SharedField(left, name)->origin));
      const Term b = builder.TermOf(builder.Import(SharedField(right, name)->origin));
      if (IsBuiltInOperator("=", a, b, context)) {
        context.stage->holds.push_back(Equal(a, b, context));
      }
    }
    if (const Tree& on = At(join_, "quals"); !on.is_null()) {
      const Scope scope{.outer = context.scope, .names = {&left, &right}, .missed = Missed()};
      context.stage->holds.push_back(LowerTest(on, true, context.Seeing(scope)));
    }
  }

  // Each shared column appears once, with the value of the side that always has a row.
  Names Merge(Names left, Names right, bool from_left, const Context& context) const {
    Builder& builder = *context.builder;
    std::vector<Field> merged;
    for (const std::string& name : shared_) {
      const auto in_left = SharedField(left, name);
      const auto in_right = SharedField(right, name);
      const Term a = builder.TermOf(in_left->origin.var);
      const Term b = builder.TermOf(in_right->origin.var);
      const Var value = builder.Hold(from_left ? a : b, CommonType(a.type, b.type));
      // A variable of its own keeps the two halves of a FULL JOIN alike when they are packed.
      Field field{name, {&builder.block(), value}};
      if (type_ == "JOIN_FULL") {
        field.origin.var = builder.NewVar(builder.TermOf(value).type);
        builder.Define(Same(field.origin.var, value));
      }
      right.fields.erase(in_right);
      if (!context.semantics().using_columns_come_first) {
        left.fields[in_left - left.fields.begin()] = field;
      } else {
        left.fields.erase(in_left);
        merged.push_back(field);
      }
    }
    left.fields.insert(left.fields.begin(), merged.begin(), merged.end());
    left.Append(std::move(right));
    return left;
  }

  const Tree& join_;
  const Context& context_;
  const Scope& lateral_;
  std::string_view type_;
  std::vector<std::string> shared_;
};

Range LowerSubquery(const Tree& item, const Context& context, const Scope& lateral) {
  const Context outer = FlagAt(item, "lateral") ? context.Seeing(lateral) : context;
  // "through" is set for a query that the statement does not spell out, such as a macro's.
  Range range =
      JoinBlock(LowerQuery(BodyOf(At(item, "subquery")), outer), context,
                {.through = std::string(TextAt(item, "through")), .offset = OffsetOf(item)});
  ApplyAlias(At(item, "alias"), range, context.schema());
  return range;
}

Names LowerItem(const Tree& item, const Context& context, const Scope& lateral) {
  const Effort::Level level(context.translation.effort());
  const std::string_view kind = KindOf(item);
  const Tree& body = BodyOf(item);
  if (kind == "JoinExpr") return JoinLowering(body, context, lateral).Run();
  if (kind == "RangeVar") return Names::Of(LowerRelation(body, context));
  if (kind == "RangeSubselect") return Names::Of(LowerSubquery(body, context, lateral));
  if (kind == "RangeFunction") return Names::Of(LowerFunctionRange(body, context.Seeing(lateral)));
  if (kind != "RangeTableSample") throw Undecidable("the judge has no rule for XMLTABLE");
  context.NoteDoubt("which rows TABLESAMPLE picks depends on where other rows are stored", body);
  Visit(At(body, "args"), context.Seeing(lateral));
  return LowerItem(At(body, "relation"), context, lateral);
}

// Those names have been given a meaning from further out, which a later table would take over.
void RequireStillMissing(const MissedNames& missed, const Names& names, const Tree& select,
                         const Context& context) {
  const auto require = [](bool is_missing, const std::string& name) {
    if (!is_missing) throw Undecidable(fmt::format("FROM uses '{}' before it has it", name));
  };
  for (const Range& range : names.ranges) require(!missed.ranges.contains(range.name), range.name);
  for (const std::string& name : missed.columns) {
    context.translation.effort().Spend(names.fields.size() / 16 + At(select, "targetList").size());
    require(std::ranges::count(names.fields, name, &Field::name) == 0 && !names.is_open &&
                FindAlias(select, name, context.schema()) == nullptr,
            name);
  }
}

}  // namespace

Names LowerFrom(const Tree& select, const Context& context) {
  Names names;
  MissedNames missed;
  const Scope lateral{.outer = context.scope,
                      .names = {&names},
                      .missed = context.semantics().on_sees_later_tables ? &missed : nullptr};
  for (const Tree& item : At(select, "fromClause")) names.Append(LowerItem(item, context, lateral));
  RequireStillMissing(missed, names, select, context);
  return names;
}

Range JoinBlock(const Block& other, const Context& context, BlockRead read) {
  read.use = context.builder->Open(other);
  Range range{.name = "", .is_open = other.doubt.has_value()};
  for (std::size_t i = 0; i < other.names.size(); ++i) {
    range.fields.push_back({other.names[i], {&context.builder->block(), read.use.columns[i]}});
  }
  context.builder->Join(*context.stage, std::move(read));
  return range;
}

}  // namespace gtest_ctx::scope
