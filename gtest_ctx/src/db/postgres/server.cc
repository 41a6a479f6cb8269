#include "db/postgres/server.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <utility>

#include "base/file.h"
#include "base/http.h"
#include "base/text.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr int kPort = 5432;  // Only names the socket.

const std::vector<std::string> kServerSettings = {
    "listen_addresses=",
    "unix_socket_permissions=0700",
    "max_connections=300",
    // Nothing here has to survive a crash, and nothing may be left outside the folder.
    "fsync=off",
    "synchronous_commit=off",
    "full_page_writes=off",
    "wal_level=minimal",
    "max_wal_senders=0",
    "max_logical_replication_workers=0",
    "wal_init_zero=off",
    "shared_buffers=64MB",
    "dynamic_shared_memory_type=mmap",
    // The same statement gets the same plan, and its rows in the same order.
    "autovacuum=off",
    "jit=off",
    "max_parallel_workers_per_gather=0",
    "synchronize_seqscans=off",
    "timezone=UTC",
    // No reader sees what another is running.
    "track_activities=off",
    "update_process_title=off",
    // The log is read only when the server does not start.
    "log_min_messages=fatal",
    "log_min_error_statement=panic",
};

}  // namespace

std::shared_ptr<Server> Server::Shared() {
  // Never destroyed, so that a Source in a static or on another thread cannot outlive it.
  static const auto* const kServer = new std::shared_ptr<Server>(std::make_shared<Server>());
  static const pid_t kOwner = ::getpid();
  [[maybe_unused]] static const int kRegistered = std::atexit([] {
    if (::getpid() == kOwner) (*kServer)->Stop();  // Not in the child of a death test.
  });
  return *kServer;
}

Server::Server()
    : temp_(std::make_unique<TempFolder>(
          TempFolder::Needs{.owner = installation_.account(), .socket = true})),
      folder_(temp_->path()) {
  if (installation_.CopyCachedCluster(folder_ / "data") && Start()) return;
  installation_.CreateCluster(folder_ / "data");
  if (!Start()) {
    throw Outage("the private PostgreSQL server did not start: " +
                 Printable(Trim(ReadFile(log()))));
  }
}

bool Server::Start() {
  ProcessSpec spec =
      installation_.Command("postgres", {"-D", folder_ / "data", "-p", std::to_string(kPort), "-k",
                                         fmt::format("\"{}\"", folder_.string())});
  for (const std::string& setting : kServerSettings) spec.command.push_back("--" + setting);
  spec.log = log();
  spec.orphan_signal = SIGQUIT;  // Stops at once, and takes its children along.
  process_ = std::make_unique<Process>(spec);

  const Deadline deadline = After(std::chrono::minutes(1));
  while (!process_->Wait(After(std::chrono::milliseconds(4))) &&
         std::chrono::steady_clock::now() < deadline) {
    try {
      version_ = Connection(Address("postgres")).version();
      return true;
    } catch (const LastingOutage&) {
      break;
    } catch (const Outage&) {
      continue;  // Not listening yet.
    }
  }
  process_.reset();
  return false;
}

void Server::Stop() {
  if (process_) {
    process_->Signal(SIGQUIT);
    process_->Wait(After(std::chrono::seconds(10)));
  }
  process_.reset();
  temp_.reset();
}

std::string Server::Address(const std::string& database, const std::string& login) const {
  // What a setup gives its database is meant for the application, and must not stop our own work.
  const char* options = login == kSuperuser
                            ? "-c default_transaction_read_only=off -c statement_timeout=0 "
                              "-c idle_in_transaction_session_timeout=0 -c role=none"
                            : "";
  return fmt::format(
      "host='{}' hostaddr='' port={} dbname={} user={} options='{}' sslmode=disable "
      "gssencmode=disable channel_binding=disable target_session_attrs=any",
      ReplaceAll(ReplaceAll(folder_.string(), "\\", "\\\\"), "'", "\\'"), kPort, database, login,
      options);
}

std::string Server::Url(const std::string& database, const std::string& login) const {
  return fmt::format("postgresql://{}@/{}?host={}&port={}", login, database,
                     PercentEncoded(folder_.string()), kPort);
}

std::string Server::NewName(const std::string& stem) {
  const std::lock_guard lock(mutex_);
  return fmt::format("{}_{}", stem, ++names_);
}

void Server::Administer(const std::string& sql) const {
  Connection(Address("postgres")).Execute(sql);
}

std::string Server::CreateDatabase(const std::string& original, const std::string& options) {
  std::string name = NewName("data");
  std::vector<std::string> unused;
  {
    const std::lock_guard lock(mutex_);
    unused.swap(abandoned_);
  }
  Connection admin(Address("postgres"));
  for (const std::string& database : unused) {
    admin.Execute(fmt::format("DROP DATABASE IF EXISTS {} WITH (FORCE)", database));
  }
  const bool has_strategies = PQserverVersion(admin.get()) >= 150000;
  admin.Execute(fmt::format("CREATE DATABASE {} TEMPLATE {} {} {}", name, original, options,
                            has_strategies ? "STRATEGY FILE_COPY" : ""));
  admin.Execute(fmt::format(R"(
      REVOKE TEMPORARY ON DATABASE {0} FROM PUBLIC;
      INSERT INTO pg_db_role_setting
      SELECT copy.oid, setrole, setconfig
      FROM pg_db_role_setting, pg_database copy, pg_database original
      WHERE copy.datname = '{0}' AND original.datname = '{1}' AND setdatabase = original.oid)",
                            name, original));
  return name;
}

void Server::Abandon(const std::string& database) {
  const std::lock_guard lock(mutex_);
  abandoned_.push_back(database);
}

}  // namespace gtest_ctx::db::postgres
