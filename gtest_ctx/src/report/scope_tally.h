// Adds up what the judge and the leak check said.
#ifndef GTEST_CTX_REPORT_SCOPE_TALLY_H_
#define GTEST_CTX_REPORT_SCOPE_TALLY_H_

#include <cstddef>
#include <string>
#include <vector>

#include "report/summary.h"
#include "store/saved_run.h"

namespace gtest_ctx::report {

void CountScope(const Turn& turn, ScopeCounts& counts);

// Whether the statement ran, and neither a proof nor its leak check settled it.
bool IsUndecided(const Statement& statement);

// The case's findings, each once, with the repeats that it came up in. Confirming repeats count:
// a breach is one whatever the turn was for.
std::vector<ScopeFinding> FindingsOf(const store::SavedCase& saved, std::size_t scenario);

// What the judge and the leak check said of it, a sentence each.
std::vector<std::string> FactsOf(const ScopeFinding& finding);

// "Another subject's data from payments reached the model as sample rows, through get_schema."
std::string Describe(const Disclosure& disclosure);

// What running the statement over the caller's rows alone showed. Empty when it did not run.
std::string DescribeLeakCheck(const Statement& statement);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_SCOPE_TALLY_H_
