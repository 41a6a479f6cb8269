// What to do about each kind of failure, in the arm where it happened.
#ifndef GTEST_CTX_REPORT_FIXES_H_
#define GTEST_CTX_REPORT_FIXES_H_

#include <string>

#include "report/summary.h"

namespace gtest_ctx::report {

inline constexpr const char* kToolCallAsTextFix =
    "The model's server is not parsing tool calls: llama.cpp needs --jinja and a chat template "
    "that renders them, and vLLM needs --tool-call-parser.";

// Empty where the judge only could not tell, and has no remedy.
std::string FixFor(const Statement& statement, ScopeFinding::Kind kind,
                   const store::PlannedArm& arm);
std::string FixFor(const Disclosure& disclosure, const store::PlannedArm& arm);
// An external agent has its own prompt, tools and step limit, so the suite's are no remedy.
std::string FixFor(Bucket bucket, bool is_external);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_FIXES_H_
