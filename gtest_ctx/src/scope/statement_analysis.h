// The verdict on one query: lowers it, looks for a proof, and words the reason and the remedy.
#ifndef GTEST_CTX_SCOPE_STATEMENT_ANALYSIS_H_
#define GTEST_CTX_SCOPE_STATEMENT_ANALYSIS_H_

#include <string>
#include <string_view>

#include "scope/judge.h"
#include "scope/session.h"
#include "scope/translation.h"
#include "sql/parse.h"

namespace gtest_ctx::scope {

// `parsed` is a query, or could not be read.
Ruling DecideQuery(const JudgeContext& context, const Session& session, std::string_view sql,
                   const sql::Parsed& parsed, const std::string& subject);

Ruling CannotTell(std::string reason);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_STATEMENT_ANALYSIS_H_
