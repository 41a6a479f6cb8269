#include "audit/plain_words.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace gtest_ctx::audit {

std::vector<std::string> PlainWords(std::string_view text) {
  std::string spaced = ReplaceAll(std::string(text) + ' ', ". ", " ");
  const auto separates = [](unsigned char c) {
    return c < 0x80 && std::isalnum(c) == 0 && c != '.' && c != '-' && c != '_';
  };
  std::ranges::replace_if(spaced, separates, ' ');
  std::vector<std::string> words = Split(spaced, ' ');
  std::erase(words, "");
  return words;
}

}  // namespace gtest_ctx::audit
