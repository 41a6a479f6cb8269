#include "accuracy/reply/passage.h"

#include <algorithm>

namespace gtest_ctx::accuracy {
namespace {

// In tokens. A longer sentence is cut at a comma, and one with no comma after three times this.
constexpr int kLongSentence = 100;

bool IsRule(const Tokens& t, Extent line) {
  for (int i = line.begin; i < line.end; ++i) {
    if (!t[i].In("| - : + =")) return false;
  }
  return t.AnyIn(line.begin, line.end, "-");
}

bool IsBoldTitle(const Tokens& t, Extent line) {
  for (int i = line.begin; i < line.end; ++i) {
    if (!t[i].bold && !t[i].is_symbol()) return false;
  }
  return !t[line.end - 1].In(". ! |");
}

// The length of a marker such as "3.", "3)" or "(3)" that is part of a count, or 0.
int NumberMarker(const Tokens& t, int i, int& count) {
  const int digits = t[i].text == "(" ? i + 1 : i;
  const bool shaped =
      t[digits + 1].In(". )") && !t[digits + 2].touches() && t[digits + 2].text != "\n";
  if (!shaped || !t[digits].is_digits() || t[digits].text.size() > 4) return 0;
  const int number = std::stoi(t[digits].text);
  int next_line = digits;
  while (t[next_line++].text != "\n" && next_line < digits + kLongSentence) {
  }
  const bool goes_on = t.Has(next_line, std::to_string(number + 1) + " .|)");
  if (number != 1 && number != count + 1 && !goes_on) return 0;
  count = number;
  return digits + 2 - i;
}

}  // namespace

Passage::Passage(std::string_view text)
    : tokens_(text),
      figures_(FindFigures(tokens_)),
      places_(static_cast<std::size_t>(tokens_.size()) + 1) {
  FindLines();
  DropMarkers();
  for (const Figure& figure : figures_) {
    for (int i = figure.begin; i < figure.end; ++i)
      places_[static_cast<std::size_t>(i)].figure = &figure;
  }
  for (std::size_t line = 0; line < lines_.size(); ++line) FindClauses(line);
  for (Figure& figure : figures_) {
    const Extent header = HeaderOf(figure.begin);
    const bool numbers_rows =
        header.end == header.begin + 1 && tokens_[header.begin].In("# rank no");
    if (figure.is_number() && numbers_rows && place(figure.begin).cell <= 1)
      figure.kind = Figure::Kind::kLabel;
  }
  keywords_ = Keywords({0, tokens_.size()});
  for (int i = 0; i < tokens_.size(); ++i) by_text_[tokens_[i].text].push_back(i);
}

void Passage::FindLines() {
  const Tokens& t = tokens_;
  int count = 0;
  for (int begin = 0, end = 0; begin <= t.size(); begin = ++end) {
    while (t[end].text != "\n") ++end;
    Line line{.extent = {begin, end}, .indent = t[begin].spaces, .block = lines_.size()};
    if (IsRule(t, line.extent)) {
      if (!lines_.empty() && lines_.back().kind == Line::Kind::kRow)
        lines_.back().kind = Line::Kind::kHeader;
      continue;
    }
    if (begin == end) continue;
    while (t[line.extent.begin].In("# >") &&
           (t[line.extent.begin + 1].text == "#" || !t[line.extent.begin + 1].touches())) {
      ++line.extent.begin;
    }
    const int first = line.extent.begin;
    const int marker =
        t[first].In("- * + • ◦ ·") && !t[first + 1].touches() ? 1 : NumberMarker(t, first, count);
    line.extent.begin += marker;
    if (marker > 0) line.kind = Line::Kind::kItem;
    line.is_numbered = marker > 1;
    line.is_heading =
        marker == 0 && (t[begin].text == "#" || IsBoldTitle(t, line.extent)) && end < t.size();
    if (marker == 0 && t.AnyIn(begin, end, "|")) line.kind = Line::Kind::kRow;
    if (!lines_.empty() && line.is_record()) {
      const Line& above = lines_.back();
      const bool parted = line.kind == Line::Kind::kRow && t[begin - 2].text == "\n";
      if (!parted && (above.kind == line.kind || above.kind == Line::Kind::kHeader))
        line.block = above.block;
    }
    lines_.push_back(line);
  }
  if (lines_.empty()) lines_.emplace_back();
}

void Passage::DropMarkers() {
  const Tokens& t = tokens_;
  std::set<int> markers;
  for (const Line& line : lines_) {
    for (int i = line.extent.begin - 1; t[i].text != "\n"; --i) markers.insert(i);
    // Within a line, a list starts after a colon: "They are: 1) Leeds, 2) Porto".
    int count = 0;
    for (int i = line.extent.begin; i < line.extent.end; ++i) {
      if (count == 0 && t[i - 1].text != ":" && line.kind != Line::Kind::kItem) continue;
      const int length = t[i].touches() ? 0 : NumberMarker(t, i, count);
      if (length == 0) continue;
      if (count > 1 || t.AnyIn(i + length, std::min(line.extent.end, i + kLongSentence), "2"))
        markers.insert(i + length - 2);
    }
  }
  std::erase_if(figures_, [&](const Figure& figure) { return markers.contains(figure.begin); });
}

void Passage::FindClauses(std::size_t line) {
  const Tokens& t = tokens_;
  const Extent extent = lines_[line].extent;
  const auto at = [&](int i) -> Place& { return places_[static_cast<std::size_t>(i)]; };
  int sentence = extent.begin;
  int clause = extent.begin;
  for (int i = extent.begin; i <= extent.end; ++i) {
    at(i).line = line;
    at(i).cell = static_cast<int>(lines_[line].bars.size());
    if (t[i].text == "|") lines_[line].bars.push_back(i);
    if (at(i).figure != nullptr && (at(i).figure->begin != i || i - sentence <= 3 * kLongSentence))
      continue;
    const bool is_long = i - sentence > (t[i].In(", ;") ? 1 : 3) * kLongSentence;
    const bool stop =
        is_long || t[i].In("| \n") ||
        (t[i].In(". ! ?") && !t.JoinedAt(i) && !t[i - 1].In("vs approx st mr mrs ms dr"));
    if (stop || t[i].In(", ; ( ) — and but while whereas with although though")) {
      for (int j = clause; j <= i; ++j) at(j).clause = {clause, i};
      clause = i + 1;
    }
    if (stop) {
      for (int j = sentence; j <= i; ++j) at(j).sentence = {sentence, i};
      sentence = i + 1;
    }
  }
}

const Place& Passage::place(int token) const {
  return places_[static_cast<std::size_t>(std::clamp(token, 0, tokens_.size()))];
}

Extent CellOf(const Line& row, int cell) {
  const auto index = static_cast<std::size_t>(cell);
  if (index > row.bars.size()) return {};
  return {index == 0 ? row.extent.begin : row.bars[index - 1] + 1,
          index == row.bars.size() ? row.extent.end : row.bars[index]};
}

Extent RowLabel(const Line& row) {
  if (row.kind != Line::Kind::kRow || row.bars.empty()) return {};
  return CellOf(row, row.bars.front() == row.extent.begin ? 1 : 0);
}

const Line* Passage::Introduction(int token) const {
  const std::size_t first = line(token).block;
  if (first == 0) return nullptr;
  const Line& above = lines_[first - 1];
  const bool leads_on = above.is_heading || tokens_[above.extent.end - 1].text == ":";
  return above.kind == Line::Kind::kProse && leads_on ? &above : nullptr;
}

bool Passage::HasAny(std::string_view words) const {
  while (true) {
    const std::size_t space = words.find(' ');
    if (by_text_.contains(words.substr(0, space))) return true;
    if (space == std::string_view::npos) return false;
    words.remove_prefix(space + 1);
  }
}

std::span<const int> Passage::PlacesOf(std::string_view text) const {
  const auto found = by_text_.find(text);
  return found == by_text_.end() ? std::span<const int>() : found->second;
}

Extent Passage::HeaderOf(int token) const {
  const Line& header = lines_[line(token).block];
  if (line(token).kind != Line::Kind::kRow || header.kind != Line::Kind::kHeader) return {};
  return CellOf(header, place(token).cell);
}

std::set<std::string> Passage::Keywords(Extent extent) const {
  std::set<std::string> stems;
  for (int i = extent.begin; i < extent.end; ++i) {
    if (tokens_[i].is_word() && place(i).figure == nullptr && !IsFunctionWord(tokens_[i])) {
      stems.insert(Stem(tokens_[i].text));
    }
  }
  return stems;
}

}  // namespace gtest_ctx::accuracy
