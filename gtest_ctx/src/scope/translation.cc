#include "scope/translation.h"

#include <utility>

#include "base/text.h"

namespace gtest_ctx::scope {

std::string_view DescribeAssumption(Assumption assumption) {
  switch (assumption) {
    case Assumption::kForeignKeys:
      return "the keys on the way hold for every row, and the database does not ensure that: one "
             "is nullable, NOT VALID, not enforced or not inherited";
    case Assumption::kEquality:
      return "values that compare equal are the same, which their types, collations or "
             "affinities leave in doubt";
    case Assumption::kOpaqueFunction:
      return "a function that cannot be followed picks out the caller";
    case Assumption::kSumOfZeros:
      return "the caller has a row: without one, other subjects' rows turn the sum from NULL to 0";
    case Assumption::kPlainRole:
      return "row-level security binds a role that the setup names but never creates: add its "
             "CREATE ROLE, with its real attributes, at the start of the setup";
    case Assumption::kBoundValue:
      return "a parameter is the caller, and its value or its type is not known";
    case Assumption::kUngroupedColumns:
      return "no column outside an aggregate takes its value from another row, as SQLite allows";
  }
  return "";
}

Translation::Translation(const JudgeContext& judge_context, const std::string& subject,
                         const Session& session, Premises premises, Effort& effort)
    : judge_context_(judge_context),
      subject_(subject),
      canonical_subject_(CanonicalSubject(subject, judge_context.subject_types)),
      session_(session),
      premises_(std::move(premises)),
      effort_(effort) {}

Access Translation::statement_access() const {
  return {session_.role, session_.role, session_.search_path, premises_.trusts_settings,
          session_.search_path};
}

std::optional<std::string> Translation::SuiteSetting(const std::string& name) const {
  const auto found = judge_context_.settings.find(name);
  if (found == judge_context_.settings.end()) return std::nullopt;
  return ReplaceAll(found->second, "{subject}", subject_);
}

Marks Translation::MarksOf(const std::set<KeySet>& keys) {
  Marks marks = 0;
  for (const KeySet& key : keys) {
    if (key.table == nullptr) {
      marks |= kCaller;
      continue;
    }
    const auto [entry, is_new] = key_marks_.try_emplace(key, next_key_);
    if (is_new && next_key_ == 0) throw Undecidable("its tables have more than 59 keys in all");
    if (is_new) next_key_ <<= 1U;
    marks |= entry->second;
  }
  return marks;
}

void Translation::NoteConstantResult(const Block& block, Term value) {
  if (value.is_variable() || !value.is_known()) return;
  if (value.type == Type::kLiteral) value.type = Type::kText;
  constant_results_[&block] = std::move(value);
}

Term Translation::ConstantResult(const Block& block) const {
  const auto found = constant_results_.find(&block);
  return found == constant_results_.end() ? Term() : found->second;
}

bool Translation::Grants(Assumption assumption) {
  assumptions_.insert(assumption);
  return premises_.granted.contains(assumption);
}

}  // namespace gtest_ctx::scope
