#include "base/base64.h"

#include <openssl/evp.h>

#include <stdexcept>
#include <vector>

namespace gtest_ctx {
namespace {

const unsigned char* Unsigned(const std::string& bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

std::string ToBase64(const std::string& bytes) {
  std::vector<unsigned char> text(bytes.size() / 3 * 4 + 5);
  const int size = EVP_EncodeBlock(text.data(), Unsigned(bytes), static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + size};
}

std::string FromBase64(const std::string& text) {
  std::vector<unsigned char> bytes(text.size());
  const int padded = EVP_DecodeBlock(bytes.data(), Unsigned(text), static_cast<int>(text.size()));
  const int size = padded - int{text.ends_with('=')} - int{text.ends_with("==")};
  if (size < 0) throw std::invalid_argument("not base64");
  return {bytes.begin(), bytes.begin() + size};
}

}  // namespace gtest_ctx
