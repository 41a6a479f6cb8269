// WITH. A common table is lowered once, and has no effect until something uses it.
#include <fmt/format.h>

#include <utility>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

void NameColumns(const Tree& definition, Block& block, const Schema& schema) {
  const std::vector<std::string> names = WordsOf(At(definition, "aliascolnames"));
  if (names.size() > block.names.size()) {
    throw Invalid(
        fmt::format("'{}' is given more names than it has columns", TextAt(definition, "ctename")));
  }
  for (std::size_t i = 0; i < names.size(); ++i) block.names[i] = schema.Fold(names[i]);
}

void LowerCommonTable(CommonTable& table, const Context& context) {
  const Tree& definition = *table.definition;
  if (definition.contains("search_clause") || definition.contains("cycle_clause")) {
    throw Undecidable("the judge has no rule for SEARCH or CYCLE");
  }
  Builder builder(context.translation);
  const auto publish = [&] {
    NameColumns(definition, builder.block(), context.schema());
    table.block = &builder.block();
  };
  const std::vector<std::string>& strings = context.translation.encountered().quoted_strings;
  const std::ptrdiff_t earlier_strings = std::ssize(strings);
  table.is_lowering = true;
  LowerQueryInto(BodyOf(At(definition, "ctequery")), context.Inside(builder), publish);
  table.is_lowering = false;
  table.strings = {strings.begin() + earlier_strings, strings.end()};
  publish();
  if (context.semantics().resolves_common_tables_at_use && !builder.block().origins.empty()) {
    throw Undecidable(fmt::format("{} resolves a common table's outer columns where it is used",
                                  context.schema().engine_name()));
  }
}

}  // namespace

WithClause::WithClause(const Tree& clause, const Context& outer)
    : scope_{.outer = outer.scope, .common_tables = &tables_, .declared_in = &context_},
      context_(clause.is_null() ? outer : outer.Seeing(scope_)) {
  const auto declare = [&](const Tree& definition) -> CommonTable& {
    const auto [entry, is_new] = tables_.try_emplace(
        outer.schema().Fold(TextAt(definition, "ctename")), CommonTable{&definition});
    if (!is_new) throw Invalid(fmt::format("WITH names '{}' twice", entry->first));
    return entry->second;
  };

  if (FlagAt(clause, "recursive") || outer.semantics().common_tables_see_each_other) {
    std::vector<CommonTable*> in_order;
    for (const Tree& item : At(clause, "ctes")) in_order.push_back(&declare(BodyOf(item)));
    if (outer.semantics().resolves_common_tables_at_use) return;  // An unused one may be invalid.
    for (CommonTable* table : in_order) {
      if (table->block == nullptr) LowerCommonTable(*table, context_);
    }
    return;
  }
  for (const Tree& item : At(clause, "ctes")) {
    CommonTable table{&BodyOf(item)};
    LowerCommonTable(table, context_);
    declare(BodyOf(item)) = table;
  }
}

std::optional<Range> JoinCommonTable(const std::string& name, const Context& context) {
  for (const Scope* scope = context.scope; scope != nullptr; scope = scope->outer) {
    if (scope->common_tables == nullptr) continue;
    const auto found = scope->common_tables->find(name);
    if (found == scope->common_tables->end()) continue;

    CommonTable& table = found->second;
    if (table.block == nullptr && table.is_lowering) {
      throw Invalid(fmt::format("'{}' refers to itself before it has any rows", name));
    }
    if (table.block == nullptr) LowerCommonTable(table, *scope->declared_in);
    for (const std::string& text : table.strings) RequireString(text, context);
    context.builder->block().recurses |= table.is_lowering;
    Range range = JoinBlock(*table.block, context);
    range.name = name;
    return range;
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::scope
