#include "gateway/http_server.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::gateway {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t kMostConnections = 500;
constexpr std::uint32_t kMostHeaderBytes = 64 << 10;
constexpr std::uint64_t kMostBodyBytes = 64 << 20;
constexpr timeval kLongestWrite{.tv_sec = 30};

void SendBytes(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) {
      ::shutdown(socket, SHUT_RDWR);  // So that the next write does not wait too.
      return;
    }
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::string ResponseHead(int status, const HttpHeaders& headers, std::string_view framing) {
  const auto reason = http::obsolete_reason(http::int_to_status(static_cast<unsigned>(status)));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", status, std::string(reason));
  for (const auto& [name, value] : headers) head += fmt::format("{}: {}\r\n", name, value);
  return fmt::format("{}{}\r\n\r\n", head, framing);
}

void SendBadRequest(int socket, const std::string& problem) {
  Responder(socket).Send({.status = 400, .body = "gtest_ctx's gateway: " + problem});
}

class BodyTooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// `unread` holds what has arrived past the last request. Nothing when the connection must end.
// Throws BodyTooLarge.
std::optional<HttpRequest> ReadHttpRequest(int socket, std::string& unread) {
  http::request_parser<http::string_body> parser;
  parser.header_limit(kMostHeaderBytes);
  parser.body_limit(kMostBodyBytes);
  std::array<char, 16384> buffer{};
  for (bool needs_more = unread.empty(); !parser.is_done();) {
    if (needs_more) {
      const ssize_t got = ::recv(socket, buffer.data(), buffer.size(), 0);
      if (got <= 0) return std::nullopt;
      unread.append(buffer.data(), static_cast<std::size_t>(got));
    }
    const bool had_header = parser.is_header_done();
    boost::beast::error_code error;
    unread.erase(0, parser.put(boost::asio::buffer(unread), error));
    if (error == http::error::body_limit) throw BodyTooLarge(error.message());
    if (error && error != http::error::need_more) {
      SendBadRequest(socket, error.message());
      return std::nullopt;
    }
    needs_more = error || unread.empty();
    if (!had_header && parser.is_header_done() && parser.get().count(http::field::expect) > 0) {
      SendBytes(socket, "HTTP/1.1 100 Continue\r\n\r\n");
    }
  }
  auto& message = parser.get();
  HttpRequest request{.method = std::string(message.method_string()),
                      .url = std::string(message.target()),
                      .body = std::move(message.body())};
  for (const auto& field : message) {
    std::string& value = request.headers[AsciiLower(std::string(field.name_string()))];
    value += (value.empty() ? "" : ", ") + std::string(field.value());
  }
  return request;
}

}  // namespace

void Responder::Send(const HttpResponse& response) {
  const std::string framing = fmt::format("content-length: {}", response.body.size());
  SendBytes(socket_, ResponseHead(response.status, response.headers, framing) + response.body);
  has_begun_ = is_complete_ = true;
}

void Responder::BeginStream(int status, const HttpHeaders& headers) {
  SendBytes(socket_, ResponseHead(status, headers, "transfer-encoding: chunked"));
  has_begun_ = true;
}

void Responder::Stream(std::string_view bytes) const {
  if (!bytes.empty()) SendBytes(socket_, fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes));
}

void Responder::EndStream() {
  SendBytes(socket_, "0\r\n\r\n");
  is_complete_ = true;
}

bool Responder::ClientHasGone() const {
  pollfd watched{.fd = socket_, .events = POLLRDHUP};
  return ::poll(&watched, 1, 0) > 0;
}

HttpServer::HttpServer(int port, Handler handler)
    : listener_(port), handler_(std::move(handler)), acceptor_([this] { Accept(); }) {}

HttpServer::~HttpServer() {
  listener_.Shut();
  acceptor_.join();
  for (Connection& it : connections_) ::shutdown(it.socket.get(), SHUT_RDWR);
  for (Connection& it : connections_) {
    if (it.thread.joinable()) it.thread.join();
  }
}

std::string HttpServer::why_dropped() const {
  const std::lock_guard lock(mutex_);
  return why_dropped_;
}

void HttpServer::NoteDropped(std::string cause) {
  const std::lock_guard lock(mutex_);
  why_dropped_ = std::move(cause);
  ++dropped_;
}

void HttpServer::Accept() {
  BlockSignalsOnThisThread();
  try {
    while (true) {
      Descriptor socket = listener_.Accept();
      connections_.remove_if([](Connection& it) {
        if (it.has_ended) it.thread.join();
        return !it.thread.joinable();
      });
      if (connections_.size() == kMostConnections) {
        NoteDropped(fmt::format("more than {} connections were open at once", kMostConnections));
        continue;
      }
      ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &kLongestWrite, sizeof(kLongestWrite));
      Connection& connection = connections_.emplace_back();
      connection.socket = std::move(socket);
      connection.thread = std::thread([this, &connection] { Serve(connection); });
    }
  } catch (const std::exception& error) {
    NoteDropped(fmt::format("it stopped taking connections: {}", error.what()));
    is_listening_ = false;
    listener_.Shut();  // Clients are then refused, and do not wait.
  }
}

void HttpServer::Serve(Connection& connection) {
  const int socket = connection.socket.get();
  std::string unread;
  try {
    while (const std::optional<HttpRequest> request = ReadHttpRequest(socket, unread)) {
      Responder responder(socket);
      handler_(*request, responder);
      if (!responder.is_complete()) break;
    }
  } catch (const BodyTooLarge& error) {
    // Before the reply, after which the agent's turn may end.
    NoteDropped(fmt::format("it was over {} MB", kMostBodyBytes >> 20U));
    SendBadRequest(socket, error.what());
  } catch (const std::exception& error) {
    NoteDropped(error.what());
  }
  ::shutdown(socket, SHUT_RDWR);
  connection.has_ended = true;
}

}  // namespace gtest_ctx::gateway
