#include "gateway/gateway.h"

#include <fmt/format.h>

#include <utility>

#include "base/access_token.h"
#include "base/hash.h"
#include "base/secrets.h"

namespace gtest_ctx::gateway {

Gateway::Gateway(std::optional<int> fixed_port)
    : fixed_token_(fixed_port ? std::optional(ChooseToken()) : std::nullopt),
      server_(fixed_port.value_or(0), [this](const HttpRequest& request, Responder& responder) {
        Serve(request, responder);
      }) {}

void Gateway::Serve(const HttpRequest& request, Responder& responder) {
  const std::string_view target = std::string_view(request.url).substr(0, request.url.find('?'));
  const std::size_t token_end = target.find('/', 1);
  std::shared_ptr<Relay> relay;
  if (token_end != std::string_view::npos) {
    const std::lock_guard lock(mutex_);
    const auto found = relays_.find(Sha256(target.substr(1, token_end - 1)));
    if (found != relays_.end()) relay = found->second;
  }
  if (relay) {
    relay->Serve(target.substr(token_end + 1), request, responder);
  } else {
    ++unauthorized_;
    responder.Send(Refusal(403, fmt::format("no turn is under way at this address. Its path must "
                                            "start with the run's {}",
                                            kTokenVariable)));
  }
}

Gateway::Window::Window(Gateway& gateway, Terms terms)
    : gateway_(gateway),
      fixed_address_lock_(gateway.fixed_token_ ? std::unique_lock(gateway.fixed_address_mutex_)
                                               : std::unique_lock<std::mutex>()),
      token_(gateway.fixed_token_.value_or(RandomToken())),
      relay_(std::make_shared<Relay>(std::move(terms), gateway.client_, gateway.server_.port())),
      dropped_before_(gateway.server_.dropped()),
      unauthorized_before_(gateway.unauthorized_) {
  const std::lock_guard lock(gateway_.mutex_);
  gateway_.relays_[Sha256(token_)] = relay_;
}

Gateway::Window::~Window() {
  relay_->Finish();
  const std::lock_guard lock(gateway_.mutex_);
  gateway_.relays_.erase(Sha256(token_));
}

Traffic Gateway::Window::Finish() {
  Traffic traffic = relay_->Finish();
  const HttpServer& server = gateway_.server_;
  if (!server.is_listening() || server.dropped() != dropped_before_) {
    traffic.problem =
        std::make_exception_ptr(Outage("the gateway dropped a call: " + server.why_dropped()));
  } else if (gateway_.fixed_token_ && traffic.exchanges.empty() &&
             gateway_.unauthorized_ != unauthorized_before_) {
    traffic.problem = std::make_exception_ptr(LastingOutage(
        fmt::format("the agent called the gateway without this run's token. Start it with "
                    "http://127.0.0.1:{0}/${1}/openai/v1 or its kin as its base URL, and give this "
                    "run the same {1}",
                    server.port(), kTokenVariable)));
  }
  return traffic;
}

std::string Gateway::Window::address() const {
  return fmt::format("http://127.0.0.1:{}/{}", gateway_.server_.port(), token_);
}

}  // namespace gtest_ctx::gateway
