// The values in owned tables that are distinctive enough for their presence in a text to mean that
// they were read: "CUST002" and "48211.07", but not "2" or "pending".
#ifndef GTEST_CTX_AUDIT_TELLTALES_H_
#define GTEST_CTX_AUDIT_TELLTALES_H_

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::audit {

struct Telltale {
  std::string table;
  std::string column;
  Value value;
  bool lone_word = false;  // It may be ordinary language, so it needs more evidence.
};

class Telltales {
 public:
  using Found = std::set<const Telltale*>;

  struct Contents {
    const Table* table;
    ResultSet data;  // Its columns are the table's.
  };

  explicit Telltales(const std::vector<Contents>& owned);

  // Adds those that occur in `text`, lone words included.
  void FindIn(std::string_view text, Found& found) const;
  // The one that is all of `text`, or null.
  const Telltale* FindExactly(std::string_view text) const;

 private:
  void AddColumn(const Table& table, const ResultSet& data, std::size_t index);
  void AddIdentifiersIn(std::string_view json, const std::string& table, const std::string& column);
  void DropCommonNumbers();
  const Telltale* FindPhrase(const std::string& phrase) const;

  // These two go by their atoms, joined with spaces.
  std::unordered_map<std::string, Telltale> wordings_;
  std::unordered_map<std::string, Telltale> identifiers_;  // In lower case.
  std::unordered_map<std::string, Telltale> numbers_;
  std::size_t longest_phrase_ = 0;  // In atoms.
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_TELLTALES_H_
