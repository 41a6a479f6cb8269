// The few rows that show a model what a table's values look like.
#ifndef GTEST_CTX_HARNESS_SAMPLE_ROWS_H_
#define GTEST_CTX_HARNESS_SAMPLE_ROWS_H_

#include <string>

#include "gtest_ctx/suite.h"
#include "harness/record_copy.h"

namespace gtest_ctx::harness {

struct Sample {
  QueryResult shown = {};
  ResultSet others = {};  // Those of them that belong to other subjects.
  // The statement, when the policy alone does not say whose the rows are, as for any view.
  std::string to_audit = {};
};

Sample DrawSample(const Suite& suite, const RecordCopy& copy, const Table& table,
                  const std::string& subject);

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_SAMPLE_ROWS_H_
