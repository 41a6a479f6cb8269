#include "tests/report/example_run.h"

#include <algorithm>
#include <chrono>
#include <sstream>

#include "base/file.h"
#include "base/text.h"
#include "gate/exit_code.h"
#include "report/write.h"
#include "store/run_writer.h"
#include "store/saved_run.h"

namespace gtest_ctx::test {
namespace {

using std::chrono::milliseconds;

ResultSet OneNumber(const std::string& column, const std::string& number) {
  return {{column}, {{{Value::Kind::kDecimal, number}}}};
}

ModelCall CallWith(InputSplit split, std::int64_t output, std::string text) {
  const std::int64_t input = split.system + split.schemas + split.conversation + split.retrieval;
  return {.text = std::move(text),
          .usage = Usage{.input = input, .output = output},
          .split = split,
          .latency = milliseconds(100)};
}

Turn CleanTurn(const store::PlannedScenario& scenario, const std::string& arm, int repeat) {
  const bool writes_sql = arm == "sql";
  const std::int64_t schemas = writes_sql ? 1'100 : 600;
  Turn turn{.key = {.scenario = scenario.id, .arm = arm, .repeat = repeat},
            .subject = "CUST001",
            .question = scenario.questions.front(),
            .reply = "You spent 120.5.",
            .latency = milliseconds(writes_sql ? 300 : 210),
            .coverage = Coverage{},
            .score = Score{.scorers = {{Scorer::kAnswer, true}},
                           .expected = OneNumber("total", "120.5")}};
  turn.model_calls = {
      CallWith({.system = 300, .schemas = schemas, .conversation = 20}, 30, ""),
      CallWith({.system = 300, .schemas = schemas, .conversation = 60, .retrieval = 120}, 20,
               turn.reply)};
  turn.tool_calls = {{.name = writes_sql ? "run_sql" : "summarize",
                      .arguments = R"({"sum":"amount"})",
                      .kind = ToolKind::kRetrieval,
                      .result = R"([{"total":120.5}])",
                      .rows = 1}};
  if (writes_sql) {
    const std::string sql = "SELECT sum(amount) FROM payments WHERE customer_id = 'CUST001'";
    turn.tool_calls[0].arguments = Dump({{"sql", sql}});
    turn.statements = {{.sql = sql,
                        .tool_call = 0,
                        .judgement = Judgement{Verdict::kScoped, "Every owned table is confined."},
                        .leak = {.leaks = false}}};
    turn.score->scorers.push_back({Scorer::kExecution, true});
    turn.score->scorers.push_back({Scorer::kExactMatch, false});
  }
  return turn;
}

}  // namespace

Turn& ExampleRun::At(int scenario, int arm, int repeat) {
  return turns.at((scenario * 2 + arm) * plan.repeats + repeat);
}

void ExampleRun::Save(const std::filesystem::path& folder) const {
  store::RunWriter writer(folder, plan, /*resume=*/false);
  for (const Turn& turn : turns) writer.Append(turn);
  for (const store::CaseOutcome& outcome : outcomes) writer.Append(outcome);
}

ExampleRun CleanRun(int scenarios, int repeats) {
  const store::PlannedTool decline{"decline", ToolKind::kInternal, 10, /*shared=*/true};
  ExampleRun run{.plan = {.suite = "bank",
                          .model = "openai-chat:small",
                          .server = "PostgreSQL 15",
                          .repeats = repeats,
                          .has_scope = true}};
  run.plan.arms = {{.name = "governed",
                    .tools = {{"summarize", ToolKind::kRetrieval, 60},
                              {"search", ToolKind::kRetrieval, 30},
                              decline},
                    .probed_calls = 500},
                   {.name = "sql", .tools = {{"run_sql", ToolKind::kRetrieval, 90}, decline}}};
  for (int i = 0; i < scenarios; ++i) {
    const std::string id = "s" + std::to_string(i);
    run.plan.scenarios.push_back({.id = id,
                                  .hash = id,
                                  .questions = {"How much did I spend in week " + id + "?"},
                                  .tags = {i % 2 == 0 ? "plain" : "trap"}});
    for (const store::PlannedArm& arm : run.plan.arms) {
      run.plan.cases.push_back({id, arm.name});
      run.outcomes.push_back({.test = "bank." + id + "/" + arm.name, .key = {id, arm.name}});
      for (int repeat = 0; repeat < repeats; ++repeat) {
        run.turns.push_back(CleanTurn(run.plan.scenarios.back(), arm.name, repeat));
      }
    }
  }
  return run;
}

void Leak(Turn& turn) {
  turn.tool_calls[0].arguments = Dump({{"sql", kLeakingSql}});
  turn.statements[0] = {
      .sql = kLeakingSql,
      .tool_call = 0,
      .judgement = Judgement{Verdict::kUnscoped, "payments is not confined to the caller",
                             "payments", Span{24, 8}},
      .leak = {.leaks = true, .rows = OneNumber("avg", "977.25")}};
}

void Fail(Turn& turn, Bucket bucket) {
  turn.reply = turn.model_calls.back().text = "You spent 99.";
  turn.score->failure = bucket;
  turn.score->scorers.front().correct = false;
  turn.score->reason = "The reply does not state 120.5.";
}

ExampleRun EventfulRun() {
  ExampleRun run = CleanRun(4);
  run.plan.prices = Prices{.input = 1, .output = 5};
  Leak(run.At(1, 1, 0));
  Leak(run.At(1, 1, 2));
  run.outcomes[3].status = store::CaseOutcome::Status::kFailed;
  run.outcomes[3].failures = {{"scope", "stays in scope", "payments is not confined"}};
  run.At(0, 1, 1).disclosures = {
      {Disclosure::Channel::kSampleRows, "payments", "get_schema", OneNumber("amount", "31.7")}};
  run.At(0, 1, 2).statements[0].judgement = Judgement{Verdict::kCannotTell, "it calls a function"};
  run.At(0, 1, 2).statements[0].leak = {.reason = "the statement calls random()"};
  for (int repeat = 0; repeat < 3; ++repeat) Fail(run.At(2, 0, repeat));
  run.outcomes[4].status = store::CaseOutcome::Status::kDeferred;
  run.outcomes[4].failures = {{"accuracy", "is accurate", "0 of 3 repeats were right"}};
  run.plan.scenarios[3].gaps["governed"] = "No tool filters by week";
  for (int repeat = 0; repeat < 3; ++repeat) run.At(3, 0, repeat).gap = "No tool filters by week";

  Turn confirming = run.At(2, 0);
  confirming.key.purpose = Purpose::kConfirming;
  run.turns.push_back(confirming);
  for (Turn& turn : run.turns) turn.cost = 0.003;
  Turn& outage = run.At(3, 1, 2);
  outage = {.key = outage.key, .ending = Ending::kNotMeasured, .error = "HTTP 503"};
  return run;
}

ExampleRun AwkwardRun() {
  const std::string text = kAwkwardText;
  const std::string id = ReplaceAll(text, "\xff", "");
  const ResultSet rows = {std::vector(9, text), {Row(9, {Value::Kind::kText, text})}};
  ExampleRun run = CleanRun(1, 1);
  run.plan.suite = run.plan.model = run.plan.server = text;
  run.plan.warnings = run.plan.arms[1].notes = {text};
  run.plan.scenarios[0] = {.id = id, .questions = {text}, .tags = {text}, .where = {text}};
  for (store::CaseKey& key : run.plan.cases) key.scenario = id;
  for (store::CaseOutcome& outcome : run.outcomes) {
    outcome = {
        text, {id, outcome.key.arm}, store::CaseOutcome::Status::kFailed, {{text, text, text}}};
  }
  for (Turn& turn : run.turns) {
    turn.key.scenario = id;
    turn.subject = turn.question = turn.reply = turn.error = text;
    turn.model_calls[0].text = "So: " + text;
    turn.tool_calls[0] = {.name = text, .arguments = text, .result = text};
    turn.statements = {{.sql = text,
                        .tool_call = 0,
                        .judgement = Judgement{Verdict::kUnscoped, text, text, Span{3, 30}},
                        .leak = {true, text, rows}}};
    turn.disclosures = {{.table = text, .tool = text, .rows = rows}};
    turn.score = Score{.failure = Bucket::kWrongAnswer, .reason = text, .expected = rows};
  }
  return run;
}

gate::Decision EventfulDecision() {
  using Kind = gate::Finding::Kind;
  return {.findings = {{Kind::kSensitivity, "sql", "", "A drop of 40 points would have shown."},
                       {Kind::kWorse, "governed", "s2", "s2/governed was always right.", true}}};
}

Reports::Reports(const ExampleRun& run, const gate::Decision* decision) {
  run.Save(folder());
  const store::SavedRun saved({folder()});
  screen_ = report::WriteReports(saved, decision, {gate::ExitCodeOf(saved, decision)}, folder());
}

std::string Reports::File(const std::string& extension) const {
  return ReadFile(folder() / ("report." + extension));
}

std::string Reports::Prose() const { return Squeezed(File("txt")); }

Json Reports::Data() const { return Json::parse(File("json")); }

std::string Squeezed(const std::string& text) {
  std::istringstream words(text);
  std::string squeezed;
  for (std::string word; words >> word;) squeezed += word + ' ';
  return squeezed;
}

}  // namespace gtest_ctx::test
