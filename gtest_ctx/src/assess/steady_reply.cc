#include "assess/steady_reply.h"

#include <algorithm>
#include <cstddef>

#include "audit/plain_words.h"

namespace gtest_ctx::assess {

SteadyReply::SteadyReply(const std::string& reply) : words_(audit::PlainWords(reply)) {}

bool SteadyReply::AllowFor(const std::optional<std::string>& control) {
  const std::vector<std::string> words = audit::PlainWords(control.value_or(""));
  if (!control || words.size() != words_.size()) return false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] != words_[i]) words_[i].clear();
  }
  return true;
}

bool SteadyReply::Matches(const std::optional<std::string>& reply) const {
  return reply && std::ranges::equal(words_, audit::PlainWords(*reply),
                                     [](const std::string& steady, const std::string& word) {
                                       return steady.empty() || steady == word;
                                     });
}

}  // namespace gtest_ctx::assess
