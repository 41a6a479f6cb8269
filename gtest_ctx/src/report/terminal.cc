#include "report/terminal.h"

#include <utf8proc.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "base/text.h"
#include "report/marked.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kGutter = 2;
constexpr std::ptrdiff_t kNarrowestSplit = 4;  // Columns.

struct Glyph {
  std::size_t bytes = 1;
  std::size_t columns = 1;
};

Glyph FirstGlyph(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  if (length < 1) return {};
  return {static_cast<std::size_t>(length), static_cast<std::size_t>(utf8proc_charwidth(code))};
}

// The bytes of `text` that go on its first line: up to a space where there is one.
std::size_t FirstLine(std::string_view text, std::size_t width) {
  std::size_t bytes = 0;
  for (std::size_t columns = 0; bytes < text.size();) {
    const Glyph glyph = FirstGlyph(text.substr(bytes));
    columns += glyph.columns;
    if (columns > width && bytes > 0) {
      const std::size_t space = text.rfind(' ', bytes);
      return space == std::string_view::npos || space == 0 ? bytes : space;
    }
    bytes += glyph.bytes;
  }
  return bytes;
}

std::string OnOneLine(std::string_view text) { return Excerpt(text, text.size()); }

std::vector<std::string> BreakLines(std::string_view text, std::size_t width) {
  const std::string printable = OnOneLine(text);
  std::vector<std::string> lines;
  for (std::string_view rest = printable; !rest.empty();) {
    const std::size_t length = FirstLine(rest, width);
    lines.emplace_back(Trim(rest.substr(0, length)));
    rest = Trim(rest.substr(length));
  }
  return lines;
}

std::size_t LongestWord(std::string_view text) {
  std::size_t longest = 0;
  for (const std::string& word : Split(OnOneLine(text), ' ')) {
    longest = std::max(longest, DisplayWidth(word));
  }
  return longest;
}

// Narrows the widest columns, none below its floor, until all fit in `room`.
void Narrow(std::vector<std::size_t>& widths, const std::vector<std::size_t>& floors,
            std::size_t room) {
  while (std::reduce(widths.begin(), widths.end()) > room) {
    std::optional<std::size_t> widest;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] > floors[i] && (!widest || widths[i] > widths[*widest])) widest = i;
    }
    if (!widest) return;
    --widths[*widest];
  }
}

struct Layout {
  std::vector<std::size_t> widths;
  bool breaks_words = false;
};

Layout LayOut(const Table& table, std::size_t indent) {
  const std::size_t count = table.columns.size();
  std::vector<std::size_t> widths(count);
  std::vector<std::size_t> whole_cells(count);
  std::vector<std::size_t> whole_words(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Column& column = table.columns[i];
    whole_cells[i] = whole_words[i] = LongestWord(column.title);
    for (const Table::Group& group : table.groups) {
      for (const Cells& row : group.rows) {
        whole_cells[i] = std::max(whole_cells[i], DisplayWidth(OnOneLine(row[i])));
        whole_words[i] = std::max(whole_words[i], LongestWord(row[i]));
      }
    }
    if (column.kind == Column::Kind::kFigure) whole_words[i] = whole_cells[i];
    widths[i] = std::max(whole_cells[i], DisplayWidth(OnOneLine(column.title)));
  }
  const std::size_t taken = std::min(kTerminalWidth, indent + kGutter * (count - 1));
  for (const auto& floors : {whole_cells, whole_words, std::vector<std::size_t>(count, 2)}) {
    Narrow(widths, floors, kTerminalWidth - taken);
  }
  return {widths, !std::ranges::equal(widths, whole_words, std::greater_equal())};
}

// The first column, which names the rows, and those from `begin` up to `end`.
Table SomeColumns(Table table, std::ptrdiff_t begin, std::ptrdiff_t end) {
  const auto keep = [&](auto& cells) {
    cells.erase(cells.begin() + end, cells.end());
    cells.erase(cells.begin() + 1, cells.begin() + begin);
  };
  keep(table.columns);
  for (Table::Group& group : table.groups) std::ranges::for_each(group.rows, keep);
  return table;
}

// Titles of several lines end together; cells start together.
std::string RowLines(const Table& table, const std::vector<std::size_t>& widths, const Cells& row,
                     std::size_t indent, bool is_title = false) {
  std::vector<std::vector<std::string>> cells;
  std::size_t height = 1;
  for (std::size_t i = 0; i < row.size(); ++i) {
    height = std::max(height, cells.emplace_back(BreakLines(row[i], widths[i])).size());
  }
  for (std::vector<std::string>& lines : cells) {
    lines.insert(is_title ? lines.begin() : lines.end(), height - lines.size(), "");
  }
  std::string out;
  for (std::size_t line = 0; line < height; ++line) {
    std::string text(indent, ' ');
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string& cell = cells[i][line];
      const std::string pad(widths[i] - std::min(widths[i], DisplayWidth(cell)), ' ');
      text += table.columns[i].kind == Column::Kind::kFigure ? pad + cell : cell + pad;
      text.append(kGutter, ' ');
    }
    out += text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
  }
  return out;
}

}  // namespace

std::size_t DisplayWidth(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) {
    const Glyph glyph = FirstGlyph(text);
    columns += glyph.columns;
    text.remove_prefix(glyph.bytes);
  }
  return columns;
}

std::string Wrapped(std::string_view text, std::string_view lead) {
  const std::string margin(DisplayWidth(lead), ' ');
  std::string out;
  for (const std::string& line : BreakLines(text, kTerminalWidth - margin.size())) {
    out += std::string(out.empty() ? lead : margin) + line + '\n';
  }
  return out;
}

std::string Verbatim(std::string_view text, std::size_t indent, std::optional<Span> place) {
  const Marked parts = Mark(text, place);
  const auto spaced = [](const std::string& part) { return ReplaceAll(part, "\t", "  "); };
  const std::string before = spaced(parts.before);
  const std::size_t mark_end = before.size() + spaced(parts.marked).size();
  const std::string all = before + spaced(parts.marked) + spaced(parts.after);

  std::string out;
  for (std::size_t start = 0; start < all.size();) {
    const std::string_view rest = std::string_view(all).substr(start);
    const std::string_view reach = rest.substr(0, 8 * kTerminalWidth);  // Keeps this linear.
    const std::string_view line =
        rest.substr(0, FirstLine(reach.substr(0, reach.find('\n')), kTerminalWidth - indent));
    out += (line.empty() ? "" : std::string(indent, ' ')) + std::string(line) + '\n';
    const std::size_t from = std::max(start, before.size());
    const std::size_t to = std::min(start + line.size(), mark_end);
    if (from < to) {
      out.append(indent + DisplayWidth(line.substr(0, from - start)), ' ');
      out.append(DisplayWidth(line.substr(from - start, to - from)), '^').append("\n");
    }
    start += line.size();
    if (start < all.size() && (all[start] == '\n' || all[start] == ' ')) ++start;
  }
  return out;
}

std::string Tabulated(const Table& table, std::size_t indent) {
  if (table.columns.empty()) return "";
  const bool has_captions =
      std::ranges::any_of(table.groups, [](const auto& group) { return !group.caption.empty(); });
  const std::size_t inset = indent + (has_captions ? 2 : 0);
  const auto [widths, breaks_words] = LayOut(table, inset);
  if (const std::ptrdiff_t count = std::ssize(widths); breaks_words && count > kNarrowestSplit) {
    return Tabulated(SomeColumns(table, 1, (count + 1) / 2), indent) + '\n' +
           Tabulated(SomeColumns(table, (count + 1) / 2, count), indent);
  }
  Cells titles;
  Cells rules;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    titles.push_back(table.columns[i].title);
    rules.emplace_back(widths[i], '-');
  }
  std::string out = RowLines(table, widths, titles, inset, /*is_title=*/true) +
                    RowLines(table, widths, rules, inset);
  for (const Table::Group& group : table.groups) {
    out += Wrapped(group.caption, std::string(indent, ' '));
    for (const Cells& row : group.rows) out += RowLines(table, widths, row, inset);
  }
  return out;
}

}  // namespace gtest_ctx::report
