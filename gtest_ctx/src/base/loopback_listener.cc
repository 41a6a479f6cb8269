#include "base/loopback_listener.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <csignal>
#include <cstdint>

#include "base/file.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx {

LoopbackListener::LoopbackListener(int port)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int yes = 1;  // Otherwise a fixed port stays taken for a minute after a run.
  ::setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  socklen_t size = sizeof(address);
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket_.get(), generic, size) != 0 || ::listen(socket_.get(), SOMAXCONN) != 0 ||
      ::getsockname(socket_.get(), generic, &size) != 0) {
    throw Outage(fmt::format("cannot listen on 127.0.0.1:{}: {}", port, LastSystemError()));
  }
  port_ = ntohs(address.sin_port);
}

Descriptor LoopbackListener::Accept(int flags) const {
  while (true) {
    Descriptor connection(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | flags));
    if (!connection && errno == ECONNABORTED) continue;
    if (!connection) throw Outage(LastSystemError());
    const int yes = 1;
    ::setsockopt(connection.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes));
    return connection;
  }
}

void LoopbackListener::Shut() const { ::shutdown(socket_.get(), SHUT_RDWR); }

void BlockSignalsOnThisThread() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

}  // namespace gtest_ctx
