#include "input/json_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "base/text.h"
#include "input/text_file.h"

namespace gtest_ctx::input {
namespace {

template <typename Integer>
bool Overflows(std::string_view number) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  return error == std::errc::result_out_of_range && end == number.data() + number.size();
}

// The length of the string, number or other character that `text` starts with.
std::size_t JsonTokenLength(std::string_view text) {
  if (text.front() != '"') {
    return std::clamp<std::size_t>(text.find_first_not_of("0123456789+-.eE"), 1, text.size());
  }
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// What the JSON library would silently lose.
struct JsonScan {
  std::string exact;     // The text, with integers that it would round put in quotes.
  std::size_t keys = 0;  // Of the outermost object, repeats included.
  int deepest = 0;
};

JsonScan ScanJson(std::string_view text) {
  JsonScan scan;
  int depth = 0;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, JsonTokenLength(text));
    text.remove_prefix(token.size());
    if (token == "{" || token == "[") scan.deepest = std::max(scan.deepest, ++depth);
    if (token == "}" || token == "]") --depth;
    if (token == ":" && depth == 1) ++scan.keys;
    const bool too_big =
        token.front() == '-' ? Overflows<std::int64_t>(token) : Overflows<std::uint64_t>(token);
    const std::string_view quote = too_big ? "\"" : "";
    scan.exact.append(quote).append(token).append(quote);
  }
  return scan;
}

}  // namespace

Json ParseJsonLine(std::string_view line, const Location& where) {
  const JsonScan scan = ScanJson(line);
  if (scan.deepest > kMaxJsonDepth) {
    throw BadInput(where, fmt::format("nests deeper than the limit of {} levels", kMaxJsonDepth));
  }
  Json value = Json::parse(scan.exact, nullptr, /*allow_exceptions=*/false);
  if (!value.is_object()) {
    throw BadInput(where, fmt::format("is not {}; write one whole {{...}} on each line. Found: {}",
                                      value.is_discarded() ? "valid JSON" : "a JSON object",
                                      Excerpt(line, 80)));
  }
  if (value.size() != scan.keys) throw BadInput(where, "has a duplicate key; keep one");
  return value;
}

JsonLines::JsonLines(const std::filesystem::path& file) : source_(file) {}

std::optional<JsonLine> JsonLines::Next() {
  while (!ended_) {
    ended_ = true;  // Stays so if reading throws, so that a caller who carries on comes to an end.
    if (line_ == 0) DetectEncoding();
    const std::string line = NextLine();
    const Location where{source_.name(), line_};
    std::string_view text = line;
    // Files that were joined have byte order marks in the middle.
    while (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
    RequireUtf8(text, where);
    if (!Trim(text).empty()) return JsonLine{ParseJsonLine(text, where), where};
  }
  return std::nullopt;
}

void JsonLines::DetectEncoding() {
  for (int byte = 0; ahead_.size() < 2 && (byte = source_.Get()) != EOF;) {
    ahead_ += static_cast<char>(byte);
  }
  if (!StartsWideText(ahead_)) return;
  source_.AppendRest(ahead_, kMaxTextBytes);
  ahead_ = DecodeText(std::move(ahead_), source_.name());
}

int JsonLines::NextByte() {
  return taken_ < ahead_.size() ? static_cast<unsigned char>(ahead_[taken_++]) : source_.Get();
}

std::string JsonLines::NextLine() {
  ++line_;
  std::string line;
  int byte = NextByte();
  if (after_cr_ && byte == '\n') byte = NextByte();
  for (; byte != EOF && byte != '\n' && byte != '\r'; byte = NextByte()) {
    if (line.size() == kMaxJsonLineBytes) {
      throw BadInput({source_.name(), line_},
                     fmt::format("is longer than the limit of {} MiB", kMaxJsonLineBytes >> 20U));
    }
    line += static_cast<char>(byte);
  }
  after_cr_ = byte == '\r';
  ended_ = byte == EOF;
  return line;
}

}  // namespace gtest_ctx::input
