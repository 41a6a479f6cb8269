#include "report/sections/sections.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kMaxSentenceBytes = 800;
constexpr std::size_t kMaxCellBytes = 200;

void DropEmptyColumns(Table& table) {
  for (auto column = std::ssize(table.columns) - 1; column >= 0; --column) {
    const bool is_empty = std::ranges::all_of(table.groups, [&](const Table::Group& group) {
      return std::ranges::all_of(group.rows,
                                 [&](const Cells& row) { return row.begin()[column].empty(); });
    });
    if (!is_empty) continue;
    table.columns.erase(table.columns.begin() + column);
    for (Table::Group& group : table.groups) {
      for (Cells& row : group.rows) row.erase(row.begin() + column);
    }
  }
}

}  // namespace

void SectionWriter::Head(std::string text) { Show(Heading{std::move(text)}); }

void SectionWriter::Say(std::string_view text, Tone tone) {
  if (!text.empty()) Show(Paragraph{Abbreviate(text, kMaxSentenceBytes), tone});
}

void SectionWriter::Bullets(std::vector<std::string> items) {
  if (!items.empty()) Show(List{LimitSentences(std::move(items), max_rows_)});
}

void SectionWriter::Suggest(Command command) {
  if (!command.text.empty() && command.text.size() <= kMaxCommandBytes) Show(std::move(command));
}

void SectionWriter::Tabulate(Table table) {
  std::size_t room = max_rows_;
  std::int64_t left_out = 0;
  for (Table::Group& group : table.groups) {
    const std::size_t kept = std::min(room, group.rows.size());
    left_out += static_cast<std::int64_t>(group.rows.size() - kept);
    room -= kept;
    group.rows.resize(kept);
    group.caption = Abbreviate(group.caption, 2 * kMaxCellBytes);
    for (Cells& row : group.rows) {
      for (std::string& cell : row) cell = Abbreviate(cell, kMaxCellBytes);
    }
  }
  std::erase_if(table.groups, [](const Table::Group& group) { return group.rows.empty(); });
  DropEmptyColumns(table);
  if (!table.groups.empty()) Show(std::move(table));
  if (left_out > 0)
    Note(fmt::format("Left out here: {}, in report.json.", Counted(left_out, "row")));
}

void SectionWriter::PerArm(const Summary& summary, std::vector<Column> columns,
                           const std::function<Cells(const ArmSummary&)>& cells) {
  columns.insert(columns.begin(), {"Arm", Column::Kind::kText});
  std::vector<Cells> rows;
  for (const ArmSummary& arm : summary.arms) {
    Cells& row = rows.emplace_back(cells(arm));
    row.insert(row.begin(), arm.name);
  }
  Tabulate({std::move(columns), {{.rows = std::move(rows)}}});
}

std::vector<std::string> LimitSentences(std::vector<std::string> sentences, std::size_t limit) {
  if (sentences.size() > limit) {
    const auto rest = static_cast<std::int64_t>(sentences.size() - limit);
    sentences.resize(limit);
    sentences.push_back(fmt::format("Left out here: {} more.", Grouped(rest)));
  }
  for (std::string& sentence : sentences) sentence = Abbreviate(sentence, kMaxSentenceBytes);
  return sentences;
}

std::string WithRunLabel(const RunSummary& run, const std::string& sentence) {
  return run.label.empty() ? sentence : run.label + ": " + sentence;
}

}  // namespace gtest_ctx::report
