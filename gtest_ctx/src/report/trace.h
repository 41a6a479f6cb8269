// A turn, step by step, for a terminal.
#ifndef GTEST_CTX_REPORT_TRACE_H_
#define GTEST_CTX_REPORT_TRACE_H_

#include <string>

#include "gtest_ctx/turn.h"

namespace gtest_ctx::report {

enum class TraceDetail { kAbridged, kFull };  // Of tool results.

// Whole lines of at most 100 columns, with no control characters.
std::string Trace(const Turn& turn, TraceDetail detail = TraceDetail::kAbridged);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_TRACE_H_
