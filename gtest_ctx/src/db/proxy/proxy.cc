#include "db/proxy/proxy.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <sys/socket.h>

#include <array>
#include <utility>

#include "base/interrupt.h"
#include "base/secrets.h"
#include "db/postgres/url.h"
#include "db/proxy/relay.h"

namespace gtest_ctx::db::proxy {
namespace {

constexpr std::size_t kMostClients = 200;
constexpr std::chrono::seconds kHandshakeTimeout(10);

// Nothing when the client has gone.
std::optional<Startup> AwaitStartup(const Stream& client) {
  const Deadline deadline = After(kHandshakeTimeout);
  while (const std::optional<std::string> header = client.ReadExactly(4, deadline)) {
    const std::size_t length = Fields(*header).Int32();
    if (length < header->size() || length > kLongestStartup) {
      throw ProtocolError("this is not PostgreSQL's protocol");
    }
    const std::optional<std::string> body = client.ReadExactly(length - header->size(), deadline);
    if (!body) break;
    Startup startup = ReadStartup(*body);
    if (startup.kind != Startup::Kind::kAskToEncrypt) return startup;
    client.WriteAll("N", deadline);
  }
  return std::nullopt;
}

void SendCancel(PGcancel* request) {
  std::array<char, 256> ignored{};
  PQcancel(request, ignored.data(), ignored.size());
}

}  // namespace

Proxy::Proxy(std::string address, Clock clock) : address_(std::move(address)), clock_(clock) {
  acceptor_ = std::thread([this] { Accept(); });
}

Proxy::~Proxy() {
  listener_.Shut();
  acceptor_.join();
  for (const auto& client : clients_) ::shutdown(client->socket.get(), SHUT_RDWR);
  for (const auto& client : clients_) client->thread.join();
}

// The secret stands for the database's name, the one part that every driver and framework keeps.
// JDBC takes a user only from the query.
std::string Proxy::Admit(const std::optional<std::string>& subject, Settings settings) {
  const std::lock_guard lock(mutex_);
  auto admission =
      std::ranges::find(admissions_, subject, [](const auto& it) { return it.second.subject; });
  if (admission == admissions_.end()) {
    admission = admissions_.emplace(RandomToken(), Admission{subject, std::move(settings)}).first;
  }
  return fmt::format("postgresql://127.0.0.1:{}/{}?user=gtest_ctx", listener_.port(),
                     admission->first);
}

void Proxy::Accept() {
  BlockSignalsOnThisThread();
  try {
    while (true) {
      Descriptor socket = listener_.Accept(SOCK_NONBLOCK);
      const std::lock_guard lock(mutex_);
      clients_.remove_if([](const std::shared_ptr<Client>& client) {
        if (client->has_left) client->thread.join();
        return !client->thread.joinable();
      });
      if (clients_.size() == kMostClients) {
        failure_ = fmt::format("the proxy takes at most {} connections at once", kMostClients);
        Stream(socket.get()).WriteAll(FatalError("53300", failure_), {});
        continue;
      }
      const auto client = std::make_shared<Client>();
      client->socket = std::move(socket);
      client->thread = std::thread([this, &served = *client] { Serve(served); });
      clients_.push_back(client);
    }
  } catch (const std::exception& error) {
    const std::lock_guard lock(mutex_);
    lasting_failure_ = fmt::format("the proxy stopped taking connections: {}", error.what());
    listener_.Shut();
  }
}

void Proxy::Serve(Client& client) {
  const Stream stream(client.socket.get());
  try {
    HandleStartup(client, stream);
  } catch (const ProtocolError& error) {
    stream.WriteAll(FatalError("08P01", error.what()), {});
  } catch (const std::exception& failure) {
    const std::lock_guard lock(mutex_);
    failure_ = failure.what();
    stream.WriteAll(FatalError("08006", failure.what()), {});
  }
  if (client.recording) {
    client.recording->recorder.End();
    client.recording->has_ended = true;
  }
  ::shutdown(client.socket.get(), SHUT_RDWR);
  client.has_left = true;
}

void Proxy::HandleStartup(Client& client, const Stream& stream) {
  const std::optional<Startup> startup = AwaitStartup(stream);
  if (!startup) return;
  if (startup->kind == Startup::Kind::kCancel) {
    Cancel(startup->cancel_key);
  } else if (const std::optional<Admission> admission = FindAdmission(startup->database)) {
    RunSession(client, stream, *startup, *admission);
  } else {
    stream.WriteAll(FatalError("3D000", "no such database; use the URL that gtest_ctx gave"), {});
  }
}

void Proxy::RunSession(Client& client, const Stream& stream, const Startup& startup,
                       const Admission& admission) {
  const std::string options = postgres::OptionsIn(address_);
  const postgres::Keywords keywords = KeywordsFor(startup, options, admission.settings);
  std::optional<postgres::Connection> server;
  try {
    server.emplace(address_, keywords);
  } catch (const Outage& refusal) {
    const postgres::Keywords plain = KeywordsFor({}, options, admission.settings);
    if (plain == keywords) throw;
    server.emplace(address_, plain);
    try {
      server.emplace(address_, keywords);
    } catch (const Outage&) {  // Twice, where the plain login works: the client's settings are bad.
      stream.WriteAll(FatalError("22023", refusal.what()), {});
      return;
    }
  }

  const std::shared_ptr<RecordedSession> recording(
      new RecordedSession{admission.subject, keywords, Recorder(counters_, clock_)});
  const std::shared_ptr<PGcancel> cancel(PQgetCancel(server->get()), PQfreeCancel);
  const std::string cancel_key =
      Int32Field(static_cast<std::uint32_t>(PQbackendPID(server->get()))) +
      Int32Field(static_cast<std::uint32_t>(std::stoul(RandomToken().substr(0, 8), nullptr, 16)));
  {
    const std::lock_guard lock(mutex_);
    client.recording = new_sessions_.emplace_back(recording);
    client.cancel = cancel;
    client.cancel_key = cancel_key;
  }
  was_used_ = true;
  stream.WriteAll(LoginReply(startup, *server, cancel_key), After(kHandshakeTimeout));

  // libpq has logged in, and from here on only holds the socket.
  auto* const tls = static_cast<SSL*>(PQsslStruct(server->get(), "OpenSSL"));
  Relay(stream, Stream(PQsocket(server->get()), tls), recording->recorder);
  const bool is_running = recording->recorder.answered() < recording->recorder.asked();
  recording->recorder.End();  // Nobody need wait for the cancel, which can block.
  if (is_running) SendCancel(cancel.get());
}

std::optional<Proxy::Admission> Proxy::FindAdmission(const std::string& secret) {
  const std::lock_guard lock(mutex_);
  for (const auto& [known, admission] : admissions_) {
    if (known.size() == secret.size() &&
        CRYPTO_memcmp(known.data(), secret.data(), known.size()) == 0) {
      return admission;
    }
  }
  return std::nullopt;
}

void Proxy::Cancel(const std::string& key) {
  std::shared_ptr<PGcancel> request;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& client : clients_) {
      if (client->cancel_key == key && !client->has_left) request = client->cancel;
    }
  }
  if (request) SendCancel(request.get());
}

void Proxy::Settle(Deadline deadline) {
  std::vector<std::pair<std::shared_ptr<Client>, std::uint64_t>> waited_for;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& client : clients_) {
      if (client->recording) waited_for.emplace_back(client, client->recording->recorder.asked());
    }
  }
  for (const auto& [client, asked] : waited_for) {
    while (client->recording->recorder.answered() < asked) {
      if (std::chrono::steady_clock::now() >= deadline || Interrupted()) {
        ::shutdown(client->socket.get(), SHUT_RDWR);
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  const std::lock_guard lock(mutex_);
  if (!lasting_failure_.empty()) throw Outage(lasting_failure_);
  if (!failure_.empty()) throw Outage(std::exchange(failure_, ""));
}

std::vector<std::shared_ptr<RecordedSession>> Proxy::TakeNewSessions() {
  const std::lock_guard lock(mutex_);
  return std::exchange(new_sessions_, {});
}

}  // namespace gtest_ctx::db::proxy
