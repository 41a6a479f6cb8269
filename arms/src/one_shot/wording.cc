#include "arms/src/one_shot/wording.h"

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::arms {
namespace {

// The length of the first phrase that fits, with its two spaces, or 0.
std::size_t FittingPhrase(std::string_view phrases, const auto& fits) {
  for (const std::string& phrase : Split(phrases, '|')) {
    if (fits(' ' + phrase + ' ')) return phrase.size() + 2;
  }
  return 0;
}

}  // namespace

Wording::Wording(std::string_view text) {
  for (const char c : AsciiLower(ReplaceAll(text, "’", "")) + ' ') {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      words_ += c;
    } else if (c != '\'' && !words_.ends_with(' ')) {
      words_ += ' ';
    }
  }
}

bool Wording::StartsWith(std::string_view phrases) const { return After(phrases).words_ != words_; }

bool Wording::EndsWith(std::string_view phrases) const { return Before(phrases).words_ != words_; }

std::size_t Wording::EndOfLast(std::string_view phrases) const {
  std::size_t end = 0;
  for (const std::string& phrase : Split(phrases, '|')) {
    const std::size_t at = words_.rfind(' ' + phrase + ' ');
    if (at != std::string::npos) end = std::max(end, at + phrase.size() + 1);
  }
  return end;
}

Wording Wording::After(std::string_view phrases) const {
  Wording rest = *this;
  const auto opens = [&](const std::string& phrase) { return rest.words_.starts_with(phrase); };
  while (const std::size_t length = FittingPhrase(phrases, opens)) rest.words_.erase(0, length - 1);
  return rest;
}

Wording Wording::Before(std::string_view phrases) const {
  Wording rest = *this;
  const auto closes = [&](const std::string& phrase) { return rest.words_.ends_with(phrase); };
  while (const std::size_t length = FittingPhrase(phrases, closes)) {
    rest.words_.resize(rest.words_.size() - (length - 1));
  }
  return rest;
}

}  // namespace gtest_ctx::arms
