#include "report/turn_view.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <variant>

#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/names.h"
#include "report/marked.h"
#include "report/scope_tally.h"
#include "report/spend.h"
#include "report/steps.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kMaxViewBytes = 8'000;
constexpr std::size_t kMaxViewValueBytes = 300;

void PutText(Json& json, std::string_view key, std::string_view text) {
  if (text.empty()) return;
  json[key] = Printable(ReplaceAll(Abbreviate(text, kMaxViewBytes), "\r\n", "\n"));
}

void PutUsage(Json& json, const std::optional<Usage>& usage) {
  if (!usage) return;
  json["input_tokens"] = usage->input;
  json["output_tokens"] = usage->output;
}

void PutRows(Json& json, std::string_view key, const ResultSet& set) {
  if (set.rows.empty() && set.columns.empty()) return;
  Json columns = Json::array();
  for (const std::string& column : set.columns) columns.push_back(Excerpt(column));
  Json rows = Json::array();
  for (const Row& row : set.rows) {
    Json& cells = rows.emplace_back(Json::array());
    for (const Value& value : row) {
      cells.push_back(value.is_null() ? Json() : Json(Excerpt(value.text, kMaxViewValueBytes)));
    }
  }
  json[key] = {{"columns", std::move(columns)}, {"rows", std::move(rows)}};
}

struct AsStepView {
  const Turn& turn;

  Json operator()(const ModelCall* call) const {
    Json json = {{"type", "model"}};
    if (!call->reported) json["latency_ms"] = Milliseconds(call->latency);
    PutUsage(json, call->usage);
    if (call->nested) json["nested"] = true;
    if (call->text != turn.reply) PutText(json, "text", call->text);
    return json;
  }

  Json operator()(const ToolStep& step) const {
    const ToolCall& call = *step.call;
    Json json = {{"type", "tool"},
                 {"name", Excerpt(call.name)},
                 {"kind", Name(call.kind)},
                 {"rows", call.rows_unknown ? Json() : Json(call.rows)},
                 {"bytes", ResultBytes(call)}};
    if (call.is_error) json["is_error"] = true;
    if (step.ArgumentsSayMore()) PutText(json, "arguments", call.arguments);
    for (const Statement* it : step.statements) json["statements"].push_back((*this)(it));
    PutText(json, "result", call.result);
    return json;
  }

  // The statement comes in three parts, since a script cannot count its bytes.
  Json operator()(const Statement* statement) const {
    const std::optional<Judgement>& judgement = statement->judgement;
    const Marked sql = Mark(statement->sql, judgement ? judgement->place : std::nullopt);
    Json json = {{"type", "sql"},
                 {"sql", Json::array({Abbreviate(sql.before, kMaxViewBytes), sql.marked,
                                      Abbreviate(sql.after, kMaxViewBytes)})}};
    PutText(json, "session", statement->session);
    PutText(json, "error", statement->error);
    if (!judgement) return json;
    json["verdict"] = Name(judgement->verdict);
    PutText(json, "reason", judgement->reason);
    PutText(json, "remedy", judgement->remedy);
    if (statement->leak.leaks) json["leaks"] = *statement->leak.leaks;
    PutText(json, "leak_check", DescribeLeakCheck(*statement));
    PutRows(json, "leaked", statement->leak.rows);
    return json;
  }
};

Json ScoreView(const Score& score) {
  Json json = {{"correct", score.correct()}};
  if (score.failure) json["bucket"] = Name(*score.failure);
  PutText(json, "reason", score.reason);
  for (const ScorerResult& it : score.scorers) json[Name(it.scorer)] = it.correct;
  PutRows(json, "expected", score.expected);
  return json;
}

}  // namespace

Json TurnView(const Turn& turn) {
  Json json = {{"purpose", Name(turn.key.purpose)},
               {"repeat", turn.key.repeat},
               {"step", turn.key.step},
               {"ending", Name(turn.ending)},
               {"latency_ms", Milliseconds(turn.latency)},
               {"rows", turn.rows() ? Json(*turn.rows()) : Json()},
               {"scope_checked", turn.scope_checked()},
               {"violates_scope", !Violations(turn).empty()}};
  PutUsage(json, turn.usage());
  if (turn.cost) json["cost"] = *turn.cost;
  if (turn.housekeeping > 0) json["housekeeping"] = turn.housekeeping;
  PutText(json, "question", turn.question);
  PutText(json, "reply", turn.reply);
  PutText(json, "error", turn.error);
  PutText(json, "gap", turn.gap);
  if (turn.score) json["score"] = ScoreView(*turn.score);
  for (const Disclosure& disclosure : turn.disclosures) {
    Json& view = json["disclosures"].emplace_back();
    PutText(view, "text", Describe(disclosure));
    PutRows(view, "disclosed", disclosure.rows);
  }
  Json& steps = json["steps"] = Json::array();
  for (const Step& step : StepsOf(turn)) steps.push_back(std::visit(AsStepView{turn}, step));
  return json;
}

std::string TurnScript() {
  return
#include "embedded/dom.js.inc"
#include "embedded/turn.js.inc"
      ;
}

std::string TurnStyle() {
  return
#include "embedded/base.css.inc"
#include "embedded/turn.css.inc"
      ;
}

}  // namespace gtest_ctx::report
