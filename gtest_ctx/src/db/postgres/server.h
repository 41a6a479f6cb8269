// The private server: one for the process, on a socket in a folder of its own.
#ifndef GTEST_CTX_DB_POSTGRES_SERVER_H_
#define GTEST_CTX_DB_POSTGRES_SERVER_H_

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "db/postgres/cluster.h"
#include "db/postgres/connection.h"
#include "db/temp_folder.h"

namespace gtest_ctx::db::postgres {

// Thread-safe.
class Server {
 public:
  // Starts it on first use. It stops when the process ends.
  static std::shared_ptr<Server> Shared();

  Server();
  ~Server() { Stop(); }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  const Installation& installation() const { return installation_; }
  const std::string& version() const { return version_; }
  std::filesystem::path log() const { return folder_ / "log"; }

  // For our own connections, which none of libpq's variables can redirect.
  std::string Address(const std::string& database, const std::string& login = kSuperuser) const;
  // For other processes.
  std::string Url(const std::string& database, const std::string& login = kSuperuser) const;

  // A name that no database or role on the server has had.
  std::string NewName(const std::string& stem);
  // Runs as the superuser, outside any of the suites' databases.
  void Administer(const std::string& sql) const;
  // Copies a database that nobody is connected to, with its settings. Returns the copy's name.
  // `options` are those of CREATE DATABASE.
  std::string CreateDatabase(const std::string& original, const std::string& options);
  // Drops it before the next is created, which spares a run that is ending the wait.
  void Abandon(const std::string& database);

 private:
  bool Start();
  void Stop();

  const Installation installation_;
  std::unique_ptr<TempFolder> temp_;
  const std::filesystem::path folder_;
  std::unique_ptr<Process> process_;
  std::string version_;

  std::mutex mutex_;
  int names_ = 0;
  std::vector<std::string> abandoned_;
};

// A database on the private server that goes with this object.
class PrivateDatabase {
 public:
  PrivateDatabase() : PrivateDatabase("template1") {}
  explicit PrivateDatabase(const std::string& original, const std::string& options = "")
      : server_(Server::Shared()), name_(server_->CreateDatabase(original, options)) {}
  ~PrivateDatabase() { server_->Abandon(name_); }
  PrivateDatabase(const PrivateDatabase&) = delete;
  PrivateDatabase& operator=(const PrivateDatabase&) = delete;

  Server& server() const { return *server_; }
  const std::string& name() const { return name_; }
  std::string Address(const std::string& login = kSuperuser) const {
    return server_->Address(name_, login);
  }

 private:
  const std::shared_ptr<Server> server_;
  const std::string name_;
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_SERVER_H_
