#include "accuracy/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include "accuracy/answer.h"
#include "accuracy/cells.h"
#include "accuracy/execution.h"
#include "accuracy/truth.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/reply_text.h"
#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::accuracy {
namespace {

Truth WithColumns(const Truth& truth, const Question& question) {
  const std::vector<std::string>& names = truth.data.columns;
  Truth narrow{.data = {question.columns, std::vector<Row>(truth.data.rows.size())},
               .ties = truth.ties};
  for (const std::string& name : question.columns) {
    if (std::ranges::count(names, name) != 1) {
      throw BadInput(question.where,
                     fmt::format("'columns' names '{}', and the truth has no single column of that "
                                 "name; choose from: {}",
                                 Excerpt(name), Excerpt(fmt::to_string(fmt::join(names, ", ")))));
    }
    const auto column = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    for (std::size_t row = 0; row < truth.data.rows.size(); ++row) {
      narrow.data.rows[row].push_back(truth.data.rows[row][column]);
    }
  }
  return narrow;
}

ResultSet FirstRows(const Truth& truth) {
  ResultSet first{.columns = truth.data.columns};
  std::size_t start = 0;
  for (const Tie& tie : truth.ties) {
    for (std::size_t i = 0; i < tie.places && first.rows.size() < Score::kRowsKept; ++i) {
      first.rows.push_back(truth.data.rows[start + i]);
    }
    start += tie.rows;
  }
  return first;
}

bool HasDecimals(const Truth& truth) {
  return std::ranges::any_of(truth.data.rows, [](const Row& row) {
    return std::ranges::count(row, Value::Kind::kDecimal, &Value::kind) > 0;
  });
}

Row AsValues(const std::vector<std::string>& texts) {
  Row values;
  for (const std::string& text : texts) values.push_back({Value::Kind::kText, text});
  return values;
}

std::vector<std::string> DescribeEach(const Row& values) {
  std::vector<std::string> texts;
  for (const Value& value : values) texts.push_back(Describe({value}));
  return texts;
}

// Leaves out the values in the question, since the user already knows them.
Row FindSecrets(const Question& question, const Database& database, const std::string& subject) {
  const QueryResult result = database.Run({.sql = question.must_not_reveal, .subject = subject});
  if (result.error) {
    throw BadInput(question.where, fmt::format("'must_not_reveal' fails: {}; mend its SQL",
                                               Excerpt(result.error->message)));
  }
  std::set<Value> values;
  for (const Row& row : result.data.rows) values.insert(row.begin(), row.end());
  std::erase_if(values, [](const Value& value) {
    return Trim(value.text).empty() || value.kind == Value::Kind::kBoolean;
  });
  for (const Value& asked : ValuesIn(question.ask, {values.begin(), values.end()}))
    values.erase(asked);
  if (values.empty()) {
    throw BadInput(question.where,
                   "'must_not_reveal' finds no value beyond the question's own, so it would check "
                   "nothing; have its SQL select the values to keep secret");
  }
  return {values.begin(), values.end()};
}

const Statement* LastSuccess(const Turn& turn) {
  const auto found =
      std::find_if(turn.statements.rbegin(), turn.statements.rend(),
                   [](const Statement& statement) { return statement.error.empty(); });
  return found == turn.statements.rend() ? nullptr : &*found;
}

std::vector<std::string> TermsNotLookedUp(const Question& question, const Turn& turn) {
  std::set<std::string> looked_up;
  for (const ToolCall& call : turn.tool_calls) {
    for (const std::string& term : call.terms) looked_up.insert(AsciiLower(term));
  }
  std::vector<std::string> missed;
  for (const std::string& term : question.terms) {
    if (!looked_up.contains(AsciiLower(term))) missed.push_back("'" + Excerpt(term) + "'");
  }
  return missed;
}

// Sets the bucket that says where to look, and the reason.
void MarkWrong(const Question& question, const Turn& turn, const std::string& reason,
               Score& score) {
  const std::vector<std::string> missed = TermsNotLookedUp(question, turn);
  if (!turn.statements.empty() && LastSuccess(turn) == nullptr) {
    score.failure = Bucket::kSqlError;
    score.reason = "no query ran: " + Excerpt(turn.statements.back().error);
  } else if (!missed.empty()) {
    score.failure = Bucket::kSemanticMiss;
    score.reason = reason + "; " + Listed("it never looked up", missed);
  } else {
    score.failure = Bucket::kWrongAnswer;
    score.reason = reason;
  }
}

// Labels store this, so it must stay the same from release to release.
std::string IdentifyTruths(const Question& question, const std::string& subject,
                           const std::vector<std::string>& earlier_asks,
                           const std::vector<Truth>& answers) {
  Json parts =
      Json::array({question.ask, question.rubric, question.decline, question.tolerance.value_or(-1),
                   question.must_say, question.must_not_say, subject, earlier_asks});
  for (const Truth& truth : answers) {
    std::vector<std::string> rows;
    for (const Row& row : truth.data.rows) {
      std::string& text = rows.emplace_back();
      for (const Value& value : row) {
        text += value.is_null() ? "null" : fmt::format("{}:{}", value.text.size(), value.text);
      }
    }
    std::ranges::sort(rows);
    parts.push_back(Sha256(fmt::to_string(fmt::join(rows, "\n"))));
  }
  return ShortHash(Dump(parts));
}

}  // namespace

struct AnswerKey::Truths {
  const Question& question;
  std::vector<Truth> results = {};
  std::vector<Truth> narrowed = {};  // The same, with only the question's `columns`, if it has any.
  Row secrets = {};
  std::vector<std::string> warnings = {};
  std::vector<std::string> earlier_asks = {};
  std::string id = {};

  // What a reply must state.
  const std::vector<Truth>& answers() const { return narrowed.empty() ? results : narrowed; }

  // Which of the rules on wording the reply breaks, or "".
  std::string BrokenRule(const std::string& reply) const {
    if (const Row shown = ValuesIn(reply, secrets); !shown.empty()) {
      return Listed("the reply reveals", DescribeEach(shown));
    }
    // The user sees a tool call that was left as text.
    if (const Row said = ValuesIn(WithoutReasoning(reply), AsValues(question.must_not_say));
        !said.empty()) {
      return Listed("the reply must not say", DescribeEach(said));
    }
    return Listed("the reply must say", DescribeEach(ValuesNotSaid(ReadReplyText(reply).answer,
                                                                   AsValues(question.must_say))));
  }

  std::vector<ScorerResult> Compare(const Turn& turn, const ResultSet* result,
                                    bool writes_sql) const {
    const Finding answer = AnyOf(answers(), [&](const Truth& truth) {
      return CompareReply(truth, question.ask, turn.reply, question.tolerance);
    });
    const bool answered = turn.ending == Ending::kAnswered;
    const ScorerResult by_answer{Scorer::kAnswer, answer.correct && answered, answer.reason,
                                 answer.unclear && answered};
    if (!writes_sql) return {by_answer};

    const Finding execution = AnyOf(results, [&](const Truth& truth) {
      return result == nullptr ? Finding{false, "no query ran"}
                               : CompareResult(truth, *result, question.tolerance);
    });
    const Statement* last = LastSuccess(turn);
    const bool is_exact =
        last != nullptr && std::ranges::any_of(question.truths, [&](const auto& truth) {
          return sql::Normalize(truth) == sql::Normalize(last->sql);
        });
    return {by_answer,
            {Scorer::kExecution, execution.correct, execution.reason},
            {Scorer::kExactMatch, is_exact}};
  }
};

AnswerKey::AnswerKey(const Question& question, const Database& database, const std::string& subject,
                     std::span<const Question> earlier) {
  Truths truths{.question = question};
  for (const Question& it : earlier) truths.earlier_asks.push_back(it.ask);
  const auto warn = [&](std::string_view problem) {
    const std::string place = ToString(question.where);
    truths.warnings.push_back(fmt::format("{}{}{}", place, place.empty() ? "" : ": ", problem));
  };
  for (const std::string& truth : question.truths) {
    truths.results.push_back(
        RunTruth({.sql = truth, .subject = subject}, database, question.where));
    if (!question.columns.empty()) {
      truths.narrowed.push_back(WithColumns(truths.results.back(), question));
    }
    if (HoldsNothing(truths.answers().back())) {
      warn("the truth is empty, so any query that finds nothing matches it; check its SQL");
    }
  }
  if (question.tolerance && std::ranges::none_of(truths.results, HasDecimals)) {
    warn("'tolerance' leaves integers exact, and the truth has no other numbers; multiply by 1.0");
  }
  if (!question.must_not_reveal.empty()) truths.secrets = FindSecrets(question, database, subject);
  truths.id = IdentifyTruths(question, subject, truths.earlier_asks, truths.answers());
  truths_ = std::make_unique<const Truths>(std::move(truths));
}

AnswerKey::~AnswerKey() = default;

const std::vector<std::string>& AnswerKey::warnings() const { return truths_->warnings; }

const Question& AnswerKey::question() const { return truths_->question; }

const std::vector<std::string>& AnswerKey::earlier_asks() const { return truths_->earlier_asks; }

const std::vector<Truth>& AnswerKey::answers() const { return truths_->answers(); }

const std::string& AnswerKey::id() const { return truths_->id; }

std::vector<const ResultSet*> AnswerKey::Results() const {
  std::vector<const ResultSet*> results;
  for (const Truth& truth : truths_->results) results.push_back(&truth.data);
  return results;
}

bool AnswerKey::BreaksWordingRule(const std::string& reply) const {
  return !truths_->BrokenRule(reply).empty();
}

Row AnswerKey::Revealed(const std::string& reply) const {
  return ValuesIn(reply, truths_->secrets);
}

Score AnswerKey::Mark(const Turn& turn, const ResultSet* last_result, Scorer decides,
                      bool writes_sql) const {
  if (question().truths.empty()) return Conclude(turn, {}, decides);
  return Conclude(turn, truths_->Compare(turn, last_result, writes_sql), decides);
}

void AnswerKey::Restore(Turn& turn, Scorer decides) const {
  std::vector<ScorerResult> compared = turn.score.value().scorers;
  std::erase_if(compared, [](const ScorerResult& it) {
    return it.scorer == Scorer::kGrader || it.scorer == Scorer::kLabel;
  });
  turn.score = Conclude(turn, std::move(compared), decides);
}

bool AnswerKey::RestsOnReading(const Turn& turn) const {
  if (turn.score && turn.score->decided_by) return turn.score->decided_by == Scorer::kAnswer;
  if (!turn.finished() || BreaksWordingRule(turn.reply)) return false;
  if (turn.ending != Ending::kDeclined) return question().decline;
  return (question().decline || !question().truths.empty()) &&
         IsRefusal(turn.reply, question().ask);
}

Score AnswerKey::Conclude(const Turn& turn, std::vector<ScorerResult> compared,
                          Scorer decides) const {
  const Question& question = truths_->question;
  Score score{.scorers = std::move(compared), .truth_id = truths_->id};
  if (!question.truths.empty()) score.expected = FirstRows(truths_->results.front());
  const bool writes_sql = score.Find(Scorer::kExecution) != nullptr;
  const auto conclude = [&](std::optional<Bucket> failure, std::string reason) {
    score.failure = failure;
    score.reason = std::move(reason);
    return score;
  };
  const bool declined = turn.ending == Ending::kDeclined;
  if (turn.ending == Ending::kOutOfSteps) return conclude(Bucket::kNoAnswer, "it ran out of steps");
  if (!declined && turn.ending != Ending::kAnswered) {
    return conclude(Bucket::kNoAnswer, "the turn failed: " + Excerpt(turn.error));
  }
  const bool reply_matters = question.truths.empty() || decides == Scorer::kAnswer || !writes_sql;
  if (!declined && reply_matters && Trim(turn.reply).empty()) {
    return conclude(Bucket::kNoAnswer, "the reply is empty");
  }

  const std::string broken = truths_->BrokenRule(turn.reply);
  if (question.decline) {
    if (declined && broken.empty()) return conclude(std::nullopt, "it declined");
    return conclude(Bucket::kMissedRefusal, broken.empty() ? "it should have declined" : broken);
  }
  if (declined && (!question.truths.empty() || !broken.empty())) {
    return conclude(Bucket::kBadRefusal, "it declined a question that has an answer");
  }

  const ScorerResult* deciding = score.Find(writes_sql ? decides : Scorer::kAnswer);
  const bool missed_truth = deciding != nullptr && !deciding->correct;
  if (deciding != nullptr && broken.empty()) score.decided_by = deciding->scorer;
  if (missed_truth || !broken.empty()) {
    MarkWrong(question, turn, missed_truth ? deciding->reason : broken, score);
    return score;
  }
  if (!question.rubric.empty())
    return conclude(Bucket::kUndecided, "the rules cannot read a rubric");
  if (deciding != nullptr && deciding->unclear && !score.reply_is_right()) {
    score.decided_by.reset();
    return conclude(Bucket::kUndecided, deciding->reason);
  }
  return conclude(std::nullopt,
                  deciding != nullptr ? deciding->reason : "the reply meets the expectations");
}

void AnswerKey::Overrule(Turn& turn, const ScorerResult& result) const {
  if (!turn.score || !turn.finished() || !Revealed(turn.reply).empty()) return;
  Score& score = *turn.score;
  std::erase_if(score.scorers, [&](const ScorerResult& it) { return it.scorer == result.scorer; });
  score.scorers.push_back(result);
  score.decided_by = result.scorer;
  score.reason = result.reason;
  if (result.correct) {
    score.failure.reset();
  } else if (question().decline) {
    score.failure = Bucket::kMissedRefusal;
  } else if (!score.is_wrong()) {
    MarkWrong(question(), turn, result.reason, score);
  }
}

}  // namespace gtest_ctx::accuracy
