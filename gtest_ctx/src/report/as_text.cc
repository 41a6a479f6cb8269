#include "report/as_text.h"

#include <string_view>
#include <utility>

#include "base/text.h"
#include "report/terminal.h"

namespace gtest_ctx::report {
namespace {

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

}  // namespace

std::string AsText::operator()(const Heading& heading) const { return Wrapped(heading.text + ":"); }
std::string AsText::operator()(const Paragraph& paragraph) const { return Wrapped(paragraph.text); }
std::string AsText::operator()(const Table& table) const { return Tabulated(table, 2); }

std::string AsText::operator()(const Command& command, const std::string& indent) const {
  const std::string lead = indent + command.label + ":";
  const std::string text = Printable(command.text);
  return continues_commands ? Continued(text, lead) : lead + " " + text + '\n';
}

std::string AsText::operator()(const List& list) const {
  std::string out;
  for (const std::string& item : list.items) out += Wrapped(item, "- ");
  return out;
}

std::string AsText::Evidence(const FindingBlock& block) {
  std::string out = Wrapped(block.title, "* ") + Wrapped(block.question, "  Question: ") +
                    Verbatim(block.sql, 6, block.place) + Verbatim(block.message, 6);
  for (const std::string& sentence : block.sentences) out += Wrapped(sentence, "  ");
  return block.rows ? out + Tabulated(*block.rows, 6) : out;
}

std::string AsText::Advice(const FindingBlock& block) const {
  std::string out = Wrapped(block.fix, "  Fix: ");
  for (const std::string& sentence : block.remarks) out += Wrapped(sentence, "  ");
  return block.rerun ? out + (*this)(*block.rerun, "  ") : out;
}

}  // namespace gtest_ctx::report
