#include "db/proxy/relay.h"

#include <poll.h>

#include <array>
#include <chrono>
#include <string>
#include <vector>

namespace gtest_ctx::db::proxy {
namespace {

// We stop reading from one side while this much waits for the other.
constexpr std::size_t kMostWaiting = std::size_t{1} << 20U;

pollfd Interest(const Stream& stream, const std::string& for_it, const std::string& from_it) {
  const int events = (from_it.size() < kMostWaiting ? POLLIN : 0) | (for_it.empty() ? 0 : POLLOUT);
  return {.fd = stream.socket(), .events = static_cast<short>(events), .revents = 0};
}

bool HasNews(const pollfd& side) { return (side.revents & (POLLIN | POLLHUP | POLLERR)) != 0; }

}  // namespace

void Relay(const Stream& client, const Stream& server, Recorder& recorder) {
  // Larger than a TLS record, so that none is left half read where poll cannot see it.
  std::vector<char> buffer(std::size_t{64} << 10U);
  std::string to_server;
  std::string to_client;
  while (server.Write(to_server)) {
    if (!client.Write(to_client)) return;
    std::array sides = {Interest(client, to_client, to_server),
                        Interest(server, to_server, to_client)};
    if (::poll(sides.data(), sides.size(), -1) < 0) throw Outage("the proxy could not wait");
    if (HasNews(sides[0])) {
      const auto bytes = client.Read(buffer);
      if (!bytes) return;
      recorder.FromClient(*bytes, to_server);
    }
    if (HasNews(sides[1])) {
      const auto bytes = server.Read(buffer);
      if (!bytes) break;
      recorder.FromServer(*bytes);
      to_client += *bytes;
    }
  }
  recorder.ServerLeft();
  client.WriteAll(to_client, After(std::chrono::seconds(1)));  // The server's last words.
}

}  // namespace gtest_ctx::db::proxy
