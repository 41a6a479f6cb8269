#include "db/proxy/stream.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <chrono>

namespace gtest_ctx::db::proxy {

Stream::Stream(int socket, SSL* tls) : socket_(socket), tls_(tls) {
  if (tls_ != nullptr) {
    SSL_set_mode(tls_, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  }
}

bool Stream::MayTryAgain(long result) const {
  if (tls_ == nullptr) return result < 0 && (errno == EAGAIN || errno == EINTR);
  const int error = SSL_get_error(tls_, static_cast<int>(result));
  ERR_clear_error();
  return error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE;
}

std::optional<std::string_view> Stream::Read(std::span<char> buffer) const {
  const long count = tls_ != nullptr
                         ? SSL_read(tls_, buffer.data(), static_cast<int>(buffer.size()))
                         : ::recv(socket_, buffer.data(), buffer.size(), 0);
  if (count > 0) return std::string_view(buffer.data(), static_cast<std::size_t>(count));
  return MayTryAgain(count) ? std::optional<std::string_view>("") : std::nullopt;
}

bool Stream::Write(std::string& bytes) const {
  if (bytes.empty()) return true;
  const long count = tls_ != nullptr ? SSL_write(tls_, bytes.data(), static_cast<int>(bytes.size()))
                                     : ::send(socket_, bytes.data(), bytes.size(), 0);
  if (count <= 0) return MayTryAgain(count);
  bytes.erase(0, static_cast<std::size_t>(count));
  return true;
}

bool Stream::WaitFor(short event, Deadline deadline) const {
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  pollfd wanted{.fd = socket_, .events = event, .revents = 0};
  return left.count() > 0 && ::poll(&wanted, 1, static_cast<int>(left.count())) > 0;
}

std::optional<std::string> Stream::ReadExactly(std::size_t count, Deadline deadline) const {
  std::string bytes(count, '\0');
  for (std::span<char> rest = bytes; !rest.empty();) {
    const auto part = WaitFor(POLLIN, deadline) ? Read(rest) : std::nullopt;
    if (!part) return std::nullopt;
    rest = rest.subspan(part->size());
  }
  return bytes;
}

void Stream::WriteAll(std::string bytes, Deadline deadline) const {
  while (Write(bytes) && !bytes.empty() && WaitFor(POLLOUT, deadline)) {
  }
}

}  // namespace gtest_ctx::db::proxy
