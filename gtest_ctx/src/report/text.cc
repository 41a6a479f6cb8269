#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.h"
#include "report/compose.h"
#include "report/render.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kMaxTextRows = 400;

std::string Underlined(const std::string& title, char rule) {
  const std::string lines = Wrapped(title);
  return lines + std::string(std::min(kTerminalWidth, DisplayWidth(lines)), rule) + '\n';
}

// Continues a long command on further lines, breaking only where no quote is open.
std::string Continued(std::string_view command, std::string lead) {
  std::string out;
  std::string line = std::move(lead);
  bool is_quoted = false;
  for (std::size_t start = 0, end = 0; end <= command.size(); ++end) {
    if (end < command.size() && (is_quoted || command[end] != ' ')) {
      if (command[end] == '\'' && (is_quoted || end == 0 || command[end - 1] != '\\'))
        is_quoted = !is_quoted;
      continue;
    }
    const std::string_view word = command.substr(start, end - start);
    if (start > 0 && DisplayWidth(line) + DisplayWidth(word) + 3 > kTerminalWidth)
      out += std::exchange(line, "   ") + " \\\n";
    line.append(" ").append(word);
    start = end + 1;
  }
  return out + line + '\n';
}

struct AsText {
  bool continues_commands = true;  // A terminal wraps them itself, and they copy as one line.

  std::string operator()(const Heading& heading) const { return Wrapped(heading.text + ":"); }
  std::string operator()(const Paragraph& paragraph) const { return Wrapped(paragraph.text); }
  std::string operator()(const Table& table) const { return Tabulated(table, 2); }
  std::string operator()(Chart /*chart*/) const { return ""; }

  std::string operator()(const Command& command, const std::string& indent = "") const {
    const std::string lead = indent + command.label + ":";
    const std::string text = Printable(command.text);
    return continues_commands ? Continued(text, lead) : lead + " " + text + '\n';
  }

  std::string operator()(const List& list) const {
    std::string out;
    for (const std::string& item : list.items) out += Wrapped(item, "- ");
    return out;
  }

  std::string operator()(const FindingBlock& block) const {
    return Evidence(block) + Advice(block);
  }

  static std::string Evidence(const FindingBlock& block) {
    std::string out = Wrapped(block.title, "* ") + Wrapped(block.question, "  Question: ") +
                      Verbatim(block.sql, 6, block.place) + Verbatim(block.message, 6);
    for (const std::string& sentence : block.sentences) out += Wrapped(sentence, "  ");
    return block.rows ? out + Tabulated(*block.rows, 6) : out;
  }

  std::string Advice(const FindingBlock& block) const {
    std::string out = Wrapped(block.fix, "  Fix: ");
    for (const std::string& sentence : block.remarks) out += Wrapped(sentence, "  ");
    return block.rerun ? out + (*this)(*block.rerun, "  ") : out;
  }
};

// The terminal's lines that the text takes, with those that it wraps.
std::size_t Height(const std::string& text) {
  std::size_t height = 0;
  for (const std::string& line : Split(text, '\n'))
    height += std::max<std::size_t>(1, (DisplayWidth(line) + kTerminalWidth - 1) / kTerminalWidth);
  return text.empty() ? 0 : height - 1;
}

// REQUIRES: no line wraps, and `count` is at least 1.
std::string FirstLines(const std::string& text, std::size_t count) {
  if (Height(text) <= count) return text;
  std::size_t end = 0;
  for (std::size_t i = 1; i < count; ++i) end = text.find('\n', end) + 1;
  return text.substr(0, end) + "  …\n";
}

// A piece of the last screen.
struct ScreenPart {
  // Room goes to these in turn.
  enum class Claim { kVerdict, kGravestFailure, kTotals, kStatement, kFailure, kRemark };

  Claim claim = Claim::kStatement;
  std::string text;
  bool is_shown = false;
};

std::vector<ScreenPart> ScreenParts(const Document& overview) {
  using Claim = ScreenPart::Claim;
  constexpr std::size_t kMaxVerdictLines = 3;
  constexpr std::size_t kMaxEvidenceLines = 20;
  const AsText as_text{.continues_commands = false};
  const std::vector<Block>& blocks = overview.sections.front().blocks;
  std::vector<ScreenPart> parts = {
      {Claim::kVerdict, FirstLines(Wrapped(overview.title), 1) +
                            FirstLines(std::visit(as_text, blocks.front()), kMaxVerdictLines)}};
  for (const std::string& notice : overview.notices)
    parts.push_back({Claim::kStatement, Wrapped(notice, "! ")});
  Claim next_failure = Claim::kGravestFailure;
  for (const Block& block : std::span(blocks).subspan(1)) {
    if (const auto* failure = std::get_if<FindingBlock>(&block)) {
      parts.push_back({std::exchange(next_failure, Claim::kFailure),
                       '\n' + FirstLines(AsText::Evidence(*failure), kMaxEvidenceLines) +
                           as_text.Advice(*failure)});
    } else if (const auto* list = std::get_if<List>(&block)) {
      for (const std::string& item : list->items)
        parts.push_back({list->explains_verdict ? Claim::kStatement : Claim::kRemark,
                         (&item == list->items.data() ? "\n" : "") + Wrapped(item, "- ")});
    } else {
      parts.push_back({std::holds_alternative<Table>(block) ? Claim::kTotals : Claim::kStatement,
                       '\n' + std::visit(as_text, block)});
    }
  }
  return parts;
}

}  // namespace

std::string RenderScreen(const Summary& summary, const std::filesystem::path& folder) {
  using Claim = ScreenPart::Claim;
  constexpr std::size_t kMaxScreenRows = 6;
  const std::string where = fmt::format("The whole report: {} (also .txt, .md and .json)\n",
                                        Printable((folder / "report.html").string()));
  std::vector<ScreenPart> parts = ScreenParts(ComposeOverview(summary, kMaxScreenRows));
  std::size_t height = 2 + Height(where);  // With a blank line, and one for what is left out.
  std::int64_t failures = std::ssize(summary.failures) + summary.failures_left_out;
  std::int64_t remarks = 0;
  bool has_room_for_failures = true;  // None is shown once a graver one was not.
  for (const Claim claim : AllOf<Claim, static_cast<std::size_t>(Claim::kRemark) + 1>()) {
    const bool is_failure = claim == Claim::kGravestFailure || claim == Claim::kFailure;
    for (ScreenPart& part : parts) {
      if (part.claim != claim) continue;
      part.is_shown = claim == Claim::kVerdict || (height + Height(part.text) <= kMaxScreenLines &&
                                                   (has_room_for_failures || !is_failure));
      if (part.is_shown) height += Height(part.text);
      if (is_failure) has_room_for_failures = part.is_shown;
      if (is_failure && part.is_shown) --failures;
      if (!is_failure && !part.is_shown) ++remarks;
    }
  }
  std::string out;
  for (const ScreenPart& part : parts) out += part.is_shown ? part.text : "";
  std::vector<std::string> left_out;
  if (failures > 0) left_out.push_back(Counted(failures, "more failure"));
  if (remarks > 0) left_out.push_back(Counted(remarks, "remark"));
  return out + '\n' + (left_out.empty() ? "" : "Left out here: " + Listed(left_out) + ".\n") +
         where;
}

std::string RenderText(const Summary& summary) {
  const Document document = Compose(summary, kMaxTextRows);
  std::string out = Underlined(document.title, '=');
  for (const std::string& notice : document.notices) out += '\n' + Wrapped(notice, "! ");
  int number = 0;
  for (const Section& section : document.sections) {
    out += '\n' + Underlined(fmt::format("{}. {}", ++number, section.title), '-');
    for (const Block& block : section.blocks) {
      if (const std::string lines = std::visit(AsText(), block); !lines.empty())
        out += '\n' + lines;
    }
  }
  return out;
}

}  // namespace gtest_ctx::report
