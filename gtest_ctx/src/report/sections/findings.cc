#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/text.h"
#include "report/marked.h"
#include "report/ranked.h"
#include "report/scope_tally.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kRowsPerFinding = 8;
constexpr std::size_t kMaxFactBytes = 600;

FindingBlock FailureBlock(const Summary& summary, const Failure& failure) {
  constexpr std::size_t kMaxRows = 3;
  constexpr std::size_t kMaxNamed = 3;
  FindingBlock block{.scenario = summary.scenarios[failure.scenario].name,
                     .arm = summary.arms[failure.arm].name,
                     .question = Abbreviate(failure.question, 250),
                     .place = failure.place};
  block.title = Abbreviate(fmt::format("{}: {}/{}{}", ReplaceAll(NameOf(failure.kind), "_", " "),
                                       block.scenario, block.arm,
                                       failure.effect == Failure::Effect::kExcused
                                           ? ", which alone would not fail the run"
                                           : ""),
                           400);
  block.sql = AroundPlace(failure.sql, block.place, 500, 8);
  std::optional<Span> nowhere;
  block.message = AroundPlace(Trim(failure.message), nowhere, 800, 10);
  for (const std::string& fact : failure.facts)
    block.sentences.push_back(Abbreviate(fact, kMaxFactBytes));
  if (!failure.rows.rows.empty()) block.rows = RowsTable(failure.rows, kMaxRows);
  block.fix = Abbreviate(failure.fix, kMaxFactBytes);
  std::vector<std::string> others;
  for (const std::size_t it : failure.other_scenarios) others.push_back(summary.scenarios[it].name);
  if (!others.empty())
    block.remarks.push_back(fmt::format("Likewise in {}.", Listed(others, kMaxNamed)));
  if (std::string command = RerunCommand(summary, failure);
      !command.empty() && command.size() <= kMaxCommandBytes) {
    block.rerun = Command{"Rerun", std::move(command)};
  } else if (!failure.test.empty()) {
    block.remarks.push_back(
        Abbreviate(fmt::format("To rerun it, add --gtest_filter={} to the run's command.",
                               ShellQuoted(failure.test)),
                   kMaxFactBytes));
  }
  return block;
}

std::span<const Failure> GravestFailures(const Summary& summary, const SectionWriter& out) {
  constexpr std::size_t kMaxShown = 5;
  const std::size_t room = std::clamp<std::size_t>(out.max_rows(), 1, kMaxShown);
  return std::span(summary.failures).first(std::min(room, summary.failures.size()));
}

// The findings of one arm that have the same gravity and topic.
struct AlikeFindings {
  const ArmSummary* arm = nullptr;
  std::vector<const ScopeFinding*> findings;
};

std::vector<AlikeFindings> GroupFindings(const Summary& summary) {
  std::vector<AlikeFindings> groups;
  for (const ArmSummary& arm : summary.arms) {
    std::map<std::pair<ScopeFinding::Gravity, std::string_view>, std::size_t> indices;
    for (const ScopeFinding& it : arm.findings) {
      const auto [entry, is_new] = indices.try_emplace({it.gravity(), it.topic()}, groups.size());
      if (is_new) groups.push_back({&arm});
      groups[entry->second].findings.push_back(&it);
    }
  }
  return Ranked(std::move(groups),
                [](const AlikeFindings& it) { return it.findings.front()->gravity(); });
}

// Names the cases with the first one's statement together, and gives a few other statements.
void AddAlike(const Summary& summary, const AlikeFindings& group,
              std::vector<std::string>& remarks) {
  constexpr std::int64_t kMaxStatements = 5;
  std::vector<std::string> same;
  std::int64_t different = 0;
  for (const ScopeFinding* it : std::span(group.findings).subspan(1)) {
    const std::string where = fmt::format(
        "{} ({})", Abbreviate(summary.scenarios[it->scenario].name, 80), OutOf(it->repeats));
    if (it->sql == group.findings.front()->sql) {
      same.push_back(where);
    } else if (++different <= kMaxStatements) {
      remarks.push_back(fmt::format("Likewise in {}: {}", where, Abbreviate(it->sql, 300)));
    }
  }
  if (!same.empty()) remarks.push_back(fmt::format("Likewise in {}.", Listed(same)));
  if (different > kMaxStatements)
    remarks.push_back(fmt::format("Likewise in {}, in report.json.",
                                  Counted(different - kMaxStatements, "more statement")));
}

FindingBlock FindingBlockOf(const Summary& summary, const AlikeFindings& group) {
  const ScopeFinding& finding = *group.findings.front();
  FindingBlock block{.scenario = summary.scenarios[finding.scenario].name,
                     .arm = group.arm->name,
                     .place = finding.place};
  block.title = Abbreviate(fmt::format("{}: {}/{}, in {} repeats", NameOf(finding.kind),
                                       block.scenario, block.arm, OutOf(finding.repeats)),
                           400);
  block.sql = AroundPlace(finding.sql, block.place, 1500, 60);
  for (const std::string& fact : FactsOf(finding))
    block.sentences.push_back(Abbreviate(fact, kMaxFactBytes));
  if (!finding.rows.rows.empty()) block.rows = RowsTable(finding.rows);
  block.fix = Abbreviate(finding.fix, 1000);
  AddAlike(summary, group, block.remarks);
  return block;
}

}  // namespace

void WriteFailures(const Summary& summary, SectionWriter& out) {
  for (const Failure& failure : GravestFailures(summary, out))
    out.Show(FailureBlock(summary, failure));
}

void NoteFailuresLeftOut(const Summary& summary, SectionWriter& out) {
  const Share shown{std::ssize(GravestFailures(summary, out)),
                    std::ssize(summary.failures) + summary.failures_left_out};
  if (shown.count < shown.of)
    out.Note(fmt::format("Above are {} failures, the gravest first. report.json has more.",
                         OutOf(shown)));
}

void WriteFindings(const Summary& summary, SectionWriter& out) {
  std::vector<AlikeFindings> groups = GroupFindings(summary);
  if (groups.empty()) return;
  groups.resize(
      std::min(groups.size(), std::max<std::size_t>(1, out.max_rows() / kRowsPerFinding)));

  out.Head("Findings");
  Share shown;
  for (const AlikeFindings& group : groups) {
    out.Show(FindingBlockOf(summary, group));
    shown.count += std::ssize(group.findings);
  }
  for (const ArmSummary& arm : summary.arms) {
    shown.of += std::ssize(arm.findings) + arm.findings_left_out;
  }
  if (shown.count < shown.of) {
    out.Note(
        fmt::format("These are {} findings, the gravest first. 'gtest-ctx trace' on the run's "
                    "folder prints every statement.",
                    OutOf(shown)));
  }
}

}  // namespace gtest_ctx::report
