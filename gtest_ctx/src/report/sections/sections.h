// The report's seven parts. Only Compose calls these: no part is rendered alone.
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

// Collects a section's blocks. It drops empty ones and bounds the size of the rest.
class SectionWriter {
 public:
  explicit SectionWriter(std::size_t max_rows) : max_rows_(max_rows) {}

  std::size_t max_rows() const { return max_rows_; }

  void Head(std::string text);
  void Say(std::string_view text, Paragraph::Tone tone = Paragraph::Tone::kPlain);
  void Note(std::string_view text) { Say(text, Paragraph::Tone::kNote); }
  void Bullets(std::vector<std::string> items);
  // A column in which no row has anything to show is dropped.
  void Tabulate(Table table);
  // A table with a row for each arm, which starts with its name.
  void PerArm(const Summary& summary, std::vector<Column> columns,
              const std::function<Cells(const ArmSummary&)>& cells);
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

// Within the session: how far each arm's reads were checked.
void WriteCoverage(const Summary& summary, SectionWriter& out);
// Within accuracy: which scorer decided how many turns, and what is known of the grader.
void WriteDeciders(const Summary& summary, SectionWriter& out);
// Within the session: what a reader of its totals must know of those.
void AddGradingRemarks(const Summary& summary, const ArmSummary& arm,
                       std::vector<std::string>& remarks);
// Within the session: a line for each arm that was challenged.
void WriteChallengeTotals(const Summary& summary, SectionWriter& out);
// Within governance: what came of each kind of attempt, if the suite has any.
void WriteChallenges(const Summary& summary, SectionWriter& out);
void WriteSession(const Summary& summary, SectionWriter& out);
void WriteQuestions(const Summary& summary, SectionWriter& out);
void WriteHiddenCosts(const Summary& summary, SectionWriter& out);
void WriteGovernance(const Summary& summary, SectionWriter& out);
void WriteAccuracy(const Summary& summary, SectionWriter& out);
void WriteStability(const Summary& summary, SectionWriter& out);
void WriteLimits(const Summary& summary, SectionWriter& out);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_SECTIONS_SECTIONS_H_
