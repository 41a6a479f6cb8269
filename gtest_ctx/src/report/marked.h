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

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_MARKED_H_
