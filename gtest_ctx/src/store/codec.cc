#include "store/codec.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/text_file.h"

namespace gtest_ctx::store {
namespace {

int LineOfSyntaxError(std::string_view text) {
  // With every value dropped, the parser builds nothing, however deep the text nests.
  const auto drop = [](int, Json::parse_event_t, Json&) { return false; };
  try {
    std::ignore = Json::parse(text, drop);
  } catch (const Json::parse_error& error) {
    const std::size_t before = std::max<std::size_t>(error.byte, 1) - 1;
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, before), '\n'));
  } catch (const Json::out_of_range&) {
    return 0;
  }
  return 0;
}

}  // namespace

void codec::Expect(bool holds, const char* shape) {
  if (!holds) throw Malformed(fmt::format("must be {}", shape));
}

void CheckFormat(const Json& json, const Location& where) {
  const Json& format = Member(json, "format");
  if (!format.is_number_integer() || format < 1) {
    throw Malformed(fmt::format("\"format\": must be {}", kFormat));
  }
  if (format > kFormat) {
    throw BadInput(where, fmt::format("has format {}, and this gtest_ctx reads up to format {}. "
                                      "Upgrade gtest_ctx.",
                                      Dump(format), kFormat));
  }
}

Json ReadDocument(const std::string& file, std::string_view fix) {
  const std::string text = input::ReadText(file);
  std::optional<Json> json = ParseJson(text);
  if (!json) {
    throw BadInput({file, LineOfSyntaxError(text)}, fmt::format("is not valid JSON. {}", fix));
  }
  try {
    CheckFormat(*json, {file});
  } catch (const Malformed& problem) {
    throw BadInput({file}, fmt::format("{}. {}", problem.what(), fix));
  }
  return std::move(*json);
}

}  // namespace gtest_ctx::store
