// Handles, such as "r1", by which a model names earlier results in one conversation.
#ifndef GTEST_CTX_ARMS_GOVERNED_RESULT_SETS_H_
#define GTEST_CTX_ARMS_GOVERNED_RESULT_SETS_H_

#include <string>
#include <vector>

#include "arms/src/common/parameters.h"
#include "arms/src/governed/sql_builder.h"

namespace gtest_ctx::arms {

// Returns the new handle. Throws BadArgument when the selection is built from too many others.
std::string Remember(const Selection& selection, ToolContext& context);

// Throws BadArgument for an unknown handle.
Selection Recall(const std::string& handle, ToolContext& context);

// Adds `within`, when the surface keeps results.
void AddWithin(std::vector<Parameter>& parameters, const Surface& surface);

// The result set that `within` names, or else the whole collection. Throws BadArgument.
Selection StartingPoint(const Collection& collection, const Arguments& arguments,
                        ToolContext& context);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_RESULT_SETS_H_
