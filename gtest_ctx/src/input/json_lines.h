// Files with one JSON object on each line.
#ifndef GTEST_CTX_INPUT_JSON_LINES_H_
#define GTEST_CTX_INPUT_JSON_LINES_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "gtest_ctx/error.h"
#include "input/source.h"

namespace gtest_ctx::input {

inline constexpr std::size_t kMaxJsonLineBytes = std::size_t{256} << 20U;

struct JsonLine {
  Json value;  // An object. An integer too big for 64 bits is a string of its digits.
  Location where;
};

// Reads a line at a time, so that the file can be a pipe or larger than memory.
//
//   JsonLines lines(file);
//   while (const std::optional<JsonLine> line = lines.Next()) ...
class JsonLines {
 public:
  // "-" is standard input. Throws BadInput when the file cannot be opened.
  explicit JsonLines(const std::filesystem::path& file);

  // Skips blank lines, and returns nothing at the end. Throws BadInput for a line that is not one
  // JSON object, or a file that cannot be read. Calling again goes on from the next line, if any.
  std::optional<JsonLine> Next();

 private:
  void DetectEncoding();
  int NextByte();
  std::string NextLine();

  Source source_;
  std::string ahead_;  // Read to detect the encoding; all of the file when that is UTF-16.
  std::size_t taken_ = 0;
  int line_ = 0;
  bool after_cr_ = false;
  bool ended_ = false;
};

// One line's object. Throws BadInput.
Json ParseJsonLine(std::string_view line, const Location& where);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_JSON_LINES_H_
