#include "arms/src/governed/namer.h"

#include <fmt/format.h>

#include <utility>

#include "base/hash.h"

namespace gtest_ctx::arms {
namespace {

bool IsAsciiDigit(char c) { return c >= '0' && c <= '9'; }

std::string Slug(std::string_view text) {
  std::string slug;
  for (const char c : text) {
    if (IsAsciiDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_') {
      slug += c;
    } else if (!slug.empty() && slug.back() != '_') {
      slug += '_';
    }
  }
  // A name in another script keeps its slug when others are added around it.
  if (slug.empty()) slug = "n" + ShortHash(text).substr(0, 6);
  return IsAsciiDigit(slug.front()) ? "_" + slug : slug;
}

}  // namespace

Namer::Namer(std::size_t max_size, std::set<std::string> reserved)
    : max_size_(max_size), taken_(std::move(reserved)) {}

std::string Namer::Claim(std::string_view wanted, std::string_view suffix) {
  const std::string slug = Slug(wanted);
  for (int n = 1;; ++n) {
    const std::string tail = n == 1 ? std::string(suffix) : fmt::format("_{}{}", n, suffix);
    std::string name = slug.substr(0, max_size_ - tail.size()) + tail;
    if (taken_.insert(name).second) return name;
  }
}

}  // namespace gtest_ctx::arms
