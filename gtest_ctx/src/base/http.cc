#include "base/http.h"

#include <curl/curl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "base/environment.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace gtest_ctx {
namespace {

using CurlHandle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

constexpr long kConnectSeconds = 20;

std::string ValueOf(const HttpHeaders& headers, std::string_view name) {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

CurlList HeaderLines(const HttpHeaders& headers) {
  // Without "Expect:", curl waits for the server's permission before it sends a large body.
  CurlList lines(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const auto& [name, value] : headers) {
    const std::string line = name + ": " + value;
    if (line.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
      throw HttpError(HttpError::Kind::kInvalid,
                      fmt::format("the header {} holds a line break", Excerpt(name, 40)));
    }
    curl_slist_append(lines.get(), line.c_str());
  }
  return lines;
}

// libcurl reads the proxy variables itself, except HTTP_PROXY in capitals, and none of these
// others.
void ApplyVariables(CURL* handle, std::string_view url) {
  const auto apply = [&](CURLoption option, const std::string& variable) {
    const std::string value = Environment(variable);
    if (!value.empty()) curl_easy_setopt(handle, option, value.c_str());
  };
  if (url.starts_with("http:")) {
    if (Environment("http_proxy").empty()) apply(CURLOPT_PROXY, "HTTP_PROXY");
    return;
  }
  // A bundled libcurl names a file of the system that built it, and trusts nothing without it.
  const char* built_in = nullptr;
  curl_easy_getinfo(handle, CURLINFO_CAINFO, &built_in);
  if (built_in != nullptr && ::access(built_in, F_OK) != 0) {
    curl_easy_setopt(handle, CURLOPT_CAINFO, nullptr);
  }
  apply(CURLOPT_CAINFO, "CURL_CA_BUNDLE");
  apply(CURLOPT_CAINFO, "SSL_CERT_FILE");
  apply(CURLOPT_CAPATH, "SSL_CERT_DIR");
}

// One request and its response.
class Transfer {
 public:
  explicit Transfer(const HttpRequest& request)
      : request_(request), header_lines_(HeaderLines(request.headers)) {}

  HttpResponse Run(CURL* handle) {
    Configure(handle);
    const auto start = std::chrono::steady_clock::now();
    const CURLcode code = curl_easy_perform(handle);
    response_.elapsed = std::chrono::duration_cast<std::chrono::microseconds>(
        std::chrono::steady_clock::now() - start);
    curl_easy_reset(handle);  // Forgets the pointers to this object, and keeps the connection.
    if (thrown_) std::rethrow_exception(thrown_);
    if (code != CURLE_OK && !ended_early_) throw Explain(code);
    return std::move(response_);
  }

 private:
  void Configure(CURL* handle) {
    handle_ = handle;
    curl_easy_setopt(handle, CURLOPT_URL, request_.url.c_str());
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    if (request_.method == "POST" || !request_.body.empty()) {
      curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request_.body.c_str());
      curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE,
                       static_cast<curl_off_t>(request_.body.size()));
    }
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, header_lines_.get());
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "gtest_ctx");
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, detail_.data());
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, &Transfer::OnHeader);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, this);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, &Transfer::OnBody);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, this);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, &Transfer::OnProgress);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    ApplyVariables(handle, request_.url);
  }

  static std::size_t OnHeader(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    const std::string_view line(data, size);
    transfer.header_bytes_ += size;
    if (line.starts_with("HTTP/")) {
      long status = 0;
      curl_easy_getinfo(transfer.handle_, CURLINFO_RESPONSE_CODE, &status);
      transfer.response_ = {.status = static_cast<int>(status)};
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      transfer.response_.headers[AsciiLower(line.substr(0, colon))] = Trim(line.substr(colon + 1));
    }
    return transfer.header_bytes_ > kMaxHeaderBytes ? 0 : size;
  }

  static std::size_t OnBody(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    const HttpRequest& request = transfer.request_;
    if (transfer.response_.body.size() + size > request.max_bytes) return 0;
    try {
      transfer.response_.body.append(data, size);
      transfer.ended_early_ = request.on_data && !request.on_data(transfer.response_);
    } catch (...) {  // An exception must not pass through libcurl.
      transfer.thrown_ = std::current_exception();
    }
    return transfer.ended_early_ || transfer.thrown_ ? 0 : size;
  }

  // libcurl calls this at least once a second.
  static int OnProgress(void* /*self*/, curl_off_t /*to_receive*/, curl_off_t /*received*/,
                        curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    return Interrupted() ? 1 : 0;
  }

  HttpError Explain(CURLcode code) const {
    using Kind = HttpError::Kind;
    const std::string detail = Excerpt(detail_[0] == 0 ? curl_easy_strerror(code) : detail_.data());
    switch (code) {
      case CURLE_ABORTED_BY_CALLBACK:
        return {Kind::kInterrupted, "interrupted"};
      case CURLE_WRITE_ERROR:
        return {Kind::kTooLarge,
                fmt::format("the reply is too large: the limit is {} bytes",
                            Grouped(static_cast<std::int64_t>(request_.max_bytes)))};
      case CURLE_OPERATION_TIMEDOUT:
        return {Kind::kTimedOut,
                fmt::format("timed out after {:.1f} s",
                            std::chrono::duration<double>(response_.elapsed).count())};
      case CURLE_URL_MALFORMAT:
      case CURLE_UNSUPPORTED_PROTOCOL:
        return {Kind::kInvalid, "the address is not HTTP's, or the server does not speak HTTP"};
      case CURLE_COULDNT_RESOLVE_PROXY:  // libcurl's own words can quote the proxy's password.
        return {Kind::kUnreachable, "cannot find the proxy; check HTTPS_PROXY and HTTP_PROXY"};
      case CURLE_COULDNT_RESOLVE_HOST:
      case CURLE_COULDNT_CONNECT:
        return {Kind::kUnreachable, "cannot connect: " + detail};
      case CURLE_PEER_FAILED_VERIFICATION:
      case CURLE_SSL_CACERT_BADFILE:
        return {Kind::kUntrusted, "its TLS certificate cannot be verified (" + detail +
                                      "); to trust a private authority, set SSL_CERT_FILE"};
      case CURLE_PARTIAL_FILE:
        return {Kind::kBroken, "the reply was cut short: " + detail};
      default:
        return {Kind::kBroken, "the connection failed: " + detail};
    }
  }

  static constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20;

  const HttpRequest& request_;
  CurlList header_lines_;
  CURL* handle_ = nullptr;
  HttpResponse response_;
  std::size_t header_bytes_ = 0;
  std::array<char, CURL_ERROR_SIZE> detail_{};
  bool ended_early_ = false;
  std::exception_ptr thrown_;
};

}  // namespace

// Each idle handle holds its open connection.
class HttpClient::Pool {
 public:
  CurlHandle Take() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) {
      // Left until now, because a replayed run never needs it.
      [[maybe_unused]] static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
      return {curl_easy_init(), curl_easy_cleanup};
    }
    CurlHandle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }

  void Return(CurlHandle handle) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(handle));
  }

 private:
  std::mutex mutex_;
  std::vector<CurlHandle> idle_;
};

HttpClient::HttpClient() : pool_(std::make_unique<Pool>()) {}
HttpClient::~HttpClient() = default;

HttpResponse HttpClient::Send(const HttpRequest& request) {
  Transfer transfer(request);
  CurlHandle handle = pool_->Take();
  if (!handle) throw HttpError(HttpError::Kind::kInvalid, "libcurl could not start");
  HttpResponse response = transfer.Run(handle.get());
  pool_->Return(std::move(handle));
  return response;
}

std::string HttpResponse::Header(std::string_view name) const { return ValueOf(headers, name); }
std::string HttpRequest::Header(std::string_view name) const { return ValueOf(headers, name); }

std::optional<std::chrono::sys_seconds> ParseHttpDate(const std::string& text) {
  const std::time_t seconds = curl_getdate(text.c_str(), nullptr);
  if (seconds < 0) return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::seconds(seconds));
}

}  // namespace gtest_ctx
