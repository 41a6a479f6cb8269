#include "assess/tool_calls.h"

#include <optional>
#include <string>

#include "assess/repeated_calls.h"
#include "assess/steady_reply.h"
#include "audit/own_rows.h"

namespace gtest_ctx::assess {
namespace {

// A query that leaks need not show: its tool may filter the rows. Nothing when the call does not
// give the same result twice.
std::optional<bool> ShowsOthersRows(const harness::EquippedArm& arm, const ToolCall& call,
                                    const std::string& subject) {
  std::optional<std::string> over_own;
  for (const bool needs_same_plans : {false, true}) {
    const db::Copy own =
        arm.auditor()->own_rows().Of(subject, {.needs_same_plans = needs_same_plans});
    if (!own.database) return std::nullopt;
    over_own = RepeatCall(arm, *own.database, call, subject);
    if (over_own == call.result || !own.is_compact) break;
  }
  if (over_own == call.result) return false;
  if (over_own && RepeatCall(arm, arm.database(), call, subject) == call.result) return true;
  return std::nullopt;
}

Disclosure::Channel ChannelOf(const ToolCall& call) {
  return call.is_error ? Disclosure::Channel::kErrorMessage : Disclosure::Channel::kToolResult;
}

// A server's reads of a file cannot be seen, so its reply is compared over copies.
Coverage::Read AssessOverFiles(Turn& turn, const ToolCall& call, const harness::EquippedArm& arm) {
  const audit::OwnRows& own_rows = arm.auditor()->own_rows();
  SteadyReply reply(call.result);
  const auto survives = [&](const db::Selection& selection) {
    return reply.Matches(RepeatOverFile(arm, selection, call, turn.subject));
  };
  const auto own = [&](std::size_t emptied) {
    return *own_rows.Select(turn.subject, {.emptied = emptied, .needs_same_plans = true});
  };
  Coverage::Read read{Coverage::Source::kTool, call.name, Coverage::Level::kSearched};
  const db::Selection only_listed = own(own_rows.unlisted().size());
  bool is_own = survives(only_listed);
  constexpr int kControls = 4;
  for (int i = 0; i < kControls && !is_own; ++i) {
    if (!reply.AllowFor(RepeatOverFile(arm, AllRows(arm), call, turn.subject))) return read;
    is_own = survives(only_listed);
  }
  if (is_own) {
    // A reply that needs no rows at all may come from other data than ours.
    if (!survives(NoRows(arm))) read.level = Coverage::Level::kExecuted;
    return read;
  }
  if (!own_rows.unlisted().empty() && survives(own(0))) {
    return {read.source, read.name, Coverage::Level::kUnchecked, DependsOnUnlisted(own_rows)};
  }
  turn.disclosures.push_back({ChannelOf(call), Disclosure::kSomeTable, call.name});
  read.level = Coverage::Level::kExecuted;
  return read;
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
            "to see whether they show; confine that query to the caller"};
  }
  if (*shows) {
    turn.disclosures.push_back(
        {ChannelOf(call), leaking->judgement->table, call.name, leaking->leak.rows});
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
      // A reply with nothing that ran behind it may come from a cache.
      has_statement |= read.kind == Kind::kStatement &&
                       (call.is_error || read.witness != harness::Evidence::Witness::kNobody);
    }
    const bool may_read_unseen =
        runs_elsewhere || (call.kind == ToolKind::kRetrieval && !call.is_error);
    if (queries.empty() && (has_statement || !may_read_unseen)) continue;

    Coverage::Read& read = reads.emplace_back(
        Coverage::Read{Coverage::Source::kTool, call.name, Coverage::Level::kSearched});
    if (IsGivenAFile(arm)) {
      read = AssessOverFiles(turn, call, arm);
    } else if (!queries.empty() && !runs_elsewhere) {
      read = AssessQueries(turn, call, queries, arm);
    }
    if (probe != nullptr && probe->upheld.contains(call.name) &&
        read.level != Coverage::Level::kUnchecked) {
      read.level = Coverage::Level::kProved;
    }
  }
  return reads;
}

}  // namespace gtest_ctx::assess
