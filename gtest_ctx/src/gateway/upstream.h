// Addresses an agent's request to its provider, with the real key.
#ifndef GTEST_CTX_GATEWAY_UPSTREAM_H_
#define GTEST_CTX_GATEWAY_UPSTREAM_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/http.h"
#include "base/secrets.h"
#include "gateway/exchange.h"
#include "gateway/operation.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::gateway {

struct UpstreamRequest {
  HttpRequest http;
  Url url;
  Secrets secrets;
  std::string key_variable;  // What to check when the key is refused.
};

// Throws BadInput for a missing key or a bad address.
UpstreamRequest ForProvider(const Operation& operation, const HttpRequest& from_agent,
                            std::string body);

// The model that the last of these chats called, at its provider's address. Throws BadInput.
std::optional<ModelSpec> ModelCalledIn(std::span<const Exchange> exchanges);

// Without those that concern one connection, or carry a credential.
HttpHeaders HeadersToPassOn(HttpHeaders headers);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_UPSTREAM_H_
