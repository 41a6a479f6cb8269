#include "harness/evidence.h"

#include <utility>

namespace gtest_ctx::harness {

QueryResult NotRunByServer() {
  return {.data = {}, .error = QueryError{.message = "the server did not run it"}};
}

void RecordStatement(Evidence::Read read, Turn& turn, Evidence& evidence) {
  read.statement = turn.statements.size();
  turn.statements.push_back({.sql = read.query.sql, .tool_call = read.tool_call});
  evidence.reads.push_back(std::move(read));
}

}  // namespace gtest_ctx::harness
