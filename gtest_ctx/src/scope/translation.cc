#include "scope/translation.h"

#include <utility>

#include "base/text.h"

namespace gtest_ctx::scope {

std::string_view Proviso(Hope hope) {
  switch (hope) {
    case Hope::kForeignKeys:
      return "the keys on the way hold for every row, and the database does not ensure that: one "
             "is nullable, NOT VALID, not enforced or not inherited";
    case Hope::kEquality:
      return "values that compare equal are the same, which their types, collations or "
             "affinities leave in doubt";
    case Hope::kOpaqueFunction:
      return "a function that cannot be followed picks out the caller";
    case Hope::kSumOfZeros:
      return "the caller has a row: without one, other subjects' rows turn the sum from NULL to 0";
    case Hope::kSqliteAggregates:
      return "no column outside an aggregate takes its value from another row, as SQLite allows";
  }
  return "";
}

Translation::Translation(const World& world, const std::string& subject, Stance stance,
                         Effort& effort)
    : world_(world),
      subject_(subject),
      canonical_subject_(CanonicalSubject(subject, world.subject_types)),
      stance_(std::move(stance)),
      effort_(effort) {}

Access Translation::session() const {
  return {schema().login, schema().login, &schema().search_path, stance_.trusts_settings};
}

std::optional<std::string> Translation::SuiteSetting(const std::string& name) const {
  const auto found = world_.settings.find(name);
  if (found == world_.settings.end()) return std::nullopt;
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

bool Translation::Grants(Hope hope) {
  hopes_.insert(hope);
  return stance_.granted.contains(hope);
}

}  // namespace gtest_ctx::scope
