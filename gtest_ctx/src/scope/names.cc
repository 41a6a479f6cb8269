#include "scope/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "scope/builtins.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

using Words = std::vector<std::string>;

// Sets `found`, unless the name is ambiguous.
void FindField(const std::vector<Field>& fields, const std::string& name, const Field*& found,
               const Context& context) {
  context.translation.effort().Spend(1 + fields.size() / 16);
  for (const Field& field : fields) {
    if (field.name != name) continue;
    if (found != nullptr) {
      const std::string problem = fmt::format("the column name '{}' is ambiguous", name);
      if (context.semantics().may_accept_ambiguous_names) throw Undecidable(problem);
      throw Invalid(problem);
    }
    found = &field;
  }
}

struct FoundRange {
  const Range* range = nullptr;
  const Scope* scope = nullptr;
};

FoundRange FindRange(const Words& words, const Context& context) {
  const QualifiedName name = Qualify(words, context.schema());
  for (const Scope* scope = context.scope; scope != nullptr; scope = scope->outer) {
    for (const Names* names : scope->names) {
      if (names == nullptr) continue;
      const auto found =
          std::find_if(names->ranges.rbegin(), names->ranges.rend(), [&](const Range& range) {
            return range.name == name.name && (name.schema.empty() || range.schema == name.schema);
          });
      context.translation.effort().Spend(1 + (found - names->ranges.rbegin()) / 16);
      if (found != names->ranges.rend()) return {&*found, scope};
    }
    if (scope->missed != nullptr) scope->missed->ranges.insert(name.name);
  }
  return {};
}

Term ValueOf(const Field& field, const Scope& scope, const Context& context) {
  ++scope.hits;
  NoteUse(field, context);
  if (scope.intact != nullptr && std::ranges::count(*scope.intact, field.origin.var) == 0)
    return {};
  return context.builder->TermOf(context.builder->Import(field.origin));
}

Term WholeRow(const Range& range, const Context& context) {
  context.translation.effort().Spend(range.fields.size() / 16);
  for (const Field& field : range.fields) NoteUse(field, context);
  return {};
}

std::optional<Term> FindArgument(const Words& words, const Context& context) {
  const Range* arguments = context.arguments;
  if (arguments == nullptr || (words.size() > 1 && words.front() != arguments->name)) return {};
  const auto found = std::ranges::find(arguments->fields, words.back(), &Field::name);
  if (found == arguments->fields.end()) return std::nullopt;
  return ValueOfArgument(static_cast<std::size_t>(found - arguments->fields.begin()), context);
}

const Field* RowIdOf(const Range& range) {
  const bool has_one = !range.fields.empty() && range.fields.back().name == kRowId;
  return has_one ? &range.fields.back() : nullptr;
}

bool HasRanges(const Scope& scope) {
  return std::ranges::any_of(
      scope.names, [](const Names* names) { return names != nullptr && !names->ranges.empty(); });
}

Term ValueOfAlias(const Tree& target, const Scope& scope, const Context& context) {
  const bool substitutes = context.semantics().substitutes_aliases;
  if (!substitutes && context.notes != nullptr && &scope == context.scope) return {};
  // A common table's names may mean something else where it is used.
  bool is_under_with = false;
  for (const Scope* inner = context.scope; inner != &scope; inner = inner->outer) {
    is_under_with |= inner->common_tables != nullptr;
  }
  if (!substitutes || is_under_with) {
    throw Undecidable(
        fmt::format("it uses the alias '{}' before the select list", TextAt(target, "name")));
  }
  return LowerTargetAgain(target, scope, context);
}

Term Missing(const Words& words, const Tree& reference, const Context& context) {
  if (context.semantics().is_system_column(words.back())) {
    context.NoteDoubt(fmt::format("'{}' may depend on where other rows are stored", words.back()),
                      reference);
    return {};
  }
  const std::string problem = fmt::format("there is no column '{}'", fmt::join(words, "."));
  if (context.semantics().on_sees_later_tables && context.scope != nullptr &&
      context.scope->names[1] != nullptr) {
    throw Undecidable(problem + " among the tables joined so far");
  }
  throw Invalid(problem);
}

Term ResolveQualified(const Words& words, const Tree& reference, const Context& context) {
  const auto [range, scope] = FindRange({words.begin(), words.end() - 1}, context);
  if (range != nullptr) {
    const Field* field = nullptr;
    FindField(range->fields, words.back(), field, context);
    if (field == nullptr && context.semantics().is_system_column(words.back())) {
      field = RowIdOf(*range);
    }
    if (field != nullptr) return ValueOf(*field, *scope, context);
    ++scope->hits;
    if (words.back().empty()) return WholeRow(*range, context);  // t.*
    const auto takes_row = [](const Function* function) { return function->takes_row; };
    if (std::ranges::any_of(FindFunctions({words.back()}, context), takes_row)) {
      throw Undecidable(fmt::format("'{}' is no column, but may call a function on the whole row",
                                    fmt::join(words, ".")));
    }
    if (range->is_open) return {};
    Context further_out = context;
    further_out.scope = scope->outer;
    if (context.semantics().may_accept_ambiguous_names &&
        FindRange({words.begin(), words.end() - 1}, further_out).range != nullptr) {
      throw Undecidable(fmt::format("'{}' may be an outer query's", fmt::join(words, ".")));
    }
  }
  if (std::optional<Term> argument = FindArgument(words, context)) return *std::move(argument);
  return Missing(words, reference, context);
}

Term ResolveBare(const Words& words, const Tree& reference, const Context& context) {
  const std::string& name = words.back();
  const Semantics& semantics = context.semantics();
  bool may_be_hidden = false;
  for (const Scope* scope = context.scope; scope != nullptr; scope = scope->outer) {
    const Field* field = nullptr;
    for (const Names* names : scope->names) {
      if (names != nullptr) FindField(names->fields, name, field, context);
    }
    if (field == nullptr && semantics.has_row_ids && semantics.is_system_column(name) &&
        HasRanges(*scope)) {
      // Beside another table, what it means depends on SQLite's version and build.
      const bool is_alone = scope->select != nullptr && scope->names[0]->ranges.size() == 1;
      field = is_alone ? RowIdOf(scope->names[0]->ranges.front()) : nullptr;
      if (field == nullptr) return Missing(words, reference, context);
    }
    if (field != nullptr) {
      if (may_be_hidden) throw Undecidable(fmt::format("it is unclear what '{}' refers to", name));
      return ValueOf(*field, *scope, context);
    }
    if (semantics.any_clause_sees_aliases && scope->select != nullptr &&
        (*scope->shows_aliases || !semantics.substitutes_aliases)) {
      context.translation.effort().Spend(At(*scope->select, "targetList").size());
      if (const Tree* target = FindAlias(*scope->select, name, context.schema())) {
        return ValueOfAlias(*target, *scope, context);
      }
    }
    if (scope->missed != nullptr) scope->missed->columns.insert(name);
    for (const Names* names : scope->names) may_be_hidden |= names != nullptr && names->is_open;
  }
  if (const FoundRange row = FindRange(words, context);
      row.range != nullptr && semantics.table_name_is_a_value) {
    ++row.scope->hits;
    return WholeRow(*row.range, context);
  }
  if (may_be_hidden) return {};
  if (reference.contains("or_string") && !semantics.is_system_column(name)) {
    std::vector<std::string>& strings = context.translation.encountered().quoted_strings;
    return Term::Constant(strings.emplace_back(TextAt(reference, "or_string")), Type::kLiteral);
  }
  if (std::optional<Term> argument = FindArgument(words, context)) return *std::move(argument);
  return Missing(words, reference, context);
}

}  // namespace

Names Names::Of(Range range) {
  Names names{.fields = range.fields, .is_open = range.is_open};
  names.ranges.push_back(std::move(range));
  return names;
}

void Names::Append(Names more) {
  std::ranges::move(more.ranges, std::back_inserter(ranges));
  std::ranges::move(more.fields, std::back_inserter(fields));
  is_open |= more.is_open;
}

Context Context::Inside(Builder& inner) const {
  return {translation, access, &inner, &inner.block().rows, scope, arguments};
}

Context Context::Seeing(const Scope& inner) const {
  Context context = *this;
  context.scope = &inner;
  return context;
}

void Context::NoteDoubt(std::string reason, const Tree& at) const {
  builder->NoteDoubt({.reason = std::move(reason), .offset = OffsetOf(at)});
}

Term ResolveColumn(const Tree& reference, const Context& context) {
  const Words words = context.schema().FoldAll(WordsOf(At(reference, "fields")));
  return words.size() == 1 ? ResolveBare(words, reference, context)
                           : ResolveQualified(words, reference, context);
}

std::vector<std::pair<std::string, Term>> ExpandStar(const Tree& reference,
                                                     const Context& context) {
  Words words = context.schema().FoldAll(WordsOf(At(reference, "fields")));
  words.pop_back();
  const auto [range, scope] =
      words.empty() ? FoundRange{nullptr, context.scope} : FindRange(words, context);
  if (scope == nullptr) throw Invalid(fmt::format("FROM has no '{}'", fmt::join(words, ".")));
  if (range != nullptr ? range->is_open : scope->names[0]->is_open) {
    context.NoteDoubt("the columns that * stands for are not known", reference);
  }
  std::vector<std::pair<std::string, Term>> columns;
  for (const Field& field : range != nullptr ? range->fields : scope->names[0]->fields) {
    if (!field.is_unlisted) columns.emplace_back(field.name, ValueOf(field, *scope, context));
  }
  context.translation.effort().Spend(columns.size());
  return columns;
}

const Tree* FindAlias(const Tree& select, const std::string& name, const Schema& schema) {
  for (const Tree& target : At(select, "targetList")) {
    const std::string_view alias = TextAt(BodyOf(target), "name");
    if (!alias.empty() && schema.Fold(alias) == name) return &BodyOf(target);
  }
  return nullptr;
}

Term LowerTargetAgain(const Tree& target, const Scope& scope, const Context& context) {
  Context there = context.Seeing(scope);
  if (&scope != context.scope) there.notes = nullptr;  // Its aggregates are not this query's.
  const bool showed = std::exchange(*scope.shows_aliases, false);
  Term value = LowerValue(At(target, "val"), there);
  *scope.shows_aliases = showed;
  if (!value.is_variable()) return value;
  return context.builder->TermOf(ColumnFor(At(target, "val"), value, *context.builder));
}

void RequireString(const std::string& text, const Context& context) {
  context.translation.effort().Spend(4);
  const Term value = ResolveBare({context.schema().Fold(text)}, {{"or_string", text}}, context);
  if (value.kind != Term::Kind::kConstant || value.text != text) {
    throw Undecidable(fmt::format("\"{}\" may be a column where its common table is used", text));
  }
}

void NumberRepeatedNames(std::vector<std::string>& names, Effort& effort) {
  constexpr int kLastPredictable = 4;  // The numbers after it are random.
  effort.Spend(names.size());
  std::set<std::string> taken;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string& name = names[i];
    if (name == "true" || name == "false") name = fmt::format("column{}", i + 1);
    for (int number = 1; name != kUnnamed && !taken.insert(name).second; ++number) {
      const std::size_t colon = name.find_last_not_of("0123456789");
      if (colon != std::string::npos && name[colon] == ':') name.resize(colon);
      name = number > kLastPredictable ? kUnnamed : fmt::format("{}:{}", name, number);
    }
  }
}

Term ValueOfArgument(std::size_t position, const Context& context) {
  const Range& arguments = *context.arguments;
  if (const auto known = arguments.constants.find(position); known != arguments.constants.end()) {
    return Term::Constant(known->second, Type::kText);
  }
  return context.builder->TermOf(context.builder->Import(arguments.fields[position].origin));
}

void NoteUse(const Field& field, const Context& context) {
  Expose(field.origin, context.builder->block());
  if (!field.reflects_rows) return;
  context.builder->NoteDoubt(
      {fmt::format("the catalogue's column '{}' may reflect other subjects' rows", field.name)});
}

void ApplyAlias(const Tree& alias, Range& range, const Schema& schema) {
  if (alias.is_null()) return;
  range.name = schema.Fold(TextAt(alias, "aliasname"));
  range.schema.clear();
  Words names = schema.FoldAll(WordsOf(At(alias, "colnames")));
  if (names.size() > range.fields.size()) {
    const std::string problem =
        fmt::format("'{}' is given more names than it has columns", range.name);
    if (range.is_open) throw Undecidable(problem);
    throw Invalid(problem);
  }
  for (std::size_t i = 0; i < names.size(); ++i) range.fields[i].name = std::move(names[i]);
}

QualifiedName Qualify(const std::vector<std::string>& name, const Schema& schema) {
  return {name.size() > 1 ? schema.Fold(name[name.size() - 2]) : "", schema.Fold(name.back())};
}

std::vector<const Function*> FindFunctions(const std::vector<std::string>& name,
                                           const Context& context) {
  const QualifiedName wanted = Qualify(name, context.schema());
  const Words named = {wanted.schema};
  std::vector<const Function*> found;
  for (const std::string& schema : wanted.schema.empty() ? *context.access.search_path : named) {
    const auto overloads = context.schema().functions.find({schema, wanted.name});
    if (overloads == context.schema().functions.end()) continue;
    for (const Function& function : overloads->second) found.push_back(&function);
  }
  return found;
}

}  // namespace gtest_ctx::scope
