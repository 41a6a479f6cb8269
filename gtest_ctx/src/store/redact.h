// Leaves row values and replies out of what is saved. Verdicts and figures stay.
#ifndef GTEST_CTX_STORE_REDACT_H_
#define GTEST_CTX_STORE_REDACT_H_

#include <string>
#include <string_view>

#include "gtest_ctx/turn.h"
#include "store/outcome.h"

namespace gtest_ctx::store {

inline constexpr std::string_view kRedacted = "[redacted]";

// Without any field that can hold data: the subject, the model's text, tool arguments and results,
// rows, errors, reasons and the literals in SQL. Within one process equal literals get equal
// stand-ins, so statements that differed still do.
Turn Redacted(Turn turn);

// A failure's message can quote anything, so only its check and expectation are kept.
CheckOutcome Redacted(CheckOutcome failure);
CaseOutcome Redacted(CaseOutcome outcome);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_REDACT_H_
