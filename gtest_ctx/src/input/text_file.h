// Text files as people really save them.
#ifndef GTEST_CTX_INPUT_TEXT_FILE_H_
#define GTEST_CTX_INPUT_TEXT_FILE_H_

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "gtest_ctx/error.h"

namespace gtest_ctx::input {

inline constexpr std::size_t kMaxTextBytes = std::size_t{2} << 30U;
inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// The file as UTF-8 with no byte order mark; "-" is standard input. Reads UTF-8, and UTF-16
// that has a mark, and throws BadInput for anything else. Line ends are left alone.
std::string ReadText(const std::filesystem::path& file, std::size_t max_bytes = kMaxTextBytes);

// The same for bytes already read from `file`.
std::string DecodeText(std::string bytes, const std::string& file);

// Whether a file that starts with these two bytes needs DecodeText, to convert or refuse it.
bool StartsWideText(std::string_view bytes);

// Throws BadInput unless `text`, which starts at `where`, is UTF-8 with no NUL.
void RequireUtf8(std::string_view text, Location where);

// With CRLF and CR turned into LF.
std::string WithUnixLineEnds(std::string_view text);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_TEXT_FILE_H_
