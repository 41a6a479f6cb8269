#include "input/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <utility>

#include "base/text.h"
#include "input/text_file.h"

namespace gtest_ctx::input {
namespace {

constexpr int kMaxTitleLines = 100;

using Cells = std::vector<std::string>;

// Splits text with LF line ends into rows of cells.
class RowReader {
 public:
  RowReader(std::string_view text, char separator, Location start)
      : rest_(text), separator_(separator), where_(std::move(start)) {}

  bool done() const { return rest_.empty(); }
  const Location& where() const { return where_; }

  Cells Next() {
    Cells cells;
    do {
      cells.push_back(NextCell());
    } while (Skip(separator_));
    if (Skip('\n')) ++where_.line;
    return cells;
  }

 private:
  bool Skip(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view Take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view TakeToCellEnd() {
    return Take(rest_.find_first_of(std::string{separator_, '\n'}));
  }

  std::string NextCell() {
    while (Skip(' ')) {
    }
    if (!Skip('"')) return std::string(Trim(TakeToCellEnd()));
    std::string cell;
    while (true) {
      cell += Take(rest_.find('"'));
      if (!Skip('"')) throw BadInput(where_, "a quote opens here and never closes; close it");
      if (!Skip('"')) break;
      cell += '"';
    }
    if (std::string_view rest = TakeToCellEnd(); !Trim(rest).empty()) {
      // In a cell of one line this is a stray quote, as in Defog's files. In a longer one, several
      // rows may have run together.
      if (cell.find('\n') != std::string::npos) {
        throw BadInput(where_,
                       R"(text follows a cell's closing quote; write a quote inside as "")");
      }
      if (rest.ends_with('"')) rest.remove_suffix(1);
      cell += '"' + std::string(rest);
    }
    where_.line += static_cast<int>(std::ranges::count(cell, '\n'));
    return cell;
  }

  std::string_view rest_;
  char separator_;
  Location where_;
};

bool IsBlankCell(const std::string& cell) { return Trim(cell).empty(); }

Cells AsHeaders(Cells cells) {
  for (std::string& cell : cells) cell = AsciiLower(Trim(cell));
  // A cell under no header is most likely the rest of the cell before it.
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

struct HeaderRow {
  Cells written;
  Cells names;  // With each needed header under its first spelling.
  Cells missing;
  char separator = ',';
  Location where;
  std::string_view below;
};

HeaderRow TryAsHeaderRow(std::string_view line, char separator, const Cells& needed) {
  HeaderRow row;
  row.separator = separator;
  try {
    row.names = row.written = AsHeaders(RowReader(line, separator, {}).Next());
  } catch (const BadInput&) {
    row.missing = needed;  // A title, or the wrong separator.
    return row;
  }
  for (const std::string& header : needed) {
    const Cells spellings = Split(header, '|');
    auto found = std::ranges::find(row.names, spellings.front());
    if (found == row.names.end()) found = std::ranges::find_first_of(row.names, spellings);
    if (found == row.names.end()) {
      row.missing.push_back(header);
    } else {
      *found = spellings.front();
    }
  }
  return row;
}

HeaderRow FindHeaderRow(std::string_view text, const std::string& file, const Cells& needed) {
  std::optional<HeaderRow> best;
  for (int number = 1; number <= kMaxTitleLines && !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (Trim(line).empty()) continue;
    for (const char separator : {',', ';', '\t', '|'}) {
      HeaderRow row = TryAsHeaderRow(line, separator, needed);
      row.where = {file, number};
      row.below = text;
      if (!best || row.missing.size() < best->missing.size()) best = std::move(row);
    }
    if (best->missing.empty()) return *best;
  }
  const std::string headers = ReplaceAll(
      fmt::format("'{}'", fmt::join(best ? best->missing : needed, "', '")), "|", "' or '");
  throw BadInput(
      best ? best->where : Location{file},
      fmt::format("has no header for {}; name the columns in a row above the data", headers));
}

void RequireDistinctHeaders(const HeaderRow& header) {
  std::set<std::string_view> seen;
  for (const std::string& name : header.names) {
    if (!name.empty() && !seen.insert(name).second) {
      throw BadInput(header.where,
                     fmt::format("two columns are headed '{}'; rename one", Excerpt(name)));
    }
  }
}

bool HoldsNoData(const Cells& cells, const HeaderRow& header) {
  return std::ranges::all_of(cells, IsBlankCell) || AsHeaders(cells) == header.written ||
         cells == Cells{"```"};  // The end of a table pasted from Markdown.
}

}  // namespace

std::string CsvRow::operator[](std::string_view header) const {
  const auto found = cells.find(header);
  return found == cells.end() ? "" : found->second;
}

std::vector<CsvRow> ParseCsv(std::string_view text, const std::string& file,
                             const std::vector<std::string>& needed) {
  const std::string unix_text = WithUnixLineEnds(text);
  const HeaderRow header = FindHeaderRow(unix_text, file, needed);
  RequireDistinctHeaders(header);
  std::vector<CsvRow> rows;
  RowReader reader(header.below, header.separator, {file, header.where.line + 1});
  while (!reader.done()) {
    CsvRow row{{}, reader.where()};
    Cells cells = reader.Next();
    if (HoldsNoData(cells, header)) continue;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i < header.names.size()) {
        row.cells.emplace(header.names[i], std::move(cells[i]));
      } else if (!IsBlankCell(cells[i])) {
        throw BadInput(row.where,
                       fmt::format("has {} cells under {} headers; put a cell that holds "
                                   "the separator in double quotes, or name its column",
                                   cells.size(), header.names.size()));
      }
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace gtest_ctx::input
