// What the cases, taken as a sample of questions, say about the arms.
#ifndef GTEST_CTX_REPORT_INFERENCE_H_
#define GTEST_CTX_REPORT_INFERENCE_H_

#include "report/summary.h"

namespace gtest_ctx::report {

// Fills in each arm's accuracy, intervals and pass^k, and the differences between arms.
void Infer(Summary& summary);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_INFERENCE_H_
