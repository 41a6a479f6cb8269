// Keeps keys out of messages and replies, even when a server or a program echoes one.
#ifndef GTEST_CTX_BASE_SECRETS_H_
#define GTEST_CTX_BASE_SECRETS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx {

class Secrets {
 public:
  // The credentials in this process's environment, and those given to RememberSecrets.
  static Secrets Known();

  void Add(const std::string& secret);
  // Takes a variable or a header: its value if the name is a credential's, and any password or key
  // in a URL that it holds.
  void AddSetting(std::string_view name, const std::string& value);

  // For an error message. Scrub before shortening, or the start of a key could remain.
  std::string Scrub(std::string text) const;
  // For a reply or a result. Spares stand-in keys such as "ollama", which are ordinary words.
  void ScrubReply(std::string& reply) const;
  void ScrubReply(Json& reply) const;

 private:
  std::vector<std::string> spellings_;
};

// For a setting that is handed to another program. Thread-safe.
void RememberSecrets(std::string_view name, const std::string& value);

// 48 hexadecimal digits that nobody can guess.
std::string RandomToken();

// The Excerpt of what another program said.
std::string ScrubbedExcerpt(std::string_view text, std::size_t max_bytes = 200);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_SECRETS_H_
