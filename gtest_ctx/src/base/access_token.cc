#include "base/access_token.h"

#include <fmt/format.h>
#include <openssl/crypto.h>

#include "base/environment.h"
#include "base/secrets.h"
#include "base/text.h"

namespace gtest_ctx {

std::string ChooseToken() {
  std::string token = Environment(kTokenVariable);
  if (token.empty()) return RandomToken();
  if (PercentEncoded(token) == token) return token;
  throw BadInput(fmt::format("{} may hold only letters, digits and -._~", kTokenVariable));
}

bool HasToken(const HttpHeaders& headers, std::string_view parameter, const std::string& token) {
  const auto is_token = [&](std::string_view given) {
    return given.size() == token.size() &&
           CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0;
  };
  for (const auto& [name, value] : headers) {
    if (name == kTokenHeader && is_token(value)) return true;
    if (name != "authorization") continue;
    const std::string scheme = AsciiLower(value.substr(0, value.find(' ')));
    if ((scheme == "bearer" || scheme == "token") && is_token(Trim(value.substr(scheme.size())))) {
      return true;
    }
  }
  return is_token(parameter);
}

}  // namespace gtest_ctx
