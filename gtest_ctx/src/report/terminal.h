// Lays text out in a terminal's columns. Whatever goes in comes out printable.
#ifndef GTEST_CTX_REPORT_TERMINAL_H_
#define GTEST_CTX_REPORT_TERMINAL_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "gtest_ctx/assessment.h"
#include "report/document.h"

namespace gtest_ctx::report {

inline constexpr std::size_t kTerminalWidth = 100;

// The columns that printable text takes.
std::size_t DisplayWidth(std::string_view text);

// Each function below returns whole lines.

// Wraps at spaces. The first line starts with `lead`, and the others under its end.
std::string Wrapped(std::string_view text, std::string_view lead = "");

// Keeps the text's own line breaks and spacing, and underlines `place` with carets.
std::string Verbatim(std::string_view text, std::size_t indent, std::optional<Span> place = {});

// Wraps titles and then cells, as far as it takes to fit. Rather than break a word, it continues
// with the later columns underneath.
std::string Tabulated(const Table& table, std::size_t indent);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_TERMINAL_H_
