// Small operations on UTF-8 text.
#ifndef GTEST_CTX_BASE_TEXT_H_
#define GTEST_CTX_BASE_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx {

std::string_view Trim(std::string_view text);
std::string AsciiLower(std::string_view text);
std::string AsciiUpper(std::string_view text);
std::size_t FindNotUtf8(std::string_view text);  // The first such byte, or npos.
std::vector<std::string> Split(std::string_view text, char separator);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

// At most `max_bytes` of `text`, cut between characters, followed by "…" when it was cut.
std::string Abbreviate(std::string_view text, std::size_t max_bytes);

// Escapes what could move a terminal's cursor, reorder its text or break an XML file: control
// characters other than newline and tab, direction overrides, and bytes that are not UTF-8.
std::string Printable(std::string_view text);

// Puts a backslash into whatever a CI service would obey in a log: a line that starts with "::"
// (GitHub), "##[" (GitHub and Azure), "##vso[" and "##teamcity[". Apply it after wrapping.
std::string WithoutCiCommands(std::string_view text);

// Printable, on one line and abbreviated.
std::string Excerpt(std::string_view text, std::size_t max_bytes = 200);

// "273,667"
std::string Grouped(std::int64_t number);
// "1 turn", "1,200 turns"
std::string Counted(std::int64_t number, std::string_view noun);

// The choice that `word` is most likely a slip for, or "" when none is near.
std::string Nearest(std::string_view word, const std::vector<std::string>& choices);
// " (did you mean 'x'?)" or "".
std::string DidYouMean(std::string_view word, const std::vector<std::string>& choices);

// `word` as a POSIX shell would need it typed, for commands that messages suggest.
std::string ShellQuoted(std::string_view word);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_TEXT_H_
