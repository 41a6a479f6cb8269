// A small HTTP client. It verifies TLS, obeys the usual proxy variables and follows no redirect,
// so a request's headers reach only the host that its URL names.
#ifndef GTEST_CTX_BASE_HTTP_H_
#define GTEST_CTX_BASE_HTTP_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "gtest_ctx/error.h"

namespace gtest_ctx {

struct Url {
  std::string scheme = {};  // "http" or "https".
  std::string user = {};    // Like the password, path and query, still percent-encoded.
  std::string password = {};
  std::string host = {};  // In lower case.
  std::string port = {};  // Empty for the scheme's own.
  std::string path = {};
  std::string query = {};

  std::string Authority() const;  // "host" or "host:port".
  std::string Text() const;
  // Without the parts that can hold a secret: user, password and query.
  std::string Shown() const;
};

// Nothing unless `text` is an http or https URL.
std::optional<Url> ParseUrl(const std::string& text);

// Escapes all but letters, digits and "-._~".
std::string PercentEncoded(std::string_view text);
std::string PercentDecoded(std::string_view text);

using HttpHeaders = std::map<std::string, std::string, std::less<>>;

struct HttpResponse {
  int status = 0;
  HttpHeaders headers = {};  // Names are in lower case.
  std::string body = {};
  std::chrono::microseconds elapsed = {};

  // The value, or "" when there is none. REQUIRES: `name` is in lower case.
  std::string Header(std::string_view name) const;
};

struct HttpRequest {
  std::string method = "POST";
  std::string url = {};
  HttpHeaders headers = {};
  std::string body = {};
  std::chrono::milliseconds timeout = std::chrono::minutes(10);  // For the whole exchange.
  std::size_t max_bytes = std::size_t{16} << 20;                 // Of the body, once unpacked.
  // Called as the body grows, with all that has come so far. Returning false ends the exchange
  // early and without error. What it throws, Send throws.
  std::function<bool(const HttpResponse& so_far)> on_data = {};

  std::string Header(std::string_view name) const;  // As HttpResponse::Header.
};

// No whole response came. The message quotes no URL or header, so the caller adds whose it was.
class HttpError : public Outage {
 public:
  enum class Kind {
    kInvalid,
    kUnreachable,
    kUntrusted,
    kBroken,
    kTimedOut,
    kTooLarge,
    kInterrupted
  };

  HttpError(Kind cause, const std::string& message) : Outage(message), kind_(cause) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// Thread-safe. Keeps as many connections open as were ever in use at once.
class HttpClient {
 public:
  HttpClient();
  ~HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;

  // Returns a response of any status. Throws HttpError.
  HttpResponse Send(const HttpRequest& request);

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

// Reads a header's date, such as "Wed, 21 Oct 2026 07:28:00 GMT".
std::optional<std::chrono::sys_seconds> ParseHttpDate(const std::string& text);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_HTTP_H_
