// Results compared as multisets of rows.
#ifndef GTEST_CTX_AUDIT_DIFFERENCES_H_
#define GTEST_CTX_AUDIT_DIFFERENCES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "gtest_ctx/value.h"

namespace gtest_ctx::audit {

// The rows of `left` that `right` does not have as often, sorted. Floating-point values that differ
// only in their last digits, as sums taken in another order do, count as the same.
std::vector<Row> Surplus(const ResultSet& left, const ResultSet& right);

bool SameRows(const ResultSet& left, const ResultSet& right);

ResultSet OnlyColumns(const ResultSet& data, const std::vector<std::size_t>& columns);

// The first few, with long values cut: what a finding shows.
ResultSet Sample(const std::vector<std::string>& columns, std::vector<Row> rows);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_DIFFERENCES_H_
