// "Copy as scenario".
#ifndef GTEST_CTX_CLI_SERVE_SCENARIO_TEXT_H_
#define GTEST_CTX_CLI_SERVE_SCENARIO_TEXT_H_

#include <string>

#include "cli/serve/chat.h"
#include "cli/serve/live_suite.h"

namespace gtest_ctx::serve {

// The conversation so far as an item to paste under `scenarios:`, with an id that the suite lacks.
// An arm's query is offered as the truth only in a comment, since nobody has checked it.
//
// REQUIRES: a question has been asked.
std::string ScenarioText(const LiveSuite& live_suite, const Chat& chat);

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_SCENARIO_TEXT_H_
