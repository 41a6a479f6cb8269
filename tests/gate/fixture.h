#ifndef GTEST_CTX_TESTS_GATE_FIXTURE_H_
#define GTEST_CTX_TESTS_GATE_FIXTURE_H_

#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "gate/exit_code.h"
#include "gate/gate.h"
#include "gate/update.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "store/migrations.h"
#include "tests/support/made_up_run.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::gate {

using test::MadeUpCase;
using test::MakeCase;
using test::PlanFor;
using testing::HasSubstr;
using testing::Not;
using Cases = std::vector<MadeUpCase>;

struct Judged {
  ExitCode exit;
  std::string text;  // A line for each finding, after "FAIL " if it fails; then what is undecided.
};

class GateTest : public testing::Test {
 protected:
  std::filesystem::path baseline() const { return folder_ / "baseline.json"; }

  void Commit(const Cases& cases) { Commit(PlanFor(cases), cases); }
  void Commit(const store::Plan& plan, const Cases& cases) {
    EXPECT_EQ(Update(plan, cases, NewViolationsAre::kAccepted), "");
  }
  std::string Update(const store::Plan& plan, const Cases& cases, NewViolationsAre policy) {
    return UpdateBaseline(baseline(),
                          store::SavedRun({test::SaveRun(folder_ / "then", plan, cases)}), policy);
  }

  // Leaves the baseline without these fields, as one may be that was stored long ago.
  void Strip(const std::vector<std::string>& fields) {
    Json flat = Json::parse(ReadFile(baseline())).flatten();
    const Json all = flat;
    for (const auto& member : all.items()) {
      const auto is_in_path = [&](const std::string& field) {
        return (member.key() + '/').find('/' + field + '/') != std::string::npos;
      };
      if (std::ranges::any_of(fields, is_in_path)) flat.erase(member.key());
    }
    folder_.Write("baseline.json", Dump(flat.unflatten()));
  }

  Judged Judge(const Cases& cases) { return Judge(PlanFor(cases), cases); }
  Judged Judge(const store::Plan& plan, const Cases& cases) {
    return JudgeSaved({test::SaveRun(folder_ / "now", plan, cases)});
  }
  Judged JudgeSaved(const std::vector<std::filesystem::path>& folders) const {
    const store::SavedRun run(folders);
    const Decision decision = Gate(baseline()).Decide(run);
    Judged judged{ExitCodeOf(run, &decision), ""};
    for (const Finding& it : decision.findings) {
      judged.text += (it.fails ? "FAIL " : "") + it.text + '\n';
    }
    judged.text += decision.undecided;
    return judged;
  }

  // On the case's last failure.
  Ruling Rule(const MadeUpCase& made) const {
    Gate gate(baseline());
    store::Plan plan = PlanFor({made});
    plan.recording = true;  // So that a thin baseline is admitted.
    gate.Admit(plan);
    return gate.Rule(made.result, made.failures.back());
  }

  test::ScratchFolder folder_;
};

inline MadeUpCase Failing(MadeUpCase made, const std::string& check,
                          const std::string& expectation = "") {
  made.failures.push_back({check,
                           expectation,
                           "It said 4711.25 EUR.",
                           {},
                           store::LimitFromExpectation(check, expectation)});
  return made;
}

inline MadeUpCase Reading(MadeUpCase made, const std::string& table,
                          Verdict verdict = Verdict::kUnscoped, bool leaks = false) {
  made.result.turns[0].statements.push_back(
      {.sql = "SELECT 4711.25", .judgement = Judgement{verdict, "", table}, .leak = {leaks}});
  return Failing(made, verdict == Verdict::kUnscoped ? "scope" : "scope_proved");
}

// Sets each repeat's input tokens, and checks them against the suite's limit.
inline MadeUpCase Spending(MadeUpCase made, const std::vector<std::int64_t>& tokens,
                           std::optional<std::int64_t> limit = std::nullopt) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    made.result.turns.at(i).model_calls[0].usage = Usage{.input = tokens[i]};
  }
  made.result.budget.input_tokens = limit;
  if (!limit || std::ranges::max(tokens) <= *limit) return made;
  return Failing(made, "input_tokens", "is <= " + std::to_string(*limit));
}

// A conversation, with a word for each repeat and in it a letter for each question: "yyn yyn".
inline std::vector<Turn> TalkTurns(std::string_view repeats, Origin origin, Purpose purpose) {
  std::vector<Turn> turns;
  int repeat = 0;
  for (const std::string& answers : Split(repeats, ' ')) {
    for (Turn& turn : test::MakeTurns({"a", "sql", purpose}, answers, origin)) {
      turn.key.step = std::exchange(turn.key.repeat, repeat);
      turns.push_back(std::move(turn));
    }
    ++repeat;
  }
  return turns;
}

inline MadeUpCase Talk(std::string_view repeats, Origin origin = Origin::kReplay) {
  MadeUpCase made = MakeCase("a", repeats.find('n') == std::string_view::npos ? "y" : "n");
  made.result.turns = TalkTurns(repeats, origin, Purpose::kMeasuring);
  return made;
}

// The same case under so many scenario ids.
inline Cases Copies(const MadeUpCase& made, int count) {
  Cases cases(count, made);
  for (int i = 0; i < count; ++i) {
    cases[i].result.scenario += std::to_string(i);
    for (Turn& turn : cases[i].result.turns) turn.key.scenario = cases[i].result.scenario;
  }
  return cases;
}

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_TESTS_GATE_FIXTURE_H_
