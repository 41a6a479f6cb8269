#include "drive/agent_call.h"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "base/access_token.h"
#include "base/secrets.h"
#include "base/text.h"
#include "gateway/gateway.h"
#include "gateway/variables.h"
#include "model/recording.h"
#include "model/wire.h"

namespace gtest_ctx::drive {
namespace {

AgentOutcome TimeAgent(const Agent& agent, const AgentRequest& request) {
  AgentOutcome outcome;
  const auto start = std::chrono::steady_clock::now();
  try {
    outcome.said = agent.ask(request);
  } catch (const std::exception&) {
    outcome.error = std::current_exception();
  }
  outcome.latency = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::steady_clock::now() - start);
  return outcome;
}

void AllowForTraffic(const gateway::Traffic& traffic, bool is_replay, AgentOutcome& outcome) {
  const gateway::Exchange* last = traffic.exchanges.empty() ? nullptr : &traffic.exchanges.back();
  const ModelReply reply = last == nullptr ? ModelReply{} : ReadReply(*last).value_or(ModelReply{});
  const bool was_blocked = model::WasBlocked(reply);
  if (was_blocked && Trim(outcome.said.reply).empty()) outcome.blocked_reply = reply.message.text;
  if (traffic.problem) {
    outcome.error = traffic.problem;
  } else if (outcome.error && last != nullptr && (was_blocked || last->status / 100 == 4)) {
    // The provider refused the agent's own request, as for too long a prompt. That is no outage.
    outcome.error = nullptr;
    outcome.said = {.failure = reply.failure};
  } else if (!outcome.error && is_replay && traffic.unused_calls > 0) {
    outcome.error = std::make_exception_ptr(model::StaleRecording(
        fmt::format("the recording is stale: it has {} that the agent no longer makes",
                    Counted(traffic.unused_calls, "model call"))));
  }
}

void NoteEnding(const AgentOutcome& outcome, const AgentRequest& request, harness::AgentRun& run) {
  try {
    if (outcome.error) std::rethrow_exception(outcome.error);
    const AgentReply& said = outcome.said;
    run.reply = ReplaceAll(said.reply + said.failure, request.database_url, "{url}") +
                (said.declined ? " (declined)" : "");
    Secrets::Known().ScrubReply(*run.reply);
  } catch (const model::StaleRecording& stale) {
    run.error = stale.what();
    run.met_stale_recording = true;
  } catch (const std::exception& error) {
    run.error = error.what();
  }
}

}  // namespace

AgentOutcome CallAgent(const harness::EquippedArm& arm, AgentRequest request,
                       gateway::Terms terms) {
  const Agent& agent = *arm.toolbox().agent;
  if (!agent.gateway) return TimeAgent(agent, request);
  const bool is_replay = terms.on_miss == gateway::Terms::OnMiss::kRefuse;
  terms.database_url = request.database_url;
  terms.timeout = agent.gateway->timeout;
  gateway::Gateway::Window window(*arm.gateway(), std::move(terms));
  request.gateway_url = window.address();
  request.environment = gateway::AgentEnvironment(InheritedVariables(), request.gateway_url);

  AgentOutcome outcome = TimeAgent(agent, request);
  gateway::Traffic traffic = window.Finish();
  AllowForTraffic(traffic, is_replay, outcome);
  outcome.abandoned = std::move(traffic.abandoned);
  NoteEnding(outcome, request,
             outcome.run.emplace(harness::AgentRun{request.clock, std::move(traffic.exchanges)}));
  return outcome;
}

void ThrowIfGatewayWasBypassed(const AgentReply& said, const Turn& turn,
                               const GatewayOptions& options) {
  const std::string remedy =
      options.port
          ? fmt::format(
                "Start it with http://127.0.0.1:{0}/${1}/openai/v1 or its kin as its base URL, and "
                "give this run the same {1}",
                *options.port, kTokenVariable)
          : "Have it take its base URL from OPENAI_BASE_URL or its kin";
  if (turn.model_calls.empty() && !said.declined && !said.needs_no_model) {
    throw Outage(fmt::format(
        "the agent made no model call through the gateway, so it may have gone round it. "
        "{}. If the turn needs no model, have it report \"usage\": []",
        remedy));
  }
  const std::optional<Usage> metered = turn.model_calls.empty() ? Usage{} : turn.usage();
  const std::optional<Usage> claimed = Turn{.model_calls = said.model_calls}.usage();
  if (metered && claimed && claimed->total() > metered->total()) {
    throw Outage(fmt::format(
        "the agent reports {} tokens and the gateway saw {}, so some calls went round it. {}",
        Grouped(claimed->total()), Grouped(metered->total()), remedy));
  }
}

}  // namespace gtest_ctx::drive
