// Finds the query behind a statement that only makes sense in its session, such as FETCH.
#ifndef GTEST_CTX_DB_PROXY_PLAIN_QUERIES_H_
#define GTEST_CTX_DB_PROXY_PLAIN_QUERIES_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "db/words.h"

namespace gtest_ctx::db::proxy {

// Without the empty ones, which the server does not answer.
std::vector<std::string> SplitStatements(const std::string& sql);

// The names with a dot that a SET, a set_config or a start-up option may give a value to. The
// server has no list of those.
std::set<std::string> CustomSettingNames(std::string_view text);

struct PlainQuery {
  enum class Kind {
    kWhole,        // The program gets the query's rows.
    kCursor,       // It gets some of them.
    kCopy,         // It gets them in another form.
    kPlan,         // It gets the plan.
    kUnknown,      // It gets rows of a query that we did not see.
    kBookkeeping,  // It reads nothing, and changes nothing that a later statement depends on.
  };

  Kind kind = Kind::kWhole;
  std::string sql = {};
  int cursor = 0;  // Tells one cursor from another, even of the same name.
};

// Keeps one session's cursors and prepared statements.
class PlainQueries {
 public:
  // Changes nothing.
  PlainQuery Find(const std::string& sql) const;
  // For a statement that succeeded.
  void Note(const std::string& sql);

  bool WasPrepared(const std::string& name) const { return prepared_.contains(name); }

 private:
  struct PreparedQuery {
    std::string sql;
    std::vector<std::string> types;
  };

  PlainQuery QueryOfExecute(const std::string& sql, const Words& words) const;

  std::map<std::string, PlainQuery> cursors_;
  std::map<std::string, PreparedQuery> prepared_;
  int cursors_declared_ = 0;
};

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_PLAIN_QUERIES_H_
