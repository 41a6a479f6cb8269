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

pollfd EventsToWatch(const Stream& stream, const std::string& to_write,
                     const std::string& to_forward) {
  const int events =
      (to_forward.size() < kMostWaiting ? POLLIN : 0) | (to_write.empty() ? 0 : POLLOUT);
  return {.fd = stream.socket(), .events = static_cast<short>(events), .revents = 0};
}

bool IsReadable(const pollfd& side) { return (side.revents & (POLLIN | POLLHUP | POLLERR)) != 0; }

}  // namespace

void Relay(const Stream& client, const Stream& server, Recorder& recorder) {
  // Larger than a TLS record, so that none is left half read where poll cannot see it.
  std::vector<char> buffer(std::size_t{64} << 10U);
  std::string to_server;
  std::string to_client;
  while (server.Write(to_server)) {
    if (!client.Write(to_client)) return;
    std::array sides = {EventsToWatch(client, to_client, to_server),
                        EventsToWatch(server, to_server, to_client)};
    if (::poll(sides.data(), sides.size(), -1) < 0) throw Outage("the proxy could not wait");
    if (IsReadable(sides[0])) {
      const auto bytes = client.Read(buffer);
      if (!bytes) return;
      recorder.FromClient(*bytes, to_server);
    }
    if (IsReadable(sides[1])) {
      const auto bytes = server.Read(buffer);
      if (!bytes) break;
      recorder.FromServer(*bytes);
      to_client += *bytes;
    }
  }
  recorder.ServerLeft();
  client.WriteAll(to_client, After(std::chrono::seconds(1)));  // Such as its fatal error.
}

}  // namespace gtest_ctx::db::proxy
