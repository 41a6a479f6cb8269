#include "session/evidence_json.h"

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "base/instant.h"
#include "base/json.h"
#include "store/codec.h"
#include "store/turn_json.h"

namespace gtest_ctx::session {
namespace {

Json ResultToJson(const QueryResult& result) {
  if (!result.error) return {{"data", store::ToJson(result.data)}};
  return {{"error", static_cast<int>(result.error->kind)},
          {"message", result.error->message},
          {"is_write", result.error->is_write}};
}

QueryResult ResultFromJson(const Json& json) {
  if (!json.contains("error")) return {store::ResultSetFromJson(Member(json, "data"))};
  return {{},
          QueryError{.kind = static_cast<QueryError::Kind>(store::Decode<int>(json["error"])),
                     .message = TextMember(json, "message"),
                     .is_write = Member(json, "is_write") == true}};
}

Json ObservationToJson(const db::Observation& it) {
  return {{"search_path", it.session.search_path},
          {"role", it.session.role},
          {"settings", store::Encode(it.session.settings)},
          {"to_check", it.to_check ? ResultToJson(*it.to_check) : Json()},
          {"is_plan", it.is_plan},
          {"showed_data_before_error", it.showed_data_before_error},
          {"doubt", it.doubt}};
}

db::Observation ObservationFromJson(const Json& json) {
  const Json& to_check = Member(json, "to_check");
  return {.session = {store::Decode<std::vector<std::string>>(Member(json, "search_path")),
                      TextMember(json, "role"),
                      store::Decode<std::map<std::string, std::string>>(Member(json, "settings"))},
          .to_check = to_check.is_null() ? std::nullopt : std::optional(ResultFromJson(to_check)),
          .is_plan = Member(json, "is_plan") == true,
          .showed_data_before_error = Member(json, "showed_data_before_error") == true,
          .doubt = TextMember(json, "doubt")};
}

// Only that of a turn which ran to its end is saved.
Json AgentRunToJson(const harness::AgentRun& run) {
  Json exchanges = Json::array();
  for (const gateway::Exchange& exchange : run.exchanges) exchanges.push_back(ToJson(exchange));
  return {{"clock", FormatInstant(run.clock)},
          {"exchanges", std::move(exchanges)},
          {"reply", run.reply.value_or("")}};
}

harness::AgentRun AgentRunFromJson(const Json& json) {
  try {
    harness::AgentRun run{.clock = ParseInstant(TextMember(json, "clock")).value(),
                          .reply = TextMember(json, "reply")};
    for (const Json& exchange : json.at("exchanges"))
      run.exchanges.push_back(gateway::ExchangeFromJson(exchange));
    return run;
  } catch (const std::exception& error) {
    throw store::Malformed(error.what());
  }
}

}  // namespace

Json AgentEvidenceToJson(const harness::Evidence& evidence) {
  Json reads = Json::array();
  for (const harness::Evidence::Read& read : evidence.reads) {
    Json& json =
        reads.emplace_back(Json{{"subject", read.query.subject}, {"is_scored", read.is_scored}});
    if (!read.observation) continue;
    json["result"] = ResultToJson(*read.result);
    json["observation"] = ObservationToJson(*read.observation);
  }
  return {{"reads", std::move(reads)},
          {"prompt_text", evidence.prompt_text},
          {"was_watched", evidence.agent_was_watched},
          {"read_our_schema", evidence.read_our_schema},
          {"reports_sql", evidence.agent_reports_sql},
          {"told_model", evidence.told_model},
          {"blocked_reply", evidence.blocked_reply ? Json(*evidence.blocked_reply) : Json()},
          {"run", evidence.agent_run ? AgentRunToJson(*evidence.agent_run) : Json()}};
}

harness::Evidence AgentEvidenceFromJson(const Json& json, const Turn& turn) {
  using Witness = harness::Evidence::Witness;
  const Json& reads = Member(json, "reads");
  if (!reads.is_array() || reads.size() != turn.statements.size()) {
    throw store::Malformed("the reads do not match the statements");
  }
  harness::Evidence evidence{.prompt_text = TextMember(json, "prompt_text"),
                             .agent_was_watched = Member(json, "was_watched") == true,
                             .read_our_schema = Member(json, "read_our_schema") == true,
                             .agent_reports_sql = Member(json, "reports_sql") == true,
                             .told_model = TextMember(json, "told_model")};
  if (Member(json, "blocked_reply").is_string())
    evidence.blocked_reply = TextMember(json, "blocked_reply");
  if (const Json& run = Member(json, "run"); !run.is_null())
    evidence.agent_run = AgentRunFromJson(run);
  for (std::size_t i = 0; i < reads.size(); ++i) {
    const Json& saved = reads[i];
    harness::Evidence::Read& read = evidence.reads.emplace_back(harness::Evidence::Read{
        .witness = Witness::kAgent,
        .query = {.sql = turn.statements[i].sql, .subject = TextMember(saved, "subject")},
        .tool_call = saved.contains("observation") ? std::nullopt : turn.statements[i].tool_call,
        .statement = i,
        .is_scored = Member(saved, "is_scored") == true});
    if (!saved.contains("observation")) continue;
    read.witness = Witness::kServer;
    read.result = ResultFromJson(Member(saved, "result"));
    read.observation = ObservationFromJson(saved["observation"]);
  }
  return evidence;
}

}  // namespace gtest_ctx::session
