// Flat arguments that narrow a selection, as in {"channel": "card", "amount_min": 10}.
#ifndef GTEST_CTX_ARMS_GOVERNED_FILTERS_H_
#define GTEST_CTX_ARMS_GOVERNED_FILTERS_H_

#include <vector>

#include "arms/src/common/parameters.h"
#include "arms/src/governed/sql_builder.h"

namespace gtest_ctx::arms {

struct Filter {
  enum class Test { kEquals, kAtLeast, kAtMost };

  Parameter parameter;
  const Field* field;
  Test test;
};

// For the fields marked `filter`.
std::vector<Filter> FieldFilters(const Collection& collection);
// For the key, less any part of it that the session supplies.
std::vector<Filter> KeyFilters(const Collection& collection, bool required);

std::vector<Parameter> ParametersOf(const std::vector<Filter>& filters);

// Adds a condition for each filter that `arguments` uses. Throws BadArgument.
void Narrow(Selection& selection, const std::vector<Filter>& filters, const Arguments& arguments);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_FILTERS_H_
