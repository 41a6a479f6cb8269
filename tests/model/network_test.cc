// TLS, proxies and broken connections, with servers and certificates that the tests make.
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <functional>
#include <string>
#include <thread>

#include "tests/model/certificate.h"
#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Network = ProviderTest;

FakeProvider ServeHttps(const Certificate& certificate) {
  return FakeProvider([](const FakeRequest&) { return FakeReply::Say("Hi"); }, 2,
                      certificate.NewServer());
}

sockaddr_in Loopback(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

std::string Receive(int socket) {
  std::array<char, 16'384> bytes{};
  const ssize_t size = recv(socket, bytes.data(), bytes.size(), 0);
  return {bytes.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

void Send(int socket, const std::string& bytes) {
  send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

// Hands each connection to `serve`. Without that, it holds a port that refuses connections.
class RawServer {
 public:
  explicit RawServer(const std::function<void(int socket)>& serve = {}) {
    socklen_t size = sizeof address_;
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address_), size), 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&address_), &size);
    if (!serve) return;
    listen(socket_, 4);
    thread_ = std::thread([this, serve] {
      for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
        serve(client);
      }
    });
  }
  ~RawServer() {
    shutdown(socket_, SHUT_RDWR);
    if (thread_.joinable()) thread_.join();
    close(socket_);
  }

  std::string origin() const {
    return "http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port));
  }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address_ = Loopback(0);
  std::thread thread_;
};

// Acts as a proxy for HTTPS, and returns all that it saw.
std::string Tunnel(int client, int port) {
  std::string seen = Receive(client);
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address = Loopback(port);
  EXPECT_EQ(connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  Send(client, "HTTP/1.1 200 Connected\r\n\r\n");
  std::array<pollfd, 2> ends = {{{client, POLLIN, 0}, {server, POLLIN, 0}}};
  while (poll(ends.data(), ends.size(), -1) > 0) {
    const bool from_client = ends[0].revents != 0;
    const std::string bytes = Receive(from_client ? client : server);
    if (bytes.empty()) break;
    Send(from_client ? server : client, bytes);
    seen += bytes;
  }
  close(server);
  return seen;
}

TEST_F(Network, ACertificateMustBeTrusted) {
  const Certificate certificate;
  const FakeProvider server = ServeHttps(certificate);
  EXPECT_THAT(ThrownByAsking<LastingOutage>(*ConnectTo(server, "openai-chat:m")),
              HasSubstr("SSL_CERT_FILE"));
  EXPECT_EQ(server.count(), 0U);
  Set("SSL_CERT_FILE", certificate.file());
  EXPECT_EQ(AskOnce(*ConnectTo(server, "openai-chat:m")).message.text, "Hi");
}

TEST_F(Network, ATrustedCertificateMustNameTheServer) {
  const Certificate certificate("DNS:another.invalid");
  const FakeProvider server = ServeHttps(certificate);
  Set("SSL_CERT_FILE", certificate.file());
  EXPECT_THAT(ThrownByAsking<LastingOutage>(*ConnectTo(server, "openai-chat:m")),
              HasSubstr("subject name"));
  EXPECT_EQ(server.count(), 0U);
}

TEST_F(Network, HttpsTunnelsThroughAProxyThatSeesNoKey) {
  SetEveryKey();
  const Certificate certificate;
  const FakeProvider server = ServeHttps(certificate);
  Set("SSL_CERT_FILE", certificate.file());
  std::string seen;
  {
    const RawServer proxy([&](int client) { seen = Tunnel(client, server.port()); });
    Set("HTTPS_PROXY", proxy.origin());
    EXPECT_EQ(AskOnce(*ConnectTo(server, "openai-chat:m")).message.text, "Hi");
  }
  EXPECT_THAT(seen, AllOf(testing::StartsWith("CONNECT 127.0.0.1:"), Not(HasSubstr(kKey))));
}

TEST_F(Network, HttpObeysTheProxyVariablesInEitherCase) {
  const FakeProvider server({FakeReply::Say("direct")});
  const FakeProvider proxy({FakeReply::Say("proxied")});
  const auto route = [&] { return AskOnce(*ConnectTo(server, "openai-chat:m")).message.text; };
  for (const auto& [use, spare] :
       {std::pair("HTTP_PROXY", "NO_PROXY"), {"http_proxy", "no_proxy"}}) {
    Set(use, proxy.origin());
    EXPECT_EQ(route(), "proxied") << use;
    Set(spare, "127.0.0.1");
    EXPECT_EQ(route(), "direct") << spare;
    unsetenv(use);
    unsetenv(spare);
  }
  EXPECT_EQ(proxy.requests().at(0).target, server.origin() + "/chat/completions");
}

TEST_F(Network, AServerThatWasNeverReachedStopsTheRun) {
  const RawServer closed;
  EXPECT_THAT(ThrownByAsking<LastingOutage>(
                  *model::Connect(Spec("openai:m", closed.origin(), "retries: 0"))),
              HasSubstr("Check that the server is running"));
}

TEST_F(Network, AReplyThatIsCutShortIsTriedAgain) {
  const RawServer server([](int client) {
    Receive(client);
    Send(client, "HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n{\"output\": []}");
    shutdown(client, SHUT_WR);
    while (!Receive(client).empty()) continue;
  });
  EXPECT_THAT(
      ThrownByAsking<Outage>(*model::Connect(Spec("openai:m", server.origin(), "retries: 1"))),
      AllOf(HasSubstr("the reply was cut short"), HasSubstr("after 2 attempts")));
}

}  // namespace
}  // namespace gtest_ctx::test
