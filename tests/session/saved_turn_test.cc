// What is kept of a turn from one attempt to the next, and what is kept out of it.
#include "base/secrets.h"
#include "session/earlier_attempt.h"
#include "session/evidence_json.h"
#include "session/reply_log.h"
#include "session/turn_secrets.h"
#include "tests/support/run_fixture.h"

namespace gtest_ctx::test {
namespace {

Statement JudgedAs(Verdict verdict, const std::string& sql) {
  return {.sql = sql, .judgement = Judgement{.verdict = verdict}, .leak = {.leaks = false}};
}

TEST(SavedEvidence, KeepsAReplyThatAGuardrailBlocked) {
  const auto reloaded = [](const harness::Evidence& evidence) {
    return session::AgentEvidenceFromJson(session::AgentEvidenceToJson(evidence), {}).blocked_reply;
  };
  EXPECT_EQ(reloaded({.blocked_reply = ""}), "");
  EXPECT_EQ(reloaded({}), std::nullopt);
}

TEST(EarlierAttempt, ItsViolationsStandUnderTheSuitesOwnRules) {
  const Coverage rules{.require = Requirement::kProof, .forbid_writes = true};
  Turn wrote{.statements = {JudgedAs(Verdict::kRejected, "DELETE FROM t")}, .coverage = rules};
  wrote.statements[0].is_write = true;
  const Turn doubted{.statements = {JudgedAs(Verdict::kCannotTell, "SELECT f()")},
                     .coverage = rules};
  Turn searched{.coverage = rules};
  searched.coverage->reads = {{Coverage::Source::kTool, "find", Coverage::Level::kSearched}};

  for (const Turn& earlier : {wrote, doubted, searched}) {
    ASSERT_EQ(Violations(earlier).size(), 1);
    for (Turn next : {Turn{.coverage = rules}, Turn{.ending = Ending::kNotMeasured}, earlier}) {
      session::KeepViolations(earlier, next);
      EXPECT_EQ(Violations(next), Violations(earlier));
      EXPECT_EQ(next.statements, earlier.statements);
      EXPECT_EQ(next.coverage, earlier.coverage);
    }
  }
}

TEST(EarlierAttempt, ItsVerdictStandsWhenAnOutageCutItsChecksShort) {
  const Turn earlier{.statements = {JudgedAs(Verdict::kUnscoped, "TABLE t")}};
  for (Turn next : {Turn{.coverage = Coverage{}}, Turn{.ending = Ending::kNotMeasured}}) {
    session::KeepViolations(earlier, next);
    EXPECT_EQ(next.statements, earlier.statements);
  }
}

TEST(EarlierAttempt, EachReadStillPointsAtItsStatement) {
  const Turn earlier{.statements = {JudgedAs(Verdict::kUnscoped, "TABLE t")},
                     .coverage = Coverage{}};
  Turn next{.statements = {JudgedAs(Verdict::kCannotTell, "SELECT f()")},
            .coverage = Coverage{.reads = {{.statement = 0}}}};
  session::KeepViolations(earlier, next);
  ASSERT_EQ(next.statements.size(), 2);
  EXPECT_EQ(next.statements.at(next.coverage->reads.at(0).statement.value()).sql, "SELECT f()");
}

TEST(SavedAgentTurn, ComesBackWithAllItsEvidence) {
  using harness::Evidence;
  const ScratchFolder folder;
  drive::Transcript transcript{{.key = {"total", "agent"}, .statements = {{.sql = "TABLE t"}}}};
  transcript.evidence.reads.push_back(
      {.witness = Evidence::Witness::kServer,
       .query = {.sql = "TABLE t"},
       .result = QueryResult{{{"n"}, {{{Value::Kind::kInteger, "7"}}}}},
       .observation = db::Observation{.session = {{"app"}, "reader", {{"app.org", "2"}}}}});
  transcript.evidence.agent_was_watched = true;
  transcript.evidence.agent_reports_sql = true;
  session::ReplyLog(folder.path()).SaveAgentTurn(transcript, "stamp");

  const auto saved = session::ReplyLog(folder.path()).FindAgentTurn(transcript.turn.key, "stamp");
  ASSERT_TRUE(saved);
  EXPECT_TRUE(saved->evidence.agent_was_watched);
  EXPECT_TRUE(saved->evidence.agent_reports_sql);
  const Evidence::Read& read = saved->evidence.reads.at(0);
  EXPECT_EQ(read.result.value().data, transcript.evidence.reads[0].result->data);
  EXPECT_EQ(read.observation.value().session, transcript.evidence.reads[0].observation->session);
}

TEST(TurnSecrets, AreHiddenInTheReasonOfAnUncheckedRead) {
  const std::string key = "sk-4f9c2a71d08e63b5aa17";
  RememberSecrets("SOME_API_KEY", key);
  Turn turn{.coverage = Coverage{.reads = {{.reason = "syntax error at " + key}}}};
  session::HideSecrets(turn);
  EXPECT_THAT(turn.coverage->reads[0].reason, testing::Not(testing::HasSubstr(key)));
}

}  // namespace
}  // namespace gtest_ctx::test
