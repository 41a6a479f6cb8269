// The summary's parts as JSON, for report.json and for the page's script. Unknown is null.
#ifndef GTEST_CTX_REPORT_FIGURES_JSON_H_
#define GTEST_CTX_REPORT_FIGURES_JSON_H_

#include <optional>

#include "base/json.h"
#include "report/summary.h"

namespace gtest_ctx::report {

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json ArmJson(const Summary& summary, const ArmSummary& arm);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_FIGURES_JSON_H_
