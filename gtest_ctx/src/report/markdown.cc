#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <variant>

#include "base/text.h"
#include "report/compose.h"
#include "report/render.h"
#include "report/terminal.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kMaxMarkdownRows = 400;

// GitHub finds mentions, issue numbers, addresses and emoji in the rendered text, so no escape
// stops it. A word joiner, which shows as nothing, does.
constexpr std::string_view kWordJoiner = "&#8288;";

// One line that renders as `text` and as nothing else, wherever it stands.
std::string Literal(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|~&$#!";
  const std::string line = Excerpt(text, text.size());
  const auto is_word = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  const std::size_t after_digits = line.find_first_not_of("0123456789");
  std::string out;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    const bool ends_word = i + 1 == line.size() || line[i + 1] == ' ';
    const bool starts_block = (i == 0 && (letter == '-' || letter == '+') && !is_word(1)) ||
                              (i == after_digits && (letter == '.' || letter == ')') && ends_word);
    const bool inside_word = letter == '_' && i > 0 && is_word(i - 1) && is_word(i + 1);
    if (starts_block || (kMarkup.find(letter) != std::string_view::npos && !inside_word))
      out += '\\';
    const bool is_www = letter == '.' && i >= 3 && AsciiLower(line.substr(i - 3, 3)) == "www";
    if (is_www) out += kWordJoiner;
    out += letter;
    const bool opens_link =
        letter == ':' && (line.compare(i, 3, "://") == 0 || i == 0 || !is_word(i - 1));
    if ((letter == '@' || letter == '#' || opens_link) && !ends_word) out += kWordJoiner;
  }
  return out;
}

// `lines` are whole and printable.
std::string Fenced(std::string_view language, const std::string& lines) {
  std::string fence = "```";
  while (lines.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}{0}\n", fence, language, lines);
}

std::string PipeRow(const Cells& cells) {
  std::string out = "|";
  for (const std::string& cell : cells) out += " " + Literal(cell) + " |";
  return out + '\n';
}

struct AsMarkdown {
  std::string operator()(const Heading& heading) const {
    return "### " + Literal(heading.text) + '\n';
  }
  std::string operator()(Chart /*chart*/) const { return ""; }

  std::string operator()(const Paragraph& paragraph) const {
    const bool is_verdict = paragraph.tone != Tone::kPlain && paragraph.tone != Tone::kNote;
    return fmt::format("{0}{1}{0}\n", is_verdict ? "**" : "", Literal(paragraph.text));
  }

  std::string operator()(const Command& command) const {
    return Literal(command.label) + ":\n\n" + Fenced("sh", Printable(command.text) + '\n');
  }

  std::string operator()(const List& list) const {
    std::string out;
    for (const std::string& item : list.items) out += "- " + Literal(item) + '\n';
    return out;
  }

  // A row cannot span columns, so each caption starts a table of its own.
  std::string operator()(const Table& table) const {
    if (table.columns.empty()) return "";
    Cells titles;
    std::string rule = "|";
    for (const Column& column : table.columns) {
      titles.push_back(column.title);
      rule += column.kind == Column::Kind::kFigure ? "--:|" : "---|";
    }
    std::string out;
    for (const Table::Group& group : table.groups) {
      if (!out.empty()) out += '\n';
      if (!group.caption.empty()) out += "#### " + Literal(group.caption) + "\n\n";
      out += PipeRow(titles) + rule + '\n';
      for (const Cells& row : group.rows) out += PipeRow(row);
    }
    return out;
  }

  std::string operator()(const FindingBlock& block) const {
    std::string out = "#### " + Literal(block.title) + '\n';
    if (!block.question.empty()) out += "\nQuestion: " + Literal(block.question) + '\n';
    if (!block.sql.empty()) out += '\n' + Fenced("sql", Verbatim(block.sql, 0, block.place));
    if (!block.message.empty()) out += '\n' + Fenced("text", Verbatim(block.message, 0));
    for (const std::string& sentence : block.sentences) out += '\n' + Literal(sentence) + '\n';
    if (block.rows) out += '\n' + (*this)(*block.rows);
    if (!block.fix.empty()) out += "\n**Fix:** " + Literal(block.fix) + '\n';
    for (const std::string& sentence : block.remarks) out += '\n' + Literal(sentence) + '\n';
    return block.rerun ? out + '\n' + (*this)(*block.rerun) : out;
  }
};

std::string MarkdownOf(const Document& document) {
  std::string out = "# " + Literal(document.title) + '\n';
  for (const std::string& notice : document.notices) out += "\n> " + Literal(notice) + '\n';
  int number = 0;
  for (const Section& section : document.sections) {
    out += fmt::format("\n## {}. {}\n", ++number, section.title);
    for (const Block& block : section.blocks) {
      const std::string lines = std::visit(AsMarkdown(), block);
      if (!lines.empty()) out += '\n' + lines;
    }
  }
  return out;
}

}  // namespace

std::string RenderMarkdown(const Summary& summary) {
  // Every cell and sentence is bounded, so one row per table always fits.
  for (std::size_t rows = kMaxMarkdownRows;; rows = rows * 2 / 3) {
    std::string markdown = MarkdownOf(Compose(summary, rows));
    if (markdown.size() <= kMaxMarkdownBytes || rows == 0) return markdown;
  }
}

}  // namespace gtest_ctx::report
