#include "scope/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "scope/constants.h"

namespace gtest_ctx::scope {
namespace {

Condition RowOrNulls(const Use& use) { return Either({Yields{use}}, AllNull(use.columns)); }

bool MayBeNumber(std::string_view text) {
  return text.find_first_not_of("0123456789+-.eE \t\n\v\f\r") == std::string_view::npos &&
         std::ranges::count(text, '-') <= 2;
}

}  // namespace

std::optional<std::int64_t> SmallInteger(const Term& term) {
  const bool is_small = term.kind == Term::Kind::kConstant && term.type == Type::kInteger &&
                        term.text.size() < 10 && Canonical(term.text, Type::kInteger) == term.text;
  return is_small ? std::optional<std::int64_t>(std::stoll(term.text)) : std::nullopt;
}

std::optional<Term> TruthAsNumber(const Term& constant, Type type, const Schema& schema) {
  if (constant.type != Type::kBoolean || type != Type::kInteger ||
      !schema.semantics().has_dynamic_types) {
    return std::nullopt;
  }
  return Term::Constant(constant.text == "true" ? "1" : "0", type);
}

Var Builder::NewVar(Type type) {
  translation_.effort().Spend(4);
  block_.types.push_back(type);
  return static_cast<Var>(block_.types.size() - 1);
}

Var Builder::Import(const Origin& origin) {
  const auto mention = [&](Var var) {
    if (block_.sources.contains(var)) mentions_.push_back(var);
    return var;
  };
  if (origin.block == &block_) return mention(origin.var);
  ++imports_;
  const auto [entry, is_new] = imported_.try_emplace({origin.block, origin.var});
  if (is_new) {
    entry->second = NewVar(origin.block->types[origin.var]);
    block_.parameters.push_back(entry->second);
    block_.origins.push_back(origin);
    PassHidden(origin, block_, entry->second);
    const auto source = origin.block->sources.find(origin.var);
    if (source != origin.block->sources.end()) block_.sources[entry->second] = source->second;
  }
  return mention(entry->second);
}

Var Builder::Hold(const Term& term, Type type) {
  const bool widens = term.type == Type::kInteger && type == Type::kNumeric;
  if (term.is_variable() && term.type == type) return term.var;
  const Var var = NewVar(type);
  if (term.is_variable()) {
    Define(widens ? Same(term.var, var) : Condition{Passes{var, term.var, kNotNull}});
    // Not so for every type: JSON's null can become NULL.
    if (!IsOpaque(term.type)) Define({Passes{term.var, var, kNotNull}});
  } else if (term.is_constant()) {
    Define(Marked(var, MarksOf(term, type) | (term.kind == Term::Kind::kConstant ? kNotNull : 0)));
  } else if (term.kind == Term::Kind::kNullConstant) {
    Define(Marked(var, kNull));
  }
  return var;
}

Marks Builder::MarksOf(const Term& constant, Type type) const {
  if (const std::optional<Term> number = TruthAsNumber(constant, type, translation_.schema())) {
    return MarksOf(*number, type);
  }
  const bool is_dynamic = translation_.schema().semantics().has_dynamic_types;
  if (is_dynamic && type == Type::kBoolean && constant.type != type) {  // Where 'true' is a word.
    const std::optional<std::int64_t> number = SmallInteger(constant);
    return number == 1 ? kTrue : number == 0 ? kFalse : 0;
  }
  const bool takes_affinity = translation_.schema().semantics().text_column_converts_integers &&
                              constant.type == Type::kInteger && type == Type::kText;
  const bool converts = constant.type == Type::kLiteral || Comparable(constant.type, type) ||
                        (constant.type == Type::kText && IsSpecial(type)) || takes_affinity;
  if (!converts) return 0;
  if (type == Type::kBoolean) {
    // An empty setting is a missing one, which is NULL or fails the statement.
    if (constant.text.empty()) return kFalse;
    const std::optional<bool> truth = TruthOf(constant);
    return !truth ? 0 : *truth ? kTrue : kFalse;
  }
  if (IsSpecial(type)) {
    return (constant.text == translation_.subject() ? kCaller : 0) |
           translation_.MarksOfValue(constant.text, translation_.schema().ComparesAsText(type));
  }
  // There, a column of integers keeps as text what is no number, such as a UUID.
  const bool stays_text = is_dynamic && type == Type::kInteger && constant.type == Type::kLiteral &&
                          !MayBeNumber(constant.text);
  const std::optional<std::string> printed =
      stays_text
          ? constant.text
          : Canonical(constant.text, constant.type == Type::kNumeric ? Type::kNumeric : type);
  if (!printed) return 0;
  return (*printed == translation_.subject() ? kCaller : kStranger) |
         translation_.MarksOfValue(*printed, /*is_plain=*/true);
}

void Builder::Define(Var value, Condition cases) {
  if (auto* any = std::get_if<AnyOf>(&cases.rule)) any->defines = value;
  Define(std::move(cases));
}

void Builder::DefineLookup(const Use& use) {
  Condition cases = RowOrNulls(use);
  if (auto* any = std::get_if<AnyOf>(&cases.rule); any != nullptr && use.columns.size() == 1) {
    any->defines = use.columns.front();
    any->is_lookup = true;
  }
  Define(std::move(cases));
}

void Builder::AddColumn(std::string name, Var var) {
  block_.names.push_back(std::move(name));
  block_.columns.push_back(var);
}

Use Builder::Open(const Block& other) {
  Use use{&other};
  for (const Origin& origin : other.origins) use.arguments.push_back(Import(origin));
  std::map<std::size_t, std::size_t> rows;  // Each use of a block has rows of its own.
  for (const Var column : other.columns) {
    const Type type = other.types[column];
    use.columns.push_back(NewVar(type == Type::kLiteral ? Type::kText : type));
    PassHidden({&other, column}, block_, use.columns.back());
    if (const auto source = other.sources.find(column); source != other.sources.end()) {
      const auto row = rows.try_emplace(source->second.row, translation_.NewRowNumber()).first;
      block_.sources[use.columns.back()] = {source->second.column, row->second};
    }
  }
  return use;
}

void Builder::Read(Stage& stage, BlockRead read) {
  ExposeColumns(*read.use.block, block_);
  ReadRows(stage, std::move(read));
}

void Builder::ReadRows(Stage& stage, BlockRead read) {
  const Block& other = *read.use.block;
  if (!block_.exposes) block_.exposes = other.exposes;
  block_.has_conditions |= other.has_conditions;
  block_.reads_owned |= other.reads_owned;
  block_.recurses |= other.recurses;
  block_.obscures_caller |= other.obscures_caller;
  if (!block_.unseen) block_.unseen = other.unseen;
  if (other.doubt) {
    Doubt doubt = *other.doubt;
    if (!read.through.empty()) {
      doubt.offset = read.offset;
      doubt.reason = fmt::format("in {}, {}", read.through, doubt.reason);
    }
    NoteDoubt(std::move(doubt));
  }
  stage.reads.emplace_back(std::move(read));
}

void Builder::Join(Stage& stage, BlockRead read) {
  stage.holds.push_back(read.optional ? RowOrNulls(read.use) : Condition{Yields{read.use}});
  // A rule with cases can be met by `WHERE a.id IS NOT NULL OR b.id IS NOT NULL` over outer joins.
  if (auto* cases = std::get_if<AnyOf>(&stage.holds.back().rule)) {
    cases->is_nested = block_.has_conditions || read.use.block->has_conditions;
  }
  ReadRows(stage, std::move(read));
}

void Builder::NoteDoubt(Doubt doubt) {
  if (!block_.unseen && doubt.unlisted == nullptr) block_.unseen = doubt.reason;
  if (!block_.doubt) block_.doubt = std::move(doubt);
}

}  // namespace gtest_ctx::scope
