// Where YAML or yaml-cpp would lose part of a file, refuse a good one or take for ever.
// Debian's other parsers change text in silence: libyaml 0.2.5 takes U+2028 for a line end, and
// libfyaml 0.7.12 drops a blank line from a folded block and adds a NUL.
#ifndef GTEST_CTX_INPUT_YAML_QUIRKS_H_
#define GTEST_CTX_INPUT_YAML_QUIRKS_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace gtest_ctx::input {

// yaml-cpp lets a quote run to the end of a file whose last line is blank, and so swallows all
// that follows a forgotten one. A closing comment makes that an error.
std::string WithClosingComment(std::string text);

// yaml-cpp refuses {ask: How many?}, which is valid. So it gets the text with a stand-in byte for
// each question mark that is no part of the syntax.
std::string HideQuestionMarks(std::string text);
std::string ShowQuestionMarks(std::string text);

// yaml-cpp scans to the end of a [ or { before it reports the start, so absurd nesting must be
// found first. 0 when there is none.
int LineOfRunawayBracket(std::string_view text);

// YAML forbids them, and yaml-cpp takes one for the end of the file. Throws BadInput.
void RefuseControlCharacters(std::string_view text, const std::string& file);

// yaml-cpp turns the escapes \_ and \N into one byte of Latin-1.
std::string WithEscapesAsUtf8(std::string_view scalar);

// Whether `scalar`, with which `source` starts, is a sentence that goes on, as in "order #5".
bool IsCutAtNumberSign(std::string_view scalar, std::string_view source);

// How to mend what yaml-cpp calls `problem`, at `offset` in `text`.
std::string_view SyntaxAdvice(std::string_view problem, std::string_view text, std::size_t offset);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_YAML_QUIRKS_H_
