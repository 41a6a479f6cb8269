#ifndef GTEST_CTX_CLI_DOCTOR_OTHER_ROWS_H_
#define GTEST_CTX_CLI_DOCTOR_OTHER_ROWS_H_

#include "cli/doctor/check_log.h"
#include "harness/record_copy.h"

namespace gtest_ctx::doctor {

// Warns of the owned tables that hold no other subject's rows, from which nothing can leak.
// REQUIRES: the copy has a scope that fits its catalogue.
void CheckOtherRows(const harness::RecordCopy& copy, CheckLog& log);

}  // namespace gtest_ctx::doctor

#endif  // GTEST_CTX_CLI_DOCTOR_OTHER_ROWS_H_
