// Defog's shorthand for several right queries.
#ifndef GTEST_CTX_CLI_IMPORTERS_GOLDS_H_
#define GTEST_CTX_CLI_IMPORTERS_GOLDS_H_

#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::importers {

// The queries that `gold` stands for, without repeats. ";" separates alternatives, "{a, b}" is each
// non-empty subset of those columns, the fullest first, and "{}" repeats the subset before it.
// Plain SQL stands for itself. Throws BadInput for unmatched braces or too many queries.
std::vector<std::string> ExpandGold(std::string_view gold);

}  // namespace gtest_ctx::importers

#endif  // GTEST_CTX_CLI_IMPORTERS_GOLDS_H_
