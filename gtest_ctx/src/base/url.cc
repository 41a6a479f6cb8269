#include <curl/curl.h>
#include <fmt/format.h>

#include "base/http.h"
#include "base/text.h"

namespace gtest_ctx {

std::string Url::Authority() const { return port.empty() ? host : host + ":" + port; }

std::string Url::Text() const {
  const std::string login = user.empty() && password.empty() ? "" : user + ":" + password + "@";
  return scheme + "://" + login + Authority() + path + (query.empty() ? "" : "?" + query);
}

std::string Url::Shown() const { return scheme + "://" + Authority() + path; }

std::optional<Url> ParseUrl(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl_url_get(parsed.get(), which, &value, CURLU_NO_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owner(value, curl_free);
    return std::string(value == nullptr ? "" : value);
  };
  Url url{.scheme = part(CURLUPART_SCHEME),
          .user = part(CURLUPART_USER),
          .password = part(CURLUPART_PASSWORD),
          .host = AsciiLower(part(CURLUPART_HOST)),
          .port = part(CURLUPART_PORT),
          .path = part(CURLUPART_PATH),
          .query = part(CURLUPART_QUERY)};
  if (url.scheme != "http" && url.scheme != "https") return std::nullopt;
  return url;
}

std::string PercentEncoded(std::string_view text) {
  constexpr std::string_view kUnreserved =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
  std::string encoded;
  for (const char letter : text) {
    if (kUnreserved.find(letter) != std::string_view::npos) {
      encoded += letter;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
  }
  return encoded;
}

std::string PercentDecoded(std::string_view text) {
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, std::string(text).c_str(), 0, &size), curl_free);
  return decoded ? std::string(decoded.get(), static_cast<std::size_t>(size)) : "";
}

}  // namespace gtest_ctx
