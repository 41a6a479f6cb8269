// gtest-ctx score: marks queries or replies that were made elsewhere.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "accuracy/answer.h"
#include "accuracy/execution.h"
#include "accuracy/expected.h"
#include "accuracy/truth.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "db/source.h"
#include "gtest_ctx/suite.h"
#include "harness/record_copy.h"
#include "input/json_lines.h"
#include "sql/tokens.h"

namespace gtest_ctx::cli {
namespace {

constexpr std::string_view kScoredShapes =
    "write {id, gold, candidate} or {id, question, expected, text}";

std::string TextToScore(const input::JsonLine& line, std::string_view key) {
  if (!Member(line.value, key).is_string()) {
    throw BadInput(line.where,
                   fmt::format("'{}' is missing or is not text; {}", key, kScoredShapes));
  }
  return TextMember(line.value, key);
}

std::vector<std::string> Golds(const input::JsonLine& line) {
  const Json& gold = Member(line.value, "gold");
  if (gold.is_array() && !gold.empty() && std::ranges::all_of(gold, &Json::is_string)) return gold;
  return {TextToScore(line, "gold")};
}

void WarnIfEmpty(const accuracy::Truth& truth, const Location& where) {
  if (!accuracy::HoldsNothing(truth)) return;
  std::cerr << ToString(where) << ": warning: the truth is empty, so finding nothing matches it\n";
}

Json Marked(const input::JsonLine& line, const accuracy::Finding& finding) {
  return {{"id", Member(line.value, "id")},
          {"correct", finding.correct},
          {"unclear", finding.unclear},
          {"reason", finding.reason}};
}

Json ScoreReply(const input::JsonLine& line) {
  if (!line.value.contains("expected")) {
    throw BadInput(line.where, fmt::format("there is no 'gold' or 'expected'; {}", kScoredShapes));
  }
  const std::string question = line.value.contains("question") ? TextToScore(line, "question") : "";
  const std::string text = TextToScore(line, "text");
  const accuracy::Truth truth = accuracy::ExpectedTruth(line.value["expected"], line.where);
  WarnIfEmpty(truth, line.where);
  return Marked(line, accuracy::CompareReply(truth, question, text, std::nullopt));
}

Json ScoreQuery(const input::JsonLine& line, const Database& database, const std::string& subject) {
  const std::vector<std::string> golds = Golds(line);
  const std::string candidate = TextToScore(line, "candidate");
  std::vector<accuracy::Truth> truths;
  bool exact_match = false;
  for (const std::string& gold : golds) {
    truths.push_back(accuracy::RunTruth({.sql = gold, .subject = subject}, database, line.where));
    WarnIfEmpty(truths.back(), line.where);
    exact_match = exact_match || sql::Normalize(gold) == sql::Normalize(candidate);
  }
  const QueryResult result = database.Run({.sql = candidate, .subject = subject});
  Json marked = Marked(
      line, accuracy::AnyOf(truths, [&](const accuracy::Truth& truth) {
        if (!result.error) return accuracy::CompareResult(truth, result.data, std::nullopt);
        return accuracy::Finding{false, "the candidate fails: " + Excerpt(result.error->message)};
      }));
  marked["exact_match"] = exact_match;
  return marked;
}

int ScoreLines(const Arguments& arguments) {
  const Suite suite = LoadSuite(arguments.Get("SUITE"));
  const std::string subject = suite.scope ? suite.scope->subject : "";
  input::JsonLines lines(arguments.Get("FILE"));
  std::unique_ptr<db::Source> source;  // Replies need none.
  int exit_code = kExitPassed;
  while (true) {
    bool is_query = false;
    try {
      const std::optional<input::JsonLine> line = lines.Next();
      if (!line) return exit_code;
      is_query = line->value.contains("gold") &&
                 (line->value.contains("candidate") || !line->value.contains("expected"));
      if (is_query && !source) source = harness::OpenSource(suite, suite.database);
      const Json marked =
          is_query ? ScoreQuery(*line, source->Reader({}), subject) : ScoreReply(*line);
      if (!(std::cout << Dump(marked) << '\n' << std::flush))
        throw Outage("cannot write the scores");
    } catch (const BadInput& error) {
      if (is_query && !source) throw;  // The database is at fault, and not the line.
      // One bad line does not cost the others their answers.
      std::cerr << Printable(error.what()) << '\n';
      exit_code = kExitBadInput;
    }
  }
}

}  // namespace

Command ScoreCommand() {
  return {
      .name = "score",
      .summary = "Score queries against gold SQL, or replies against expected values",
      .example = "gtest-ctx score suite.yaml predictions.jsonl",
      .parameters = {{"SUITE", Parameter::Kind::kPositional,
                      "The suite whose database the queries run on"},
                     {"FILE", Parameter::Kind::kPositional,
                      "JSON lines of {id, gold, candidate} or {id, question, expected, text}; - "
                      "for standard input"}},
      .run = ScoreLines};
}

}  // namespace gtest_ctx::cli
