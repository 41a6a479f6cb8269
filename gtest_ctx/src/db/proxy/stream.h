// One end of a relay.
#ifndef GTEST_CTX_DB_PROXY_STREAM_H_
#define GTEST_CTX_DB_PROXY_STREAM_H_

#include <openssl/types.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/process.h"

namespace gtest_ctx::db::proxy {

// Owns nothing. REQUIRES: the socket does not block, and the thread blocks SIGPIPE.
class Stream {
 public:
  explicit Stream(int socket, SSL* tls = nullptr);

  int socket() const { return socket_; }

  // What has arrived, which may be empty. Nothing once the other side has gone.
  std::optional<std::string_view> Read(std::span<char> buffer) const;
  // Removes from `bytes` what could be sent. False once the other side has gone.
  bool Write(std::string& bytes) const;

  // These two wait, and give up at the deadline or when the other side has gone.
  std::optional<std::string> ReadExactly(std::size_t count, Deadline deadline) const;
  void WriteAll(std::string bytes, Deadline deadline) const;

 private:
  bool MayTryAgain(long result) const;
  bool WaitFor(short event, Deadline deadline) const;

  int socket_;
  SSL* tls_;
};

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_STREAM_H_
