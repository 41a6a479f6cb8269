#include "base/hash.h"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

namespace gtest_ctx {

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string ShortHash(std::string_view bytes) { return Sha256(bytes).substr(0, 16); }

}  // namespace gtest_ctx
