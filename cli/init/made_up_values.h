// Values for seeded rows, as SQL. They are the same on every run, and tell the tenants apart.
#ifndef GTEST_CTX_CLI_INIT_MADE_UP_VALUES_H_
#define GTEST_CTX_CLI_INIT_MADE_UP_VALUES_H_

#include <chrono>
#include <string>
#include <vector>

#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::init {

inline constexpr int kSeededTenants = 3;
inline constexpr int kRowsPerTenant = 3;

struct RowPlace {
  int tenant;
  int row;  // Among that tenant's.
};

// The most natural first. NULL is among them if the column allows it.
std::vector<std::string> ValuesFor(const Table& table, const Column& column, RowPlace place,
                                   std::chrono::sys_seconds now);

// Further values that a constraint's own strings and numbers suggest.
std::vector<std::string> ValuesFrom(const std::string& constraint, const Column& column,
                                    RowPlace place);

// The id of a made-up tenant, from 1 up, that all of these columns can hold. It is not quoted.
std::string SubjectNumbered(int number, const std::vector<const Column*>& columns);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_MADE_UP_VALUES_H_
