// A stand-in for Snowflake on loopback, which the real driver talks to. See snowflake/server.py.
#ifndef GTEST_CTX_TESTS_SUPPORT_FAKE_SNOWFLAKE_H_
#define GTEST_CTX_TESTS_SUPPORT_FAKE_SNOWFLAKE_H_

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>

#include "base/http.h"
#include "base/process.h"
#include "base/text.h"
#include "gtest_ctx/suite.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

class FakeSnowflake {
 public:
  // One serves all of a program's tests, and ends with it.
  static FakeSnowflake& Shared() {
    static auto* const kShared = new FakeSnowflake;
    return *kShared;
  }

  FakeSnowflake()
      : server_({.command = {Python(), SourcePath("tests/support/snowflake/server.py")}}) {
    const Deadline deadline = After(std::chrono::minutes(2));
    port_ = server_.ReadLine(deadline).value_or("");
    driver_ = server_.ReadLine(deadline).value_or("");
    if (driver_.empty()) throw Outage("fakesnow did not start" + server_.ErrorTail());
  }

  // Runs the script in a new database, and returns its name.
  std::string Load(std::string_view sql) {
    const std::string name = fmt::format("DB{}", ++databases_);
    const HttpResponse response = http_.Send(
        {.url = fmt::format("http://127.0.0.1:{}/load/{}", port_, name), .body = std::string(sql)});
    if (response.status != 200) throw BadInput("fakesnow cannot load it: " + response.body);
    return name;
  }

  // JSON with the database's "logins" and "statements".
  std::string Log(const std::string& database) {
    return http_
        .Send({.method = "GET", .url = fmt::format("http://127.0.0.1:{}/log/{}", port_, database)})
        .body;
  }

  std::string Url(const std::string& database) const {
    return fmt::format("snowflake://tester@fake/{}?host=127.0.0.1&port={}&protocol=http", database,
                       port_);
  }
  const std::string& driver() const { return driver_; }

  // `keys` are lines of YAML.
  DatabaseSpec SpecOf(const std::string& database,
                      const std::string& keys = "token: a-test-token-0") const {
    DatabaseSpec spec;
    spec.engine = Engine::kSnowflake;
    spec.url = Url(database);
    spec.options = Config::Parse(fmt::format("driver: '{}'\n{}", driver_, keys), "suite.yaml");
    return spec;
  }

  void Signal(int signal) { server_.Signal(signal); }

 private:
  static std::string Python() {
    const ProcessResult result = RunProcess({.command = {SourcePath("scripts/snowflake-env")}});
    if (!result.ok()) throw BadInput("scripts/snowflake-env failed: " + result.errors);
    return std::string(Trim(result.output));
  }

  Process server_;
  HttpClient http_;
  std::string port_;
  std::string driver_;
  std::atomic<int> databases_ = 0;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_FAKE_SNOWFLAKE_H_
