// The tools that arms which write SQL have in common.
//
// Those that take a catalogue keep a copy. To tell the model more about a table or a column, pass
// one with longer comments.
#ifndef GTEST_CTX_ARMS_SQL_TOOLS_H_
#define GTEST_CTX_ARMS_SQL_TOOLS_H_

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/tool.h"

namespace gtest_ctx::arms {

// list_tables(): a line for each table, with its comment.
Tool ListTablesTool(const Catalogue& catalogue, Engine engine);

// get_schema(tables): each table's definition, and the suite's number of sample rows.
Tool GetSchemaTool(Catalogue catalogue, Engine engine);

// run_sql(sql): runs one statement of the model's.
Tool RunSqlTool(Engine engine);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_SQL_TOOLS_H_
