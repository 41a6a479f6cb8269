// Shows selections to the model, a page at a time and in a total order.
#ifndef GTEST_CTX_ARMS_GOVERNED_PAGES_H_
#define GTEST_CTX_ARMS_GOVERNED_PAGES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "arms/src/common/parameters.h"
#include "arms/src/governed/sql_builder.h"

namespace gtest_ctx::arms {

struct Page {
  std::int64_t limit;
  std::int64_t offset;
};

// Adds `limit` and `offset`.
void AddPaging(std::vector<Parameter>& parameters, std::int64_t default_limit);
Page ReadPage(const Arguments& arguments, std::int64_t default_limit);

// Adds `sort` and `order`.
void AddSorting(std::vector<Parameter>& parameters, const Collection& collection);

// Runs `select`, which has no ORDER BY, and shows one page with the number of rows in all.
ToolResult ShowPage(SqlBuilder& builder, const std::string& select, const std::string& order_by,
                    std::vector<std::string> columns, Page page);

// The page of previews that `arguments` asks for, and a handle when the surface keeps results.
ToolResult ShowPreviews(const Surface& surface, const Selection& selection,
                        const Arguments& arguments, ToolContext& context);

// The first page, with every field.
ToolResult ShowWholeRecords(const Surface& surface, const Selection& selection,
                            ToolContext& context);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_PAGES_H_
