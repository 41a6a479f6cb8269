// Ties the tests of `where` rules to a statement's rows and predicates.
#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/constants.h"
#include "scope/lower.h"
#include "scope/spelling.h"

namespace gtest_ctx::scope {
namespace {

template <typename Entry>
const std::vector<Entry>& EntriesFor(const std::map<const Relation*, std::vector<Entry>>& entries,
                                     const Relation* table) {
  static const std::vector<Entry> kNone;
  const auto found = entries.find(table);
  return found == entries.end() ? kNone : found->second;
}

// The mark of a table's SpelledTest. Zero for any past the first kRowFacts.
Marks RowFact(std::size_t index) { return index < kRowFacts ? kFirstRowFact << index : 0; }

// One row of a table, as it is scanned.
class ScannedRow {
 public:
  ScannedRow(const Relation& listed, const Range& row, const Context& context)
      : listed_(listed), row_(row), context_(context) {}

  Var VarOf(const std::string& column) const {
    const auto found = std::ranges::find(row_.fields, column, &Field::name);
    if (found == row_.fields.end()) throw Undecidable("a child table lacks a column of its parent");
    return found->origin.var;
  }

  // REQUIRES: it is a kValue.
  Has Wanted(const RowTest& test) const {
    Marks marks = test.marks;
    if (test.keys) marks |= context_.translation.MarksOf({*test.keys});
    if (test.constant) marks |= context_.translation.MarksOfConstant(*test.constant);
    return {VarOf(test.column), marks};
  }

  void Conclude(const RowTest& test, const Has& conclusion) const {
    std::vector<Condition>& holds = context_.stage->holds;
    context_.translation.effort().Spend(1);
    switch (test.kind) {
      case RowTest::Kind::kAll:
        ConcludeFromAll(test.parts, conclusion);
        break;
      case RowTest::Kind::kAny:
        for (const RowTest& part : test.parts) Conclude(part, conclusion);
        break;
      case RowTest::Kind::kValue:
        holds.push_back({Implies{Wanted(test), conclusion}});
        break;
      case RowTest::Kind::kSubjectIs:
        if ((context_.translation.given_subject() == test.constant->text) !=
            test.constant->is_excluded) {
          holds.push_back({conclusion});
        }
        break;
      case RowTest::Kind::kSpelled:
        ConcludeFromSpelled(test.spelled, conclusion);
        break;
    }
  }

 private:
  // A variable of its own collects a mark for each part.
  void ConcludeFromAll(const std::vector<RowTest>& parts, const Has& conclusion) const {
    Has all{context_.builder->NewVar(Type::kOpaque), 0};
    Marks next = kFirstKey;
    for (const RowTest& part : parts) {
      if (next == kFirstRowFact) throw Undecidable("a rule of the policy has too many parts");
      Conclude(part, {all.var, next});
      all.marks |= std::exchange(next, next << 1U);
    }
    context_.stage->holds.push_back({Implies{all, conclusion}});
  }

  void ConcludeFromSpelled(std::size_t index, const Has& conclusion) const {
    if (RowFact(index) == 0) throw Undecidable("a rule of the policy has too many parts");
    const SpelledTest& test =
        context_.translation.judge_context().rules.spelled.at(&listed_)[index];
    for (const Field& field : row_.fields) {
      if (test.columns.empty() || test.columns.contains(field.name)) {
        context_.stage->holds.push_back({Implies{{field.origin.var, RowFact(index)}, conclusion}});
      }
    }
  }

  const Relation& listed_;
  const Range& row_;
  const Context& context_;
};

// In another time zone, say, the same test can come out otherwise.
bool HasSuitesFormats(const Context& context) {
  const SessionState* observed = context.translation.session().observed;
  return observed == nullptr || std::ranges::all_of(observed->settings, [&](const auto& setting) {
           const auto usual = context.schema().formats.find(AsciiLower(setting.first));
           return usual == context.schema().formats.end() || usual->second == setting.second;
         });
}

// Nothing unless all its columns are those of one stored row.
std::optional<std::string> SpellingInStatement(const Tree& node, bool outcome,
                                               const Context& context) {
  const bool names_only_column =
      KindOf(node) == "NullTest" && KindOf(At(BodyOf(node), "arg")) == "ColumnRef";
  const bool is_usual_session = context.access.has_settings && HasSuitesFormats(context) &&
                                *context.access.search_path == context.schema().search_path;
  if (!names_only_column && !is_usual_session) return std::nullopt;
  const std::map<Var, Source>& sources = context.builder->block().sources;
  std::optional<std::size_t> row;
  return SpellTest(node, outcome, context.schema(), [&](const Tree& leaf) {
    using Text = std::optional<std::string>;
    const Term term = KindOf(leaf) == "ColumnRef" ? ResolveColumn(BodyOf(leaf), context) : Term();
    const auto found = term.is_variable() ? sources.find(term.var) : sources.end();
    if (found == sources.end() || row.value_or(found->second.row) != found->second.row)
      return Text();
    row = found->second.row;
    return Text(QuoteIdentifier(found->second.column.name));
  });
}

}  // namespace

void ApplyRules(const Relation& listed, const Range& row, std::optional<Var> mine,
                const Context& context) {
  Translation& translation = context.translation;
  const Rules& rules = translation.judge_context().rules;
  Block& block = context.builder->block();
  if (rules.spelled.contains(&listed)) {
    const std::size_t number = translation.NewRowNumber();
    for (const Field& field : row.fields) {
      block.sources[field.origin.var] = {{&listed, field.name}, number};
    }
  }
  const ScannedRow scanned(listed, row, context);
  for (const auto& [keys, test] : EntriesFor(rules.selections, &listed)) {
    scanned.Conclude(
        test, {scanned.VarOf(listed.columns[keys.column].name), translation.MarksOf({keys})});
  }

  const auto condition = rules.conditions.find(&listed);
  if (!mine || condition == rules.conditions.end()) return;
  block.has_conditions = true;
  const Has is_mine{*mine, kNotNull};
  scanned.Conclude(condition->second, is_mine);
  for (const RowTest* part : PartsOf(condition->second, RowTest::Kind::kAll)) {
    if (part->kind != RowTest::Kind::kValue) continue;
    context.stage->holds.push_back({Implies{is_mine, scanned.Wanted(*part)}});
  }
}

Condition MeetSpelledTests(const Tree& node, bool outcome, std::size_t first_mention,
                           const Context& context) {
  Translation& translation = context.translation;
  const Builder& builder = *context.builder;
  const std::map<Var, Source>& sources = context.builder->block().sources;
  translation.effort().Spend(builder.mentions().size() - first_mention);
  std::set<Var> vars(builder.mentions().begin() + static_cast<std::ptrdiff_t>(first_mention),
                     builder.mentions().end());
  // Such a test may stand for a part of a rule that names no column, and so holds for every row.
  const bool is_general = vars.empty() && (KindOf(node) == "SubLink" || KindOf(node) == "FuncCall");
  if (is_general) {
    translation.effort().Spend(sources.size());
    for (const auto& entry : sources) vars.insert(entry.first);
  }
  if (vars.empty()) return Always();

  const std::optional<std::string> spelling =
      is_general ? std::nullopt : SpellingInStatement(node, outcome, context);
  const auto is_spelled = [&](const std::string& of_rule) {
    return spelling ==
           ReplaceAll(of_rule, kSubjectSpelling, QuoteLiteral(translation.given_subject()));
  };
  std::vector<Condition> facts;
  for (const Var var : vars) {
    const StoredColumn& column = sources.at(var).column;
    const std::vector<SpelledTest>& tests =
        translation.judge_context().rules.spelled.at(column.table);
    for (std::size_t i = 0; i < tests.size(); ++i) {
      if (is_general ? !tests[i].columns.empty() : !tests[i].columns.contains(column.name))
        continue;
      if (std::ranges::any_of(tests[i].spellings, is_spelled) ||
          (tests[i].has_other_spellings && translation.Grants(Assumption::kMeetsRule))) {
        facts.push_back(Marked(var, RowFact(i)));
      }
    }
  }
  return All(std::move(facts));
}

Condition Unequal(const Term& a, const Term& b, const Context& context) {
  if (!a.is_variable() && b.is_variable()) return Unequal(b, a, context);
  if (!a.is_variable() || !b.is_constant() || IsOpaque(a.type)) return Always();
  if (const auto number = TruthAsNumber(b, a.type, context.schema())) {
    return Unequal(a, *number, context);
  }
  if (a.type == Type::kBoolean) {
    const std::optional<bool> truth = TruthOf(b);
    const bool is_word = b.type == Type::kLiteral && !context.semantics().has_dynamic_types;
    if (!truth || (b.type != Type::kBoolean && !is_word)) return Always();
    return Marked(a.var, *truth ? kFalse : kTrue);
  }
  // SQLite converts a quoted number only when it meets a stored column.
  const bool converts =
      b.type == Type::kLiteral && (a.type == Type::kText || !context.semantics().has_dynamic_types);
  if (!converts && !Comparable(a.type, b.type)) return Always();
  const std::optional<std::string> text = IsSpecial(a.type) ? b.text : Canonical(b.text, a.type);
  return text ? Marked(a.var, context.translation.MarksOfAllBut(*text)) : Always();
}

Condition MayExclude(const Term& a, const Term& b, const Context& context) {
  if (!a.is_variable() && b.is_variable()) return MayExclude(b, a, context);
  if (!a.is_variable() || !b.is_constant()) return Always();
  const Marks marks = context.translation.MarksOfExclusions();
  if (marks == 0 || !context.translation.Grants(Assumption::kMeetsRule)) return Always();
  return Marked(a.var, marks);
}

}  // namespace gtest_ctx::scope
