// The checks of one database: its connection, its login and its clock.
#ifndef GTEST_CTX_CLI_DOCTOR_DATABASE_CHECKS_H_
#define GTEST_CTX_CLI_DOCTOR_DATABASE_CHECKS_H_

#include <deque>
#include <string>

#include "cli/doctor/check_log.h"
#include "gtest_ctx/suite.h"
#include "harness/record_copy.h"

namespace gtest_ctx::doctor {

// Returns whether the database opened, and so was added to `copies`. `arm` is empty for the
// suite's own database.
bool OpenAndCheck(const Suite& suite, const DatabaseSpec& spec, const std::string& arm,
                  std::deque<harness::RecordCopy>& copies, CheckLog& log);

}  // namespace gtest_ctx::doctor

#endif  // GTEST_CTX_CLI_DOCTOR_DATABASE_CHECKS_H_
