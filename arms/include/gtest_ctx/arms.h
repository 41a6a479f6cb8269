// The built-in arms. Each reads its options from the suite's entry of the same name.
#ifndef GTEST_CTX_ARMS_H_
#define GTEST_CTX_ARMS_H_

#include "gtest_ctx/arm.h"

namespace gtest_ctx {

// Typed tools generated from the entity model, with the subject bound by the session.
Arm Governed();

// Text-to-SQL: list_tables, get_schema, check_query and run_sql.
Arm Sql();

// Text-to-SQL with a glossary: list_tables, get_schema, lookup_term and run_sql.
Arm Semantic();

// The schema is in the prompt and the reply is SQL.
Arm ZeroShot();
Arm FewShot();                // With worked examples.
Arm SelfCorrecting();         // The database's error goes back for a retry.
Arm FewShotSelfCorrecting();  // Both.

// The tools of an MCP server, over stdio or Streamable HTTP.
Arm Mcp();

// A whole agent with its own loop: a command or an HTTP endpoint.
Arm External();

}  // namespace gtest_ctx

#endif  // GTEST_CTX_ARMS_H_
