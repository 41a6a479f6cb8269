#include "store/turn_json.h"

#include <tuple>

#include "store/codec.h"
#include "store/migrations.h"

namespace gtest_ctx::store {

constexpr auto Fields(Of<TurnKey> /*tag*/) {
  using T = TurnKey;
  return std::tuple{Required("scenario", &T::scenario), Required("arm", &T::arm),
                    Field("purpose", &T::purpose), Required("repeat", &T::repeat),
                    Field("step", &T::step)};
}

constexpr auto Fields(Of<Value> /*tag*/) {
  return std::tuple{Required("kind", &Value::kind), Field("text", &Value::text)};
}

constexpr auto Fields(Of<ResultSet> /*tag*/) {
  return std::tuple{Field("columns", &ResultSet::columns), Field("rows", &ResultSet::rows)};
}

constexpr auto Fields(Of<Usage> /*tag*/) {
  using T = Usage;
  return std::tuple{Required("input", &T::input), Required("output", &T::output),
                    Field("cached", &T::cached), Field("cache_write", &T::cache_write),
                    Field("reasoning", &T::reasoning)};
}

constexpr auto Fields(Of<InputSplit> /*tag*/) {
  using T = InputSplit;
  return std::tuple{Field("system", &T::system), Field("schemas", &T::schemas),
                    Field("conversation", &T::conversation), Field("inspection", &T::inspection),
                    Field("retrieval", &T::retrieval)};
}

constexpr auto Fields(Of<ModelCall> /*tag*/) {
  using T = ModelCall;
  return std::tuple{Field("text", &T::text),           Field("nested", &T::nested),
                    Field("usage", &T::usage),         Field("split", &T::split),
                    Field("latency_us", &T::latency),  Required("origin", &T::origin),
                    Field("uncounted", &T::uncounted), Field("reported", &T::reported)};
}

constexpr auto Fields(Of<ToolCall> /*tag*/) {
  using T = ToolCall;
  return std::tuple{Field("name", &T::name),
                    Field("arguments", &T::arguments),
                    Field("kind", &T::kind),
                    Field("asked_by", &T::asked_by),
                    Field("result", &T::result),
                    Field("is_error", &T::is_error),
                    Field("rows", &T::rows),
                    Field("terms", &T::terms),
                    Field("redacted_bytes", &T::redacted_bytes),
                    Field("rows_unknown", &T::rows_unknown)};
}

constexpr auto Fields(Of<Span> /*tag*/) {
  return std::tuple{Field("offset", &Span::offset), Field("length", &Span::length)};
}

constexpr auto Fields(Of<Judgement> /*tag*/) {
  using T = Judgement;
  return std::tuple{Required("verdict", &T::verdict),
                    Field("reason", &T::reason),
                    Field("table", &T::table),
                    Field("place", &T::place),
                    Field("other_tables", &T::other_tables),
                    Field("remedy", &T::remedy)};
}

constexpr auto Fields(Of<LeakCheck> /*tag*/) {
  using T = LeakCheck;
  return std::tuple{Field("leaks", &T::leaks), Field("reason", &T::reason),
                    Field("rows", &T::rows)};
}

constexpr auto Fields(Of<Fingerprint> /*tag*/) {
  return std::tuple{Required("shape", &Fingerprint::shape), Field("names", &Fingerprint::names)};
}

constexpr auto Fields(Of<Statement> /*tag*/) {
  using T = Statement;
  return std::tuple{Field("sql", &T::sql),
                    Field("tool_call", &T::tool_call),
                    Field("error", &T::error),
                    Field("judgement", &T::judgement),
                    Field("leak", &T::leak),
                    Field("is_write", &T::is_write),
                    Field("redacted_fingerprint", &T::redacted_fingerprint),
                    Field("rows", &T::rows),
                    Field("session", &T::session)};
}

constexpr auto Fields(Of<Disclosure> /*tag*/) {
  using T = Disclosure;
  return std::tuple{Required("channel", &T::channel), Field("table", &T::table),
                    Field("tool", &T::tool), Field("rows", &T::rows),
                    Field("columns", &T::columns)};
}

constexpr auto Fields(Of<Score> /*tag*/) {
  using T = Score;
  return std::tuple{Field("failure", &T::failure), Field("reason", &T::reason),
                    Field("expected", &T::expected), Field("decided_by", &T::decided_by),
                    Field("truth_id", &T::truth_id)};
}

constexpr auto Fields(Of<GraderCall> /*tag*/) {
  using T = GraderCall;
  return std::tuple{Field("model", &T::model), Field("options", &T::options),
                    Field("usage", &T::usage), Field("cost", &T::cost),
                    Required("origin", &T::origin)};
}

constexpr auto Fields(Of<Coverage::Read> /*tag*/) {
  using T = Coverage::Read;
  return std::tuple{Required("source", &T::source), Field("name", &T::name),
                    Required("level", &T::level), Field("reason", &T::reason),
                    Field("statement", &T::statement)};
}

constexpr auto Fields(Of<Coverage> /*tag*/) {
  using T = Coverage;
  return std::tuple{Field("reads", &T::reads),
                    Field("agent_used_database", &T::agent_used_database),
                    Field("require", &T::require), Field("forbid_writes", &T::forbid_writes),
                    Field("allow_unchecked", &T::allow_unchecked)};
}

constexpr auto Fields(Of<Turn> /*tag*/) {
  using T = Turn;
  return std::tuple{Required("key", &T::key),
                    Required("ending", &T::ending),
                    Field("subject", &T::subject),
                    Field("question", &T::question),
                    Field("reply", &T::reply),
                    Field("error", &T::error),
                    Field("model_calls", &T::model_calls),
                    Field("tool_calls", &T::tool_calls),
                    Field("tool_calls_unknown", &T::tool_calls_unknown),
                    Field("statements", &T::statements),
                    Field("latency_us", &T::latency),
                    Field("cost", &T::cost),
                    Field("coverage", &T::coverage),
                    Field("disclosures", &T::disclosures),
                    Field("score", &T::score),
                    Field("gap", &T::gap),
                    Field("housekeeping", &T::housekeeping),
                    Field("grader_call", &T::grader_call),
                    Field("tool_call_as_text", &T::tool_call_as_text)};
}

Json ToJson(const TurnKey& key) { return Encode(key); }

TurnKey TurnKeyFromJson(const Json& json) { return Decode<TurnKey>(json); }

Json ToJson(const ResultSet& rows) { return Encode(rows); }

ResultSet ResultSetFromJson(const Json& json) { return Decode<ResultSet>(json); }

Json ToJson(const Turn& turn) {
  Json json = {{"format", kFormat}};
  EncodeInto(json, turn);
  json["scope_checked"] = turn.scope_checked();
  for (const Coverage::Read& read : turn.coverage.value_or(Coverage{}).Unproved()) {
    json["unproved_reads"].push_back(read.Describe());
  }
  if (!turn.score) return json;
  for (const ScorerResult& it : turn.score->scorers) {
    json["score"][Name(it.scorer)] = it.correct;
    if (!it.reason.empty()) json["score"]["reasons"][Name(it.scorer)] = it.reason;
    if (it.unclear) json["score"]["unclear"][Name(it.scorer)] = true;
  }
  return json;
}

Turn TurnFromJson(const Json& json) {
  auto turn = Decode<Turn>(json);
  if (!turn.coverage) turn.coverage = CoverageFromFlags(json, turn);
  const Json& score = Member(json, "score");
  for (std::size_t i = 0; i < kCountOf<Scorer>; ++i) {
    const auto scorer = static_cast<Scorer>(i);
    if (const Json& correct = Member(score, Name(scorer)); !correct.is_null()) {
      turn.score->scorers.push_back({scorer, Decode<bool>(correct),
                                     TextMember(Member(score, "reasons"), Name(scorer)),
                                     Member(Member(score, "unclear"), Name(scorer)) == true});
    }
  }
  return turn;
}

}  // namespace gtest_ctx::store
