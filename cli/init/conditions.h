// The parts of the `where` rules that `init` writes, as a person would type them.
#ifndef GTEST_CTX_CLI_INIT_CONDITIONS_H_
#define GTEST_CTX_CLI_INIT_CONDITIONS_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::init {

bool AreComparable(const Column& left, const Column& right);
bool IsInAKey(const Table& table, const Column& column);  // A foreign one.

// Columns that say which table a row is about, and which row of it.
struct PolymorphicLink {
  const Column* type;
  const Column* id;
};
std::optional<PolymorphicLink> PolymorphicLinkOf(const Table& table);

// Sees the policy as it grows. A table that a condition leads to must be owned by then.
class ConditionWriter {
 public:
  ConditionWriter(const Database& data, const ScopePolicy& policy) : data_(data), policy_(policy) {}

  // What a rule by column or by link says.
  std::string Of(const OwnedTable& rule) const;
  // That one of the caller's rows in `source` refers to this row by `key`.
  std::string ReferredToBy(const Table& source, const ForeignKey& key) const;
  // That this row and one of the caller's in the same table refer to the same row by `key`.
  std::string SharesKey(const Table& table, const ForeignKey& key) const;

  struct Kinds {
    std::vector<std::string> conditions = {};  // One for each type that names an owned table.
    std::vector<std::string> others = {};      // The other types in the data.
  };
  // A row about one of the `shared` tables goes to nobody.
  Kinds AboutOwnedRow(const Table& table, const PolymorphicLink& link,
                      const std::set<std::string>& shared) const;

 private:
  std::string AmongOwn(const std::string& value, const std::string& selected,
                       const Table& table) const;
  const Table* OwnedTableOfType(const std::string& type) const;

  const Database& data_;
  const ScopePolicy& policy_;
};

// The rule that holds when any of the conditions does.
OwnedTable RuleOfAny(const Table& table, const std::vector<std::string>& conditions);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_CONDITIONS_H_
