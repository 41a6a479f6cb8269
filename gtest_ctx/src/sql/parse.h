// The one place that calls PostgreSQL's parser. Safe on any text and any thread.
#ifndef GTEST_CTX_SQL_PARSE_H_
#define GTEST_CTX_SQL_PARSE_H_

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace gtest_ctx::sql {

// Not Json, whose objects copy their members as they grow: quadratic time for a deep tree.
using Tree = nlohmann::json;

enum class Detail { kTree, kStatusOnly };

struct Parsed {  // NOLINT(bugprone-exception-escape): the check misreads Tree's destructor.
  enum class Status {
    kRead,         // One SELECT, VALUES or TABLE that writes and locks nothing.
    kRefused,      // Past the limits, or anything but one read.
    kUnreadable,   // A syntax error, or syntax that is newer than the parser.
    kUnsupported,  // It may be valid, but no tree stands for it. Parse never says so.
  };

  Status status = Status::kRead;
  std::string problem = {};
  Tree tree = {};  // What libpg_query's JSON has under "stmt", with every integer's value present.
};

Parsed Parse(std::string_view sql, Detail detail = Detail::kTree);

// Also reads a statement that is no query, such as SET or COPY, and an empty one, whose tree is
// null.
Parsed ParseAnyStatement(std::string_view sql);

}  // namespace gtest_ctx::sql

#endif  // GTEST_CTX_SQL_PARSE_H_
