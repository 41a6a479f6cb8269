// Builds the tests and sets of Rules, so that equal ones come out the same.
#ifndef GTEST_CTX_SCOPE_RULE_SETS_H_
#define GTEST_CTX_SCOPE_RULE_SETS_H_

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "scope/rules.h"

namespace gtest_ctx::scope {

RowTest ValueHas(std::string column, Marks marks);
RowTest ValueIn(std::string column, const KeySet& keys);
RowTest ValueIsNull(std::string column);
RowTest AllTests(std::vector<RowTest> parts);
bool AreSameTest(const RowTest& a, const RowTest& b);

class RuleSets {
 public:
  explicit RuleSets(Rules& rules) : rules_(rules) {}

  RowTest AnyTest(std::vector<RowTest> parts);
  RowTest Spelled(const Relation& table, SpelledTest test);
  // The values of the column in the rows that pass the test.
  KeySet Select(const Relation& table, std::size_t column, RowTest test);
  // Lists the unions that are still in use. Each costs a mark.
  void Finish();

 private:
  void NoteUnionsIn(const RowTest& test);
  KeySet UnionOf(const KeySet& a, const KeySet& b);

  Rules& rules_;
  std::map<std::set<KeySet>, KeySet> unions_;
  std::size_t serials_ = 0;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_RULE_SETS_H_
