#include "input/text_file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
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

bool HasUtf16Mark(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

bool StartsWithNul(std::string_view bytes) { return bytes.substr(0, 2).find('\0') < 2; }

// iconv takes the byte order from the mark, and drops the mark.
std::string FromUtf16(std::string bytes, const std::string& file) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t unused = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw BadInput({file}, "is UTF-16, which this system cannot convert; save it as UTF-8");
  }
  iconv(converter, &in, &unread, &out, &unused);
  iconv_close(converter);
  text.resize(text.size() - unused);
  if (unread == 0) return text;
  throw BadInput({file, 1 + LineBreaksIn(text)},
                 "starts as UTF-16 but breaks off here; save it again as UTF-8");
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
  if (StartsWithNul(bytes)) {
    throw BadInput(
        {file},
        "has a NUL in its first two bytes, like UTF-16 with no byte order mark; save it as UTF-8");
  }
  std::string text = HasUtf16Mark(bytes) ? FromUtf16(std::move(bytes), file) : std::move(bytes);
  std::size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(kUtf8Mark)) start += kUtf8Mark.size();
  text.erase(0, start);
  RequireUtf8(text, {file, 1});
  return text;
}

bool StartsWideText(std::string_view bytes) { return HasUtf16Mark(bytes) || StartsWithNul(bytes); }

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
