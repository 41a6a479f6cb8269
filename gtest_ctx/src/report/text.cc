#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "base/text.h"
#include "report/as_text.h"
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
