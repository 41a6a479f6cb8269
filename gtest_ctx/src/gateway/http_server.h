// An HTTP server on loopback that sends each piece of a reply as soon as it is given.
// cpp-httplib wants the status before the first piece, and would be one more library for users to
// link.
#ifndef GTEST_CTX_GATEWAY_HTTP_SERVER_H_
#define GTEST_CTX_GATEWAY_HTTP_SERVER_H_

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <string_view>
#include <thread>

#include "base/http.h"
#include "base/loopback_listener.h"

namespace gtest_ctx::gateway {

// One reply. Writing to a client that has gone does nothing.
class Responder {
 public:
  explicit Responder(int socket) : socket_(socket) {}

  void Send(const HttpResponse& response);

  // A stream that is not ended reaches the client as a broken connection.
  void BeginStream(int status, const HttpHeaders& headers);
  void Stream(std::string_view bytes) const;
  void EndStream();

  bool ClientHasGone() const;
  bool has_begun() const { return has_begun_; }
  bool is_complete() const { return is_complete_; }

 private:
  const int socket_;
  bool has_begun_ = false;
  bool is_complete_ = false;
};

class HttpServer {
 public:
  // Called from a thread for each connection. The request's `url` is its path and query, and its
  // headers' names are in lower case.
  using Handler = std::function<void(const HttpRequest&, Responder&)>;

  // A `port` of 0 is any free one. Throws Outage.
  HttpServer(int port, Handler handler);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  int port() const { return listener_.port(); }
  // How many connections and requests it has had to drop, and whether it still takes any.
  int dropped() const { return dropped_; }
  bool is_listening() const { return is_listening_; }
  std::string why_dropped() const;  // The latest cause of either.

 private:
  struct Connection {
    Descriptor socket;
    std::thread thread;
    std::atomic<bool> has_ended = false;
  };

  void Accept();
  void Serve(Connection& connection);
  void NoteDropped(std::string cause);

  const LoopbackListener listener_;
  const Handler handler_;
  std::list<Connection> connections_;  // The acceptor's, until it ends.
  mutable std::mutex mutex_;
  std::string why_dropped_;  // Under `mutex_`.
  std::atomic<int> dropped_ = 0;
  std::atomic<bool> is_listening_ = true;
  std::thread acceptor_;
};

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_HTTP_SERVER_H_
