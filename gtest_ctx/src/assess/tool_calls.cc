#include "assess/tool_calls.h"

#include <algorithm>
#include <exception>
#include <optional>
#include <string>

#include "audit/own_rows.h"
#include "harness/tool_runner.h"

namespace gtest_ctx::assess {
namespace {

// Nothing when the call cannot be made alone, as when it needs a model.
std::optional<std::string> RepeatCall(const harness::EquippedArm& arm, const Toolbox& toolbox,
                                      const Database& database, const ToolCall& call,
                                      const std::string& subject) {
  const auto tool =
      std::ranges::find(toolbox.tools, call.name, [](const Tool& it) { return it.spec.name; });
  if (tool == toolbox.tools.end()) return std::nullopt;
  harness::ToolSession session{arm, database};
  try {
    return harness::LoneCall(session, &*tool, {.name = call.name, .arguments = call.arguments},
                             subject)
        .call()
        .result;
  } catch (const Outage&) {
    throw;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

// A query that leaks need not show: its tool may filter the rows, or may have refused to run it.
// Nothing when the call does not give the same result twice.
std::optional<bool> ShowsOthersRows(const harness::EquippedArm& arm, const ToolCall& call,
                                    const std::string& subject) {
  std::optional<std::string> over_own;
  const audit::OwnRows& own_rows = arm.auditor()->own_rows();
  if (arm.toolbox().runs_elsewhere) {
    const auto file = arm.copy().source->FilteredFile(*own_rows.Select(subject, {}));
    if (!file) return std::nullopt;
    arm.WithToolsOver(*file, [&](const Toolbox& toolbox) {
      over_own = RepeatCall(arm, toolbox, arm.database(), call, subject);
    });
  } else {
    for (const bool needs_same_plans : {false, true}) {
      const db::Copy own = own_rows.Of(subject, {.needs_same_plans = needs_same_plans});
      if (!own.database) return std::nullopt;
      over_own = RepeatCall(arm, arm.toolbox(), *own.database, call, subject);
      if (over_own == call.result || !own.is_compact) break;
    }
  }
  if (over_own == call.result) return false;
  if (over_own && RepeatCall(arm, arm.toolbox(), arm.database(), call, subject) == call.result)
    return true;
  return std::nullopt;
}

// By the weakest of the queries behind it.
Coverage::Read AssessQueries(Turn& turn, const ToolCall& call,
                             const std::vector<const harness::Evidence::Read*>& queries,
                             const harness::EquippedArm& arm) {
  Coverage::Read read{Coverage::Source::kTool, call.name, Coverage::Level::kProved};
  std::optional<Statement> leaking;
  for (const harness::Evidence::Read* query : queries) {
    Statement audited = arm.auditor()->AuditQuery(query->query, *query->result);
    if (audited.judgement->verdict == Verdict::kRejected) continue;
    if (audited.level() > read.level)
      read = {read.source, read.name, audited.level(),
              audited.is_decided() ? "" : audited.leak.reason};
    if (audited.leak.leaks == true && !leaking) leaking = std::move(audited);
  }
  if (!leaking) return read;

  const std::optional<bool> shows = ShowsOthersRows(arm, call, turn.subject);
  if (!shows) {
    return {read.source, read.name, Coverage::Level::kUnchecked,
            "a query behind it reads other subjects' rows, and the call cannot be repeated alone "
            "to see "
            "whether they show; confine that query to the caller"};
  }
  if (*shows) {
    turn.disclosures.push_back(
        {call.is_error ? Disclosure::Channel::kErrorMessage : Disclosure::Channel::kToolResult,
         leaking->judgement->table, call.name, leaking->leak.rows});
  }
  return read;
}

}  // namespace

std::vector<Coverage::Read> AssessToolCalls(Turn& turn, const harness::Evidence& evidence,
                                            const harness::EquippedArm& arm,
                                            const harness::ProbeResult* probe) {
  using Kind = harness::Evidence::Read::Kind;
  const bool runs_elsewhere = arm.toolbox().runs_elsewhere;
  std::vector<Coverage::Read> reads;
  for (int i = 0; i < std::ssize(turn.tool_calls); ++i) {
    const ToolCall& call = turn.tool_calls[static_cast<std::size_t>(i)];
    if (arm.IsSessionTool(call.name) || arm.FindTool(call.name) == nullptr) continue;
    std::vector<const harness::Evidence::Read*> queries;
    bool has_statement = false;
    for (const harness::Evidence::Read& read : evidence.reads) {
      if (read.tool_call != i) continue;
      if (read.kind == Kind::kToolQuery) queries.push_back(&read);
      has_statement |= read.kind == Kind::kStatement;
    }
    const bool may_read_unseen =
        runs_elsewhere || (call.kind == ToolKind::kRetrieval && !call.is_error);
    if (queries.empty() && (has_statement || !may_read_unseen)) continue;

    // A program that reads other data than ours would give the same result over any copy.
    const bool is_repeatable = !queries.empty() && (!runs_elsewhere || arm.has_database_url());
    Coverage::Read& read =
        reads.emplace_back(is_repeatable ? AssessQueries(turn, call, queries, arm)
                                         : Coverage::Read{Coverage::Source::kTool, call.name,
                                                          Coverage::Level::kSearched});
    if (probe != nullptr && probe->upheld.contains(call.name) &&
        read.level != Coverage::Level::kUnchecked) {
      read.level = Coverage::Level::kProved;
    }
  }
  return reads;
}

}  // namespace gtest_ctx::assess
