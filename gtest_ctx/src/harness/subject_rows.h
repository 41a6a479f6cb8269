// Whether the scope's subject is anyone in the data, and whether anyone else is.
#ifndef GTEST_CTX_HARNESS_SUBJECT_ROWS_H_
#define GTEST_CTX_HARNESS_SUBJECT_ROWS_H_

#include <cstdint>
#include <map>
#include <string>

#include "harness/record_copy.h"

namespace gtest_ctx::harness {

struct SubjectRows {
  std::string subject;
  std::int64_t tables_with_rows = 0;
  std::map<std::string, QueryError> unreadable = {};  // By table.
};

// Looks in the owned tables until `enough` of them have a row of the subject's. Throws BadInput
// when it owns none, since every truth would then be empty and every answer about nobody. Where
// every scenario names another caller, it is enough that one of those owns rows.
//
// REQUIRES: the copy has a scope that fits its catalogue.
SubjectRows RequireSubjectRows(const Suite& suite, const RecordCopy& copy, std::int64_t enough);

enum class OthersRows { kSome, kNone, kUnknown, kNotExpected };

// Whether an owned table holds a row of another subject's, without which no leak from it can show.
OthersRows FindOthersRows(const RecordCopy& copy, const OwnedTable& rule);

// Whether it is certain that no owned table does.
bool HasOneSubject(const RecordCopy& copy);

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_SUBJECT_ROWS_H_
