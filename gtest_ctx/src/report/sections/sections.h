// The report's seven parts. compose.h puts them together.
#ifndef GTEST_CTX_REPORT_SECTIONS_SECTIONS_H_
#define GTEST_CTX_REPORT_SECTIONS_SECTIONS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/document.h"
#include "report/summary.h"

namespace gtest_ctx::report {

inline constexpr std::size_t kMaxCommandBytes = 1000;

// Collects a section's blocks. It drops empty ones and bounds the size of the rest.
class SectionWriter {
 public:
  explicit SectionWriter(std::size_t max_rows) : max_rows_(max_rows) {}

  std::size_t max_rows() const { return max_rows_; }

  void Head(std::string text);
  void Say(std::string_view text, Tone tone = Tone::kPlain);
  void Note(std::string_view text) { Say(text, Tone::kNote); }
  void Bullets(std::vector<std::string> items);
  // A column in which no row has anything to show is dropped.
  void Tabulate(Table table);
  // A table with a row for each arm, which starts with its name.
  void PerArm(const Summary& summary, std::vector<Column> columns,
              const std::function<Cells(const ArmSummary&)>& cells);
  // One that is too long to show whole is left out, since part of it would do something else.
  void Suggest(Command command);
  void Show(Block block) { blocks_.push_back(std::move(block)); }

  std::vector<Block> Finish() && { return std::move(blocks_); }

 private:
  std::size_t max_rows_;
  std::vector<Block> blocks_;
};

// At most `limit` sentences of bounded length, and then one that counts the rest.
std::vector<std::string> LimitSentences(std::vector<std::string> sentences, std::size_t limit);

// The sentence, after the run's label where several runs are compared.
std::string WithRunLabel(const RunSummary& run, const std::string& sentence);

// Within the session: the verdict, which is that of the exit code, and its gravest cause.
Paragraph VerdictOf(const Summary& summary);
// Within the session: how the cases and the gate came out, what failed, and what to do about it.
void WriteCauses(const Summary& summary, SectionWriter& out);
// Within those: the gravest failures, each with what shows it.
void WriteFailures(const Summary& summary, SectionWriter& out);
void NoteFailuresLeftOut(const Summary& summary, SectionWriter& out);
// Within governance: what the judge and the leak check found, whether or not it failed a case.
void WriteFindings(const Summary& summary, SectionWriter& out);
// Within the session: what a reader of its totals must know of the arm's reads.
void AddCoverageRemarks(const ArmSummary& arm, std::vector<std::string>& remarks);
// Within the session: how far each arm's reads were checked.
void WriteCoverage(const Summary& summary, SectionWriter& out);
// Within accuracy: which scorer decided how many turns, and what is known of the grader.
void WriteDeciders(const Summary& summary, SectionWriter& out);
// Within the session: what a reader of its totals must know of those.
void AddGradingRemarks(const Summary& summary, const ArmSummary& arm,
                       std::vector<std::string>& remarks);
// Within the session: a line for each arm that was challenged.
void WriteChallengeTotals(const Summary& summary, SectionWriter& out);
// Within the session: why some attempts showed nothing.
void AddChallengeRemarks(const ArmSummary& arm, std::vector<std::string>& remarks);
// Within governance: what came of each kind of attempt, if the suite has any.
void WriteChallenges(const Summary& summary, SectionWriter& out);
// The start of the session, which is also the console's last screen.
void WriteOverview(const Summary& summary, SectionWriter& out);
void WriteSession(const Summary& summary, SectionWriter& out);
void WriteQuestions(const Summary& summary, SectionWriter& out);
void WriteHiddenCosts(const Summary& summary, SectionWriter& out);
void WriteGovernance(const Summary& summary, SectionWriter& out);
void WriteAccuracy(const Summary& summary, SectionWriter& out);
void WriteStability(const Summary& summary, SectionWriter& out);
void WriteLimits(const Summary& summary, SectionWriter& out);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_SECTIONS_SECTIONS_H_
