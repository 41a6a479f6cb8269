#include "scope/translation.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::scope {

std::string_view DescribeAssumption(Assumption assumption) {
  switch (assumption) {
    case Assumption::kUncheckedKeys:
      return "the trusted keys on the way hold, and not all their rows could be read to check that";
    case Assumption::kCompositeKeys:
      return "it joins on every column of a trusted key that has several, which the judge does not "
             "follow";
    case Assumption::kMeetsRule:
      return "its filter implies a part of a 'where' rule that the judge cannot take apart";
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
    case Assumption::kUnclearPolicy:
      return "its policies pick out the caller, which they do in a way that cannot be followed";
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
    marks |= AssignOnce(key_marks_[key]);
    const auto wider = judge_context_.rules.unions.find(key);
    if (wider == judge_context_.rules.unions.end()) continue;
    for (const KeySet& whole : wider->second) marks |= AssignOnce(key_marks_[whole]);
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

Marks Translation::AssignOnce(Marks& mark) {
  if (mark != 0) return mark;
  if (next_key_ == kFirstRowFact) throw Undecidable("its tables have more than 107 keys in all");
  mark = std::exchange(next_key_, next_key_ << 1U);
  return mark;
}

std::string Translation::TextOf(const RuleConstant& constant) const {
  return ReplaceAll(constant.text, "{subject}", subject_);
}

Marks Translation::MarksOfConstant(const RuleConstant& constant) {
  return AssignOnce(constant_marks_[{TextOf(constant), constant.is_excluded}]);
}

Marks Translation::MarksOfAskedFor(const RuleConstant& constant) {
  const bool is_asked_for =
      constant_marks_.contains(constant) ||
      (judge_context_.rules.constants.contains(constant) && TextOf(constant) == constant.text);
  return is_asked_for ? AssignOnce(constant_marks_[constant]) : 0;
}

// Of the excluded constants, only those of the tables met so far: the policy may have any number.
Marks Translation::MarksOfValue(const std::string& printed, bool is_plain) {
  Marks marks = MarksOfAskedFor({printed, /*is_excluded=*/false});
  for (const auto& [constant, mark] : constant_marks_) {
    if (constant.is_excluded && is_plain && constant.text != printed) marks |= mark;
  }
  return marks;
}

Marks Translation::MarksOfAllBut(const std::string& printed) {
  return MarksOfAskedFor({printed, /*is_excluded=*/true});
}

Marks Translation::MarksOfExclusions() const {
  Marks marks = 0;
  for (const auto& [constant, mark] : constant_marks_) marks |= constant.is_excluded ? mark : 0;
  return marks;
}

bool Translation::Follows(const UnprovedKey& key) {
  if (key.kind == UnprovedKey::Kind::kUnchecked) return Grants(Assumption::kUncheckedKeys);
  if (key.kind == UnprovedKey::Kind::kComposite) return Grants(Assumption::kCompositeKeys);
  if (std::ranges::count(keys_met_, &key) == 0) keys_met_.push_back(&key);
  return std::ranges::count(premises_.supposed_keys, &key) > 0;
}

bool Translation::Grants(Assumption assumption) {
  assumptions_.insert(assumption);
  return premises_.granted.contains(assumption);
}

}  // namespace gtest_ctx::scope
