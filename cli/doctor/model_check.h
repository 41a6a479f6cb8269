// Whether the run's model, script or recording can be used.
#ifndef GTEST_CTX_CLI_DOCTOR_MODEL_CHECK_H_
#define GTEST_CTX_CLI_DOCTOR_MODEL_CHECK_H_

#include "cli/doctor/check_log.h"
#include "gtest_ctx/suite.h"
#include "session/settings.h"

namespace gtest_ctx::doctor {

// With `call_model`, a live model is sent one short request, which is never retried.
void CheckModel(const Suite& suite, const Settings& settings, bool call_model, CheckLog& log);

// Likewise for a grader that the suite names. Its labels and calibration are read too.
void CheckGrader(const Suite& suite, bool call_model, CheckLog& log);

}  // namespace gtest_ctx::doctor

#endif  // GTEST_CTX_CLI_DOCTOR_MODEL_CHECK_H_
