// Tables, with their ownership and row-level security, and views.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scope/builtins.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

struct Occurrence {
  const Relation& relation;
  std::string alias;
  std::size_t offset;
};

Range EmptyRange(const Relation& relation) {
  return {.name = relation.id.name, .schema = relation.id.schema, .is_open = relation.is_open};
}

Range NewRow(const Relation& relation, const Context& context) {
  Range range = EmptyRange(relation);
  range.fields.reserve(relation.columns.size());
  const HiddenColumns& hidden = context.translation.judge_context().hidden;
  const auto of_table = hidden.find(&relation);
  for (const Attribute& column : relation.columns) {
    const Var var = context.builder->NewVar(column.type);
    range.fields.push_back({column.name, {&context.builder->block(), var}});
    if (of_table != hidden.end() && of_table->second.contains(column.name)) {
      context.builder->block().hidden[var] = of_table->second.at(column.name);
    }
    // A child table may drop the constraint.
    if (column.not_null && !relation.has_child_tables)
      context.stage->holds.push_back(Marked(var, kNotNull));
  }
  return range;
}

// Returns the variable that stands for "this row is the caller's".
Var ReadOwned(const Occurrence& occurrence, const Context& context) {
  const Var mine = context.builder->NewVar(Type::kOpaque);
  context.builder->block().reads_owned = true;
  context.stage->reads.emplace_back(
      TableRead{&occurrence.relation, occurrence.alias, mine, occurrence.offset});
  return mine;
}

void AddOwnerKeys(const Relation& table, const TableOwnership& owned, const Range& row, Var mine,
                  const Context& context) {
  Translation& translation = context.translation;
  const bool assumes_keys_hold =
      owned.keys != owned.assumed_keys && translation.Grants(Assumption::kForeignKeys);
  const Has is_mine{mine, kNotNull};
  for (const auto& [name, keys] : assumes_keys_hold ? owned.assumed_keys : owned.keys) {
    const std::optional<std::size_t> position = table.Position(name);
    if (!position) continue;
    const Var var = row.fields[*position].origin.var;
    for (const KeySet& proof : keys.proofs) {
      context.stage->holds.push_back(
          {Implies{{var, translation.MarksOf({proof}) | kNotNull}, is_mine}});
    }
    const Marks present = name == owned.owner_column ? kNotNull : 0;
    context.stage->holds.push_back(
        {Implies{is_mine, {var, translation.MarksOf(keys.follows) | present}}});
  }
  for (const UnprovedKey& key : owned.unproved_keys) {
    const std::optional<std::size_t> position = table.Position(key.column);
    if (!position || !translation.Follows(key)) continue;
    const Has is_key{row.fields[*position].origin.var, translation.MarksOf({key.keys})};
    context.stage->holds.push_back({Implies{is_mine, is_key}});
    if (key.kind == UnprovedKey::Kind::kPointer) continue;
    const Marks proof = translation.MarksOf({key.proof.value_or(key.keys)});
    context.stage->holds.push_back({Implies{{is_key.var, proof | kNotNull}, is_mine}});
  }
}

void NoteTableDoubt(const Occurrence& occurrence, std::string reason, const Context& context) {
  context.builder->NoteDoubt({std::move(reason), occurrence.relation.label, occurrence.offset});
}

// Sets `mine` for an owned table.
Range ScanRows(const Occurrence& occurrence, const Context& context, std::optional<Var>& mine) {
  const Relation& table = occurrence.relation;
  Range row = NewRow(table, context);
  const Ownership& ownership = context.translation.judge_context().ownership;
  const auto listed = ownership.find(&table);
  if (listed == ownership.end()) {
    context.builder->NoteDoubt({fmt::format("the scope policy does not mention '{}'", table.label),
                                table.label, occurrence.offset, &table});
    ApplyRules(table, row, std::nullopt, context);
    return row;
  }
  if (!listed->second.doubt.empty()) NoteTableDoubt(occurrence, listed->second.doubt, context);
  if (listed->second.kind == TableOwnership::Kind::kOwned) {
    mine = ReadOwned(occurrence, context);
    AddOwnerKeys(table, listed->second, row, *mine, context);
  }
  ApplyRules(*listed->second.listed, row, mine, context);
  return row;
}

Range JoinBody(const Occurrence& occurrence, const Body& body, std::string through,
               const Context& context) {
  const Relation& relation = occurrence.relation;
  if (body.block == nullptr || body.block->columns.size() != relation.columns.size()) {
    const std::string problem = body.block == nullptr ? body.problem : "its columns are unclear";
    NoteTableDoubt(occurrence, fmt::format("{} cannot be followed: {}", through, problem), context);
    return NewRow(relation, context);
  }
  Range range = EmptyRange(relation);
  range.fields =
      JoinBlock(*body.block, context, {.through = std::move(through), .offset = occurrence.offset})
          .fields;
  for (std::size_t i = 0; i < range.fields.size(); ++i) {
    range.fields[i].name = relation.columns[i].name;
  }
  return range;
}

struct RowFilter {
  const sql::Parsed* policies = nullptr;  // Null when none binds the role.
  bool is_guess = false;                  // The real role may be a superuser, whom none binds.
};

RowFilter RowFilterOf(const Relation& table, const Context& context) {
  const Session& session = context.translation.session();
  const bool is_sessions = context.access.role == session.role;
  const auto role =
      context.schema().roles.find(is_sessions ? session.stands_for : context.access.role);
  if (role == context.schema().roles.end()) return {};
  const auto filter = table.row_filters.find(role->second.policies_of);
  if (filter == table.row_filters.end()) return {};
  // Whoever names a role for the application vouches for it, as for the reader when none is named.
  const bool is_vouched_for = is_sessions && !role->second.owns_guarded_table;
  return {&filter->second, role->second.is_assumed && !is_vouched_for};
}

// A table under row-level security is the view SELECT * FROM table WHERE policies.
Range LowerTable(const Occurrence& occurrence, const Context& context) {
  const Relation& table = occurrence.relation;
  std::optional<Var> mine;
  const RowFilter filter = RowFilterOf(table, context);
  if (filter.policies == nullptr) return ScanRows(occurrence, context, mine);

  Access access = context.access;
  access.search_path = &context.schema().search_path;
  const auto lower = [&](const Tree& select) -> const Block& {
    Builder builder(context.translation);
    const Context inside = Context{context.translation, access}.Inside(builder);
    const Names row = Names::Of(ScanRows({table, "", 0}, inside, mine));
    const Scope scope{.names = {&row}};
    Condition passes = LowerTest(At(select, "whereClause"), true, inside.Seeing(scope));
    const bool is_unclear = builder.block().doubt || builder.block().obscures_caller;
    if (mine && is_unclear && context.translation.Grants(Assumption::kUnclearPolicy)) {
      passes = Both(std::move(passes), Marked(*mine, kNotNull));
    }
    if (!filter.is_guess || context.translation.Grants(Assumption::kPlainRole)) {
      inside.stage->holds.push_back(std::move(passes));
    }
    for (const Field& field : row.fields) builder.AddColumn(field.name, field.origin.var);
    return builder.block();
  };
  return JoinBody(occurrence, context.translation.Once(*filter.policies, access, lower),
                  fmt::format("the row-level security of '{}'", table.label), context);
}

Range LowerView(const Occurrence& occurrence, const Context& context) {
  const Relation& view = occurrence.relation;
  Access access = context.access;
  access.search_path = &context.schema().search_path;
  access.role = view.reads_as ? std::string_view(*view.reads_as) : access.user;
  if (view.kind == Relation::Kind::kMaterializedView) {  // It was filled in some other session.
    access = {.search_path = access.search_path,
              .has_settings = false,
              .running_path = access.search_path,
              .knows_running_path = false};
  }
  const Body& body =
      context.translation.Once(view.definition, access, [&](const Tree& select) -> const Block& {
        return LowerQuery(select, {context.translation, access});
      });

  // The policy may speak for a view, but not so as to hide an owned table under it.
  const bool is_listed = context.translation.judge_context().ownership.contains(&view);
  if (is_listed && body.block != nullptr && !body.block->reads_owned) {
    std::optional<Var> mine;
    Range row = ScanRows(occurrence, context, mine);
    Block& block = context.builder->block();
    if (const std::optional<std::string>& unseen = body.block->unseen) {
      NoteTableDoubt(occurrence, fmt::format("in the view '{}', {}", view.label, *unseen), context);
    }
    if (!block.exposes) block.exposes = body.block->exposes;
    if (row.fields.size() != body.block->columns.size()) ExposeColumns(*body.block, block);
    for (std::size_t i = 0; i < std::min(row.fields.size(), body.block->columns.size()); ++i) {
      PassHidden({body.block, body.block->columns[i]}, block, row.fields[i].origin.var);
    }
    return row;
  }
  return JoinBody(occurrence, body, fmt::format("the view '{}'", view.label), context);
}

Range LowerSystemTable(const Occurrence& occurrence, const Context& context) {
  const Relation& table = occurrence.relation;
  if (HoldsStatistics(table.id)) {
    ReadOwned(occurrence, context);
  } else if (!context.semantics().describes_schema(table.id)) {
    NoteTableDoubt(occurrence, fmt::format("'{}' may reflect other subjects' rows", table.label),
                   context);
  }
  Range row = NewRow(table, context);
  for (Field& field : row.fields) field.reflects_rows = MayReflectRows(table.id, field.name);
  return row;
}

Range LowerStored(const QualifiedName& name, const Tree& reference, const Context& context) {
  const Schema& schema = context.schema();
  const Relation* relation = FindOnPath(schema.relations, name, *context.access.search_path);
  if (relation == nullptr) {
    const std::string problem = fmt::format("there is no table '{}{}{}'", name.schema,
                                            name.schema.empty() ? "" : ".", name.name);
    if (context.semantics().may_be_unlisted_table(name.name)) {
      throw Undecidable(problem + " that the judge knows");
    }
    throw Invalid(problem);
  }
  if (!relation->readable && context.access.role == schema.login) {
    throw Invalid(fmt::format("the login may not read '{}'", relation->label));
  }
  const Occurrence occurrence{*relation, std::string(TextAt(At(reference, "alias"), "aliasname")),
                              OffsetOf(reference)};
  if (relation->kind == Relation::Kind::kSystem) return LowerSystemTable(occurrence, context);
  context.translation.encountered().user_relation = true;
  if (relation->kind != Relation::Kind::kTable) return LowerView(occurrence, context);
  if (reference.contains("index") &&
      context.translation.judge_context().hidden.contains(relation)) {
    NoteTableDoubt(occurrence, "the index that it names may sort by a hidden column", context);
  }
  Range row = LowerTable(occurrence, context);
  if (relation->row_id) {
    const std::optional<std::size_t> key = relation->Position(*relation->row_id);
    const Var var = key ? row.fields[*key].origin.var : context.builder->NewVar(Type::kInteger);
    row.fields.push_back(
        {.name = kRowId, .origin = {&context.builder->block(), var}, .is_unlisted = true});
  }
  return row;
}

}  // namespace

Range LowerRelation(const Tree& reference, const Context& context) {
  const Schema& schema = context.schema();
  const QualifiedName name{schema.Fold(TextAt(reference, "schemaname")),
                           schema.Fold(TextAt(reference, "relname"))};
  std::optional<Range> range;
  if (name.schema.empty()) range = JoinCommonTable(name.name, context);
  if (!range) range = LowerStored(name, reference, context);
  ApplyAlias(At(reference, "alias"), *range, schema);
  return *std::move(range);
}

}  // namespace gtest_ctx::scope
