// run.json and the lines of cases.jsonl.
#ifndef GTEST_CTX_STORE_PLAN_JSON_H_
#define GTEST_CTX_STORE_PLAN_JSON_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "gtest_ctx/json_fwd.h"
#include "store/outcome.h"
#include "store/plan.h"

namespace gtest_ctx::store {

inline constexpr std::string_view kPlanFile = "run.json";
inline constexpr std::string_view kTurnsFile = "turns.jsonl";
inline constexpr std::string_view kCasesFile = "cases.jsonl";
inline constexpr std::string_view kRepliesFile = "replies.jsonl";

void RemoveReportFiles(const std::filesystem::path& folder);

// JSON, with a line for each item of a list. As one tree, 100,000 scenarios would take
// over a hundred megabytes.
std::string PlanText(const Plan& plan);

Json ToJson(const Prices& prices);
Json ToJson(const CaseOutcome& outcome);

// Throws BadInput, ending with `fix`.
Plan ReadPlan(const std::filesystem::path& file, std::string_view fix);
// Throws Malformed.
CaseOutcome OutcomeFromJson(const Json& json);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_PLAN_JSON_H_
