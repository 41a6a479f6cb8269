#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "report/compose.h"
#include "report/render.h"
#include "report/terminal.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kMaxTextRows = 400;

std::string Underlined(const std::string& title, char rule) {
  const std::string lines = Wrapped(title);
  return lines + std::string(std::min(kTerminalWidth, DisplayWidth(lines)), rule) + '\n';
}

struct AsText {
  std::string operator()(const Heading& heading) const { return Wrapped(heading.text + ":"); }
  std::string operator()(const Paragraph& paragraph) const { return Wrapped(paragraph.text); }
  std::string operator()(const Table& table) const { return Tabulated(table, 2); }
  std::string operator()(Chart /*chart*/) const { return ""; }

  std::string operator()(const List& list) const {
    std::string out;
    for (const std::string& item : list.items) out += Wrapped(item, "- ");
    return out;
  }

  std::string operator()(const FindingBlock& block) const {
    std::string out = Wrapped(block.title, "* ") + Verbatim(block.sql, 6, block.place);
    for (const std::string& sentence : block.sentences) out += Wrapped(sentence, "  ");
    return block.rows ? out + Tabulated(*block.rows, 6) : out;
  }
};

}  // namespace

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
