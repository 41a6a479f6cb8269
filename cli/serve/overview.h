// What the page shows before any question: the model, the arms, the tables and the terms.
#ifndef GTEST_CTX_CLI_SERVE_OVERVIEW_H_
#define GTEST_CTX_CLI_SERVE_OVERVIEW_H_

#include "cli/serve/live_suite.h"
#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx::serve {

// The members of GET /api/suite (docs/serve.md).
Json Overview(const LiveSuite& live_suite);

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_OVERVIEW_H_
