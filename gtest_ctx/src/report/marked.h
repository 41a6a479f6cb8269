// A statement cut around the place that a judgement points at.
#ifndef GTEST_CTX_REPORT_MARKED_H_
#define GTEST_CTX_REPORT_MARKED_H_

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "gtest_ctx/assessment.h"

namespace gtest_ctx::report {

// Each part is printable. Cutting first keeps the mark in place when escapes change lengths.
struct Marked {
  std::string before;
  std::string marked;
  std::string after;
};

inline Marked Mark(std::string_view text, std::optional<Span> place) {
  const std::size_t offset = std::min(text.size(), place ? place->offset : text.size());
  const std::size_t length = std::min(text.size() - offset, place ? place->length : 0);
  const auto clean = [](std::string_view part) {
    return Printable(ReplaceAll(part, "\r\n", "\n"));
  };
  return {clean(text.substr(0, offset)), clean(text.substr(offset, length)),
          clean(text.substr(offset + length))};
}

// The part of a long statement that is near its place, which moves with it.
inline std::string AroundPlace(std::string_view text, std::optional<Span>& place,
                               std::size_t max_bytes, std::ptrdiff_t max_lines) {
  std::size_t start = 0;
  const bool is_long = text.size() > max_bytes || std::ranges::count(text, '\n') >= max_lines;
  if (is_long && place && place->offset < text.size()) {
    start = place->offset;
    for (std::ptrdiff_t lines = 0; start > 0 && place->offset - start < max_bytes / 2; --start) {
      if (text[start - 1] == '\n' && ++lines == max_lines / 2) break;
    }
    while (start < place->offset && (static_cast<unsigned char>(text[start]) & 0xC0U) == 0x80U)
      ++start;  // Within a character.
  }
  const std::string lead = start > 0 ? "…" : "";
  if (start > 0) place->offset = place->offset - start + lead.size();
  text.remove_prefix(start);
  std::size_t end = 0;
  for (std::ptrdiff_t lines = 0; end < std::min(text.size(), max_bytes); ++end) {
    if (text[end] == '\n' && ++lines == max_lines) break;
  }
  return lead + Abbreviate(text, end);
}

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_MARKED_H_
