#include "model/sigv4.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <span>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "base/instant.h"
#include "base/text.h"

namespace gtest_ctx::model {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes Hmac(std::span<const unsigned char> key, std::string_view text) {
  Bytes digest(SHA256_DIGEST_LENGTH);
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
       reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(), nullptr);
  return digest;
}

}  // namespace

void SignForBedrock(HttpRequest& request, const Url& url, const AwsCredentials& credentials,
                    std::chrono::sys_seconds now) {
  const std::string stamp = ReplaceAll(ReplaceAll(FormatInstant(now), "-", ""), ":", "");
  request.headers.erase("authorization");  // An earlier attempt's.
  request.headers["host"] = url.Authority();
  request.headers["x-amz-date"] = stamp;
  if (!credentials.session_token.empty()) {
    request.headers["x-amz-security-token"] = credentials.session_token;
  }

  std::string lines;
  std::string names;
  for (const auto& [name, value] : request.headers) {
    std::vector<std::string> words = Split(value, ' ');  // A run of spaces is signed as one.
    std::erase(words, "");
    lines += fmt::format("{}:{}\n", name, fmt::join(words, " "));
    names += (names.empty() ? "" : ";") + name;
  }
  // The path is already encoded once, for the wire. What is signed is encoded again.
  std::vector<std::string> segments = Split(url.path, '/');
  for (std::string& segment : segments) segment = PercentEncoded(segment);
  const std::string canonical =
      fmt::format("{}\n{}\n\n{}\n{}\n{}", request.method, fmt::join(segments, "/"), lines, names,
                  Sha256(request.body));

  const std::string scope =
      fmt::format("{}/{}/bedrock/aws4_request", stamp.substr(0, 8), credentials.region);
  const std::string secret = "AWS4" + credentials.secret;
  Bytes key(secret.begin(), secret.end());
  for (const std::string& part : Split(scope, '/')) key = Hmac(key, part);
  const Bytes signature =
      Hmac(key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", stamp, scope, Sha256(canonical)));
  request.headers["authorization"] =
      fmt::format("AWS4-HMAC-SHA256 Credential={}/{}, SignedHeaders={}, Signature={:02x}",
                  credentials.key_id, scope, names, fmt::join(signature, ""));
}

}  // namespace gtest_ctx::model
