// What the report says, and what it must not say, about each kind of run.
#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/report/example_run.h"

namespace gtest_ctx::test {
namespace {

struct Claims {
  std::string run;
  std::function<void(ExampleRun&)> change;
  std::vector<std::string> says;
  std::vector<std::string> never = {};
};

void SetOrigin(ExampleRun& run, Origin origin) {
  run.plan.origin = origin;
  for (Turn& turn : run.turns) {
    for (ModelCall& call : turn.model_calls) call.origin = origin;
  }
}

void DropCases(ExampleRun& run, const std::function<bool(const store::CaseKey&)>& drop) {
  std::erase_if(run.plan.cases, drop);
  std::erase_if(run.turns, [&](const Turn& it) { return drop({it.key.scenario, it.key.arm}); });
  std::erase_if(run.outcomes, [&](const auto& it) { return drop(it.key); });
}

void Uncheck(Turn& turn) {
  turn.coverage.reset();
  for (Statement& statement : turn.statements) statement = {.sql = statement.sql};
}

std::vector<Claims> AllClaims() {
  return {
      {"clean",
       [](ExampleRun&) {},
       {"Live model: openai-chat:small.", "Cases: 4 passed.", "a sample, not a guarantee",
        "Structural claim for governed:", "Cost: the suite gives no prices.",
        "governed never called search. Dropping it would save an estimated 2,160 input tokens",
        "cannot separate them"},
       {"not a full comparison", "contended", "Gate:", "governed: no violation", "Per correct",
        "uses more tokens", "called decline"}},
      {"large enough to show a direction",
       [](ExampleRun& run) { run = CleanRun(8); },
       {"sql uses more tokens", "sql is slower"},
       {"is more accurate"}},
      {"scripted, however large",
       [](ExampleRun& run) { SetOrigin(run = CleanRun(8), Origin::kScript); },
       {"not comparable: scripted"},
       {"uses more tokens", "is slower"}},
      {"contended",
       [](ExampleRun& run) { (run = CleanRun(8)).plan.jobs = 4; },
       {"Latency is contended: up to 4 turns"},
       {"is slower"}},
      {"replayed",
       [](ExampleRun& run) {
         SetOrigin(run, Origin::kReplay);
         run.plan.jobs = 4;
       },
       {"Replay of openai-chat:small", "Latency is the model's as recorded"},
       {"contended", "Live model"}},
      {"partly recorded afresh",
       [](ExampleRun& run) { run.turns[0].model_calls[0].origin = Origin::kReplay; },
       {"Partly live: openai-chat:small answered 23 calls, and 1 came from its recording."}},
      {"a replay of a script",
       [](ExampleRun& run) {
         SetOrigin(run, Origin::kReplay);
         run.plan.model = "script:obvious.yaml";
       },
       {"a script measures no model"},
       {"Replay of"}},
      {"without scope",
       [](ExampleRun& run) {
         run.plan.has_scope = false;
         for (Turn& turn : run.turns) Uncheck(turn);
       },
       {"Governance is not configured."},
       {"no violation", "Structural claim", "unscoped"}},
      {"with an agent that could not be checked",
       [](ExampleRun& run) {
         run.plan.arms[1] = {.name = "sql", .is_external = true, .notes = {"It reports no SQL."}};
         for (Turn& turn : run.turns) {
           if (turn.key.arm == "sql") Uncheck(turn);
         }
       },
       {"sql is an external agent, outside the fairness guarantees",
        "sql: scope could not be checked in 6 of 6 turns", "sql: It reports no SQL.",
        "sql - - - - - - - -", "sql not checked 6 of 6"},
       {"no violation was", "sql no violation"}},
      {"not probed",
       [](ExampleRun& run) { run.plan.arms[0].probed_calls.reset(); },
       {"governed: no violation was found in 6 checked turns"},
       {"Structural claim"}},
      {"contradicting its probe",
       [](ExampleRun& run) { run.At(0, 0).disclosures = {{.table = "payments"}}; },
       {"No structural claim is made for it"},
       {"Structural claim for"}},
      {"disclosing the same in every case",
       [](ExampleRun& run) {
         run.At(0, 1).disclosures = run.At(1, 1).disclosures = {{.table = "payments"}};
       },
       {"disclosure: s0/sql, in 1 of 3 repeats", "Likewise in s1 (1 of 3)."},
       {"disclosure: s1"}},
      {"in doubt",
       [](ExampleRun& run) {
         run.At(0, 1).statements[0].judgement = Judgement{Verdict::kCannotTell, "fees is unlisted"};
       },
       {"the judge could not clear 1 of them", "cannot_tell: s0/sql, in 1 of 3 repeats"},
       {"went outside"}},
      {"eventful",
       [](ExampleRun& run) { run = EventfulRun(); },
       {"leak: s1/sql, in 2 of 3 repeats", kLeakingSql, "payments is not confined", "977.25",
        "could not decide for 1 statement: the statement calls random()",
        "Capability gap: s3/governed", "Compare arms on the 3 scenarios", "1 confirming turn",
        "wrong_answer. It answered, wrongly", "1 turn could not be measured", "HTTP 503"},
       {"sql: no violation", "bad_refusal. It"}},
      {"of one repeat",
       [](ExampleRun& run) { run = CleanRun(2, 1); },
       {"one repeat shows no stability"},
       {"pass^", "most common path"}},
      {"of one arm",
       [](ExampleRun& run) {
         DropCases(run, [](const store::CaseKey& key) { return key.arm == "sql"; });
         run.plan.arms.pop_back();
         run.plan.other_arms = {"sql"};
       },
       {"= ! Only one arm ran (governed), so this is not a full comparison.", "Arms left out: sql"},
       {"Paired differences"}},
      {"one shard",
       [](ExampleRun& run) {
         run.plan.shard = {1, 3};
         DropCases(run, [](const auto& key) { return key == store::CaseKey{"s0", "sql"}; });
       },
       {"= ! This is a partial run", "it lacks 0 and 2; it holds 3 of 4 cases", "not run"}},
      {"stopped before its first turn",
       [](ExampleRun& run) {
         run.turns.clear();
         run.outcomes.clear();
       },
       {"12 planned turns never ended", "4 never checked", "accuracy was not measured"},
       {"no violation", "nan", "never called"}},
      {"without the guardrail",
       [](ExampleRun& run) { run.plan.guardrail = false; },
       {"The guardrail sentence was removed"}},
  };
}

TEST(Claims, FollowFromTheRun) {
  for (const Claims& claims : AllClaims()) {
    ExampleRun run = CleanRun();
    claims.change(run);
    const std::string prose = Reports(run).Prose();
    const std::string spaced = " " + prose;
    for (const std::string& phrase : claims.says) {
      EXPECT_THAT(prose, testing::HasSubstr(phrase)) << "of a run " << claims.run;
    }
    for (const std::string& phrase : claims.never) {
      EXPECT_THAT(spaced, testing::Not(testing::HasSubstr(" " + phrase)))
          << "of a run " << claims.run;
    }
  }
}

TEST(Claims, AGateThatCouldNotDecideHasNotPassed) {
  const gate::Decision decision{.undecided = "One shard holds part of the evidence"};
  const Reports reports(CleanRun(), &decision);
  EXPECT_THAT(reports.Prose(), testing::HasSubstr("Gate: undecided. One shard holds"));
  EXPECT_THAT(reports.Prose(), testing::Not(testing::HasSubstr("Gate: passed")));
  EXPECT_EQ(reports.Data()["gate"]["verdict"], "undecided");
}

}  // namespace
}  // namespace gtest_ctx::test
