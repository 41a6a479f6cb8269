// Keeps keys out of messages and replies, even when a server echoes one.
#ifndef GTEST_CTX_MODEL_SECRETS_H_
#define GTEST_CTX_MODEL_SECRETS_H_

#include <string>
#include <vector>

#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx::model {

class Secrets {
 public:
  void Add(const std::string& secret);

  // For an error message. Scrub before shortening, or the start of a key could remain.
  std::string Scrub(std::string text) const;
  // For a model's reply. Spares stand-in keys such as "ollama", which are ordinary words.
  void ScrubReply(Json& reply) const;

 private:
  std::vector<std::string> spellings_;
};

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_SECRETS_H_
