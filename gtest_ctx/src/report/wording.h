// How the report spells figures and lists.
#ifndef GTEST_CTX_REPORT_WORDING_H_
#define GTEST_CTX_REPORT_WORDING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/value.h"
#include "report/document.h"
#include "report/summary.h"

namespace gtest_ctx::report {

inline constexpr const char* kUnknown = "unknown";
inline constexpr const char* kNone = "-";

std::string Total(std::optional<std::int64_t> count);  // "273,667"
std::string Mean(std::optional<double> mean);          // "2.5", "11,403"
std::string Money(std::optional<double> cost);         // "0.00412", "12.30"
std::string Duration(std::optional<double> ms);        // "0.4 ms", "1.25 s"
std::string Bytes(std::int64_t bytes);                 // "812 B", "13.4 kB"
// "78%". Only none and all are "0%" and "100%".
std::string Percent(double rate);
std::string OutOf(const Share& share);     // "14 of 18"
std::string WithRate(const Share& share);  // "14 of 18 (78%)"

std::string Kappa(const stats::Agreement& agreement);  // "0.82"

// "a, b and c", or "a, b and 3 more".
std::string Listed(const std::vector<std::string>& names, std::size_t limit = 12);
// With a capital or not, as it came, and a full stop.
std::string WithFullStop(std::string_view sentence);

// The gravest thing that the judge said of a case: a verdict, "leak", "disclosure", "not checked",
// "not configured" or, where there was no SQL to judge, "no SQL".
std::string ScopeWord(const ScopeCounts& scope, const store::Plan& plan);

// Rows from a database, with long values and wide rows cut.
Table RowsTable(const ResultSet& rows, std::size_t max_rows = 5);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_WORDING_H_
