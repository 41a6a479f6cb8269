// A server on loopback that stands between an agent and its model's provider.
#ifndef GTEST_CTX_GATEWAY_GATEWAY_H_
#define GTEST_CTX_GATEWAY_GATEWAY_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/http.h"
#include "gateway/http_server.h"
#include "gateway/relay.h"

namespace gtest_ctx::gateway {

// Thread-safe.
class Gateway {
 public:
  // One run of the agent, with an address that nobody else is told and that ends with it.
  class Window {
   public:
    // At a fixed address, waits for the last one to close.
    Window(Gateway& gateway, Terms terms);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    std::string address() const;
    Traffic Finish();

   private:
    Gateway& gateway_;
    const std::unique_lock<std::mutex> fixed_address_lock_;
    const std::string token_;
    const std::shared_ptr<Relay> relay_;
    const int dropped_before_;
    const int unauthorized_before_;
  };

  // With a port, every window has the same address, whose token is GTEST_CTX_TOKEN's. Throws Outage
  // when the port is taken.
  explicit Gateway(std::optional<int> fixed_port = {});

 private:
  void Serve(const HttpRequest& request, Responder& responder);

  const std::optional<std::string> fixed_token_;
  HttpClient client_;
  std::mutex fixed_address_mutex_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Relay>> relays_;  // By the hash of the token.
  std::atomic<int> unauthorized_ = 0;  // Requests that had no open window's token.
  HttpServer server_;
};

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_GATEWAY_H_
