#include "input/text_file.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "input/source.h"

namespace gtest_ctx::input {
namespace {

using std::string_view_literals::operator""sv;

struct Signature {
  std::string_view start;
  std::string_view problem;
};

constexpr std::array kForeignSignatures = {
    Signature{"\xFF\xFE\0\0"sv, "is UTF-32; save it as UTF-8"},
    Signature{"\0\0\xFE\xFF"sv, "is UTF-32; save it as UTF-8"},
    Signature{"\x1F\x8B", "is compressed with gzip; unpack it first"},
    Signature{"PK\x03\x04", "is a zip archive or a workbook; unpack it, or save it as UTF-8 text"},
    Signature{"\xD0\xCF\x11\xE0", "is an Office document; save it as UTF-8 text"},
    Signature{"PGDMP\x01", "is a pg_dump archive; turn it into SQL with pg_restore -f"},
    Signature{"SQLite format 3\0"sv, "is a SQLite database, not text"},
};

int LineBreaksIn(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

std::string FromUtf16(std::string_view bytes, const std::string& file) {
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.front() == '\0';
  const auto take_unit = [&]() -> utf8proc_int32_t {
    if (bytes.size() < 2) return -1;
    const int first = static_cast<unsigned char>(bytes[0]);
    const int second = static_cast<unsigned char>(bytes[1]);
    bytes.remove_prefix(2);
    return big_endian ? first * 256 + second : second * 256 + first;
  };
  std::string text;
  while (!bytes.empty()) {
    utf8proc_int32_t code = take_unit();
    if (code >= 0xD800 && code < 0xDC00) {
      const utf8proc_int32_t low = take_unit() - 0xDC00;
      if (low >= 0 && low < 0x400) code = 0x10000 + (code - 0xD800) * 0x400 + low;
    }
    if (code < 0 || !utf8proc_codepoint_valid(code)) {
      throw BadInput({file, 1 + LineBreaksIn(text)},
                     "starts as UTF-16 but breaks off here; save it again as UTF-8");
    }
    std::array<utf8proc_uint8_t, 4> encoded{};
    const utf8proc_ssize_t length = utf8proc_encode_char(code, encoded.data());
    text.append(encoded.begin(), encoded.begin() + length);
  }
  return text;
}

}  // namespace

std::string ReadText(const std::filesystem::path& file, std::size_t max_bytes) {
  Source source(file);
  std::string bytes;
  source.AppendRest(bytes, max_bytes);
  return DecodeText(std::move(bytes), source.name());
}

std::string DecodeText(std::string bytes, const std::string& file) {
  for (const Signature& signature : kForeignSignatures) {
    if (bytes.starts_with(signature.start)) throw BadInput({file}, std::string(signature.problem));
  }
  std::string text = StartsWideText(bytes) ? FromUtf16(bytes, file) : std::move(bytes);
  std::size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(kUtf8Mark)) start += kUtf8Mark.size();
  text.erase(0, start);
  RequireUtf8(text, {file, 1});
  return text;
}

bool StartsWideText(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         (bytes.size() >= 2 && (bytes[0] == '\0' || bytes[1] == '\0'));
}

void RequireUtf8(std::string_view text, Location where) {
  const std::size_t at = std::min(text.find('\0'), FindNotUtf8(text));
  if (at == std::string_view::npos) return;
  const auto byte = static_cast<unsigned char>(text[at]);
  where.line += LineBreaksIn(text.substr(0, at));
  if (byte == 0) throw BadInput(where, "holds a NUL byte, so is not text; save it as UTF-8");
  throw BadInput(where, fmt::format("is not UTF-8 (byte 0x{:02X}), but perhaps Windows-1252 or "
                                    "another older encoding; save it as UTF-8",
                                    byte));
}

std::string WithUnixLineEnds(std::string_view text) {
  std::string converted = ReplaceAll(text, "\r\n", "\n");
  std::ranges::replace(converted, '\r', '\n');
  return converted;
}

}  // namespace gtest_ctx::input
