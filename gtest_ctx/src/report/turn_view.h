// All that a page needs to show a turn: its JSON, and the script and style that draw it.
#ifndef GTEST_CTX_REPORT_TURN_VIEW_H_
#define GTEST_CTX_REPORT_TURN_VIEW_H_

#include <string>

#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::report {

// The turn's figures and steps, with long texts abbreviated. What is unknown or empty is left out.
Json TurnView(const Turn& turn);

// Defines `renderTurn(view)`, which returns an element, and the helpers in page/dom.js.
std::string TurnScript();
// The colours, light and dark, the basic elements, and a turn's own.
std::string TurnStyle();

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_TURN_VIEW_H_
