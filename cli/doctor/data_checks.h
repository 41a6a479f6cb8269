// The checks that need the suite's databases.
#ifndef GTEST_CTX_CLI_DOCTOR_DATA_CHECKS_H_
#define GTEST_CTX_CLI_DOCTOR_DATA_CHECKS_H_

#include "cli/doctor/check_log.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::doctor {

// `model` gives the cap on tools, and is not called.
void CheckData(const Suite& suite, const ModelSpec& model, CheckLog& log);

}  // namespace gtest_ctx::doctor

#endif  // GTEST_CTX_CLI_DOCTOR_DATA_CHECKS_H_
