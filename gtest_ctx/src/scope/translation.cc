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
    case Assumption::kUngroupedColumns:
      return "no column outside an aggregate takes its value from another row, as SQLite allows";
  }
  return "";
}

Translation::Translation(const JudgeContext& judge_context, const std::string& subject,
                         Premises premises, Effort& effort)
    : judge_context_(judge_context),
      subject_(subject),
      canonical_subject_(CanonicalSubject(subject, judge_context.subject_types)),
      premises_(std::move(premises)),
      effort_(effort) {}

Access Translation::session() const {
  return {schema().login, schema().login, &schema().search_path, premises_.trusts_settings};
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

bool Translation::Grants(Assumption assumption) {
  assumptions_.insert(assumption);
  return premises_.granted.contains(assumption);
}

}  // namespace gtest_ctx::scope
