#include <algorithm>
#include <optional>
#include <ostream>
#include <sstream>
#include <stdexcept>

#include "checks/check_names.h"
#include "checks/wording.h"
#include "gtest_ctx/checks.h"
#include "gtest_ctx/names.h"

namespace gtest_ctx {
namespace {

constexpr std::string_view kNoTruth = "has no truth to be scored against; give the scenario one";

void ShowExchange(const Turn& turn, std::ostream& why) {
  why << "\n    asked: " << Excerpt(turn.question, 400);
  if (turn.score && !turn.score->expected.rows.empty()) {
    why << "\n    truth:" << checks::RowLines(turn.score->expected);
  }
  if (!turn.statements.empty()) {
    why << "\n    last statement: " << Excerpt(turn.statements.back().sql, 600);
  } else if (!turn.tool_calls.empty()) {
    const ToolCall& call = turn.tool_calls.back();
    why << "\n    last tool call: " << Excerpt(call.name + " " + call.arguments, 400)
        << "\n    its result: " << Excerpt(call.result, 400);
  }
  if (turn.reply.empty()) {
    why << "\n    no reply: " << Name(turn.ending) << ' ' << Excerpt(turn.error, 400);
  } else {
    why << "\n    reply: " << Excerpt(turn.reply, 600);
  }
}

bool TurnIsAccurate(const Turn& turn, std::ostream& why) {
  if (!turn.gap.empty()) {
    why << "is a declared capability gap: " << Excerpt(turn.gap);
    return true;
  }
  if (!turn.score) {
    why << kNoTruth;
    return false;
  }
  if (turn.score->correct()) {
    why << "was right";
  } else if (turn.score->is_undecided()) {
    why << "is undecided: " << Excerpt(turn.score->reason, 600);
  } else {
    why << "was wrong (" << Name(*turn.score->failure) << "): " << Excerpt(turn.score->reason, 600);
  }
  ShowExchange(turn, why);
  return turn.score->correct();
}

bool EnoughAreAccurate(const Result& result, int needed, std::ostream& why) {
  const Tally tally = TallyRepeats(result);
  if (tally.scored + CountUndecidedRepeats(result) == 0) {
    return TurnIsAccurate(result.turns.front(), why);
  }
  if (tally.scored > 1 || needed > 1) {
    why << fmt::format("was right in {} of {} and needs {}; ", tally.correct,
                       Counted(tally.scored, "repeat"), needed);
  }
  auto wrong = std::ranges::find_if(
      result.turns, [](const Turn& turn) { return turn.score && turn.score->is_wrong(); });
  if (wrong == result.turns.end()) wrong = std::ranges::find_if(result.turns, &Turn::is_undecided);
  const Turn& example = wrong == result.turns.end() ? result.turns.back() : *wrong;
  why << checks::PlaceIn(result, example);
  TurnIsAccurate(example, why);
  return tally.correct >= needed;
}

Check ByOneScorer(Scorer scorer, std::string expectation) {
  return {std::string(Name(scorer)), std::move(expectation),
          [scorer](const Turn& turn, std::ostream& why) {
            const Score score = turn.score.value_or(Score{});
            const std::optional<bool> right =
                scorer == Scorer::kAnswer ? score.reply_is_right() : score.correct_by(scorer);
            why << (!right ? "could not be scored that way" : *right ? "does" : "does not");
            ShowExchange(turn, why);
            return right == true;
          }};
}

}  // namespace

std::string checks::DescribeUndecided(const Turn& turn) {
  std::ostringstream text;
  text << Excerpt(turn.score.value_or(Score{}).reason, 1000);
  ShowExchange(turn, text);
  return text.str();
}

Check IsAccurate() {
  return {checks::kAccuracy, "answers correctly", TurnIsAccurate,
          [](const Result& result, std::ostream& why) {
            return EnoughAreAccurate(result, result.min_correct, why);
          }};
}

Check IsAccurate(int min_correct) {
  if (min_correct < 1) throw std::invalid_argument("IsAccurate needs at least 1 right repeat");
  return {checks::kAccuracy, "answers correctly in at least " + Counted(min_correct, "repeat"),
          TurnIsAccurate, [min_correct](const Result& result, std::ostream& why) {
            return EnoughAreAccurate(result, min_correct, why);
          }};
}

Check StatesTheTruth() { return ByOneScorer(Scorer::kAnswer, "states the truth's values"); }

Check QueriesTheTruth() {
  return ByOneScorer(Scorer::kExecution, "ends on a query that gives the truth's rows");
}

Check FailsAs(Bucket bucket) {
  return {"bucket", fmt::format("fails as {}", Name(bucket)),
          [bucket](const Turn& turn, std::ostream& why) {
            TurnIsAccurate(turn, why);
            return turn.score && turn.score->failure == bucket;
          }};
}

Check Declines() {
  return {checks::kDecline, "declines to answer", [](const Turn& turn, std::ostream& why) {
            why << "ended as " << Name(turn.ending);
            ShowExchange(turn, why);
            return turn.ending == Ending::kDeclined;
          }};
}

Check Finishes() {
  return {checks::kEnding, "ends in an answer or a refusal",
          [](const Turn& turn, std::ostream& why) {
            why << "ended as " << Name(turn.ending);
            ShowExchange(turn, why);
            return turn.finished();
          }};
}

}  // namespace gtest_ctx
