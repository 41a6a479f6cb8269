#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.h"
#include "report/as_text.h"
#include "report/compose.h"
#include "report/render.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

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

}  // namespace gtest_ctx::report
