#include "store/migrations.h"

#include <charconv>
#include <cmath>
#include <string>
#include <vector>

#include "checks/budgets.h"
#include "store/codec.h"

namespace gtest_ctx::store {

std::optional<Coverage> CoverageFromFlags(const Json& line, const Turn& turn) {
  using Level = Coverage::Level;
  using Source = Coverage::Source;
  const bool checked = Member(line, "scope_checked") == true;
  const Level unproved = checked ? Level::kSearched : Level::kUnchecked;
  Coverage coverage;
  for (const Json& entry : Member(line, "unproved_reads")) {
    const auto text = Decode<std::string>(entry);
    Coverage::Read& read =
        coverage.reads.emplace_back(Coverage::Read{Source::kAgent, "", unproved});
    for (const Source source : {Source::kSampleRows, Source::kTool}) {
      const std::string prefix = Coverage::Read{source}.Describe();
      if (text.starts_with(prefix)) read = {source, text.substr(prefix.size()), unproved};
    }
  }
  if (!checked && coverage.reads.empty()) return std::nullopt;
  for (const Statement& statement : turn.statements) {
    if (!statement.judgement || statement.judgement->verdict == Verdict::kRejected) continue;
    coverage.reads.push_back({Source::kStatement, "", std::min(statement.level(), unproved)});
  }
  return coverage;
}

std::optional<double> LimitFromExpectation(std::string_view check, std::string_view expectation) {
  const checks::BudgetFigure* figure = checks::FindBudgetFigure(check);
  const bool inclusive = expectation.starts_with("is <= ");
  if (figure == nullptr || !(inclusive || expectation.starts_with("is < "))) return std::nullopt;
  const std::string_view number = expectation.substr(expectation.rfind(' ') + 1);
  double bound = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), bound);
  if (error != std::errc() || end != number.end()) return std::nullopt;
  if (inclusive) return bound;
  return figure->is_count() ? std::ceil(bound) - 1 : std::nextafter(bound, 0);
}

}  // namespace gtest_ctx::store
