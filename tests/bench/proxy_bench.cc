// pgbench's select-only latency: straight to the server, through PgBouncer and through our proxy.
// The three take turns, so that all meet the same load. GTEST_CTX_PGBOUNCER names PgBouncer if it
// is not on the path.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "base/environment.h"
#include "db/postgres/server.h"
#include "db/proxy/proxied_login.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::db {
namespace {

constexpr int kPoolerPort = 16432;

std::string Pgbench(const postgres::Server& server, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), server.installation().Program("pgbench"));
  const ProcessResult result = RunProcess({.command = std::move(arguments)});
  if (!result.ok()) throw Outage("pgbench failed: " + result.errors);
  return result.output;
}

double MicrosecondsThrough(const postgres::Server& server, const std::string& url) {
  const std::string output = Pgbench(server, {"--select-only", "-n", "-t", "5000", url});
  return 1e6 / std::stod(output.substr(output.find("tps = ") + std::string_view("tps = ").size()));
}

ProcessSpec PoolerFor(const postgres::PrivateDatabase& database,
                      const test::ScratchFolder& folder) {
  const postgres::Connection direct(database.Address());
  std::filesystem::permissions(folder.path(), std::filesystem::perms::others_exec,
                               std::filesystem::perm_options::add);
  const std::string settings = fmt::format(
      "[databases]\nbench = host={} port={} dbname={} user={}\n"
      "[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\nauth_type = "
      "any\n",
      PQhost(direct.get()), PQport(direct.get()), database.name(), PQuser(direct.get()),
      kPoolerPort);
  // As the server's own account, the only one that can reach its socket.
  ProcessSpec spec = database.server().installation().Command(
      "postgres", {"--quiet", folder.Write("pgbouncer.ini", settings)});
  const std::string program = Environment("GTEST_CTX_PGBOUNCER");
  spec.command.front() = program.empty() ? "pgbouncer" : program;
  return spec;
}

void SelectOnly(benchmark::State& state) {
  const postgres::PrivateDatabase database;
  const postgres::Server& server = database.server();
  Pgbench(server, {"--initialize", database.Address()});
  const test::ScratchFolder folder;
  const Process pooler(PoolerFor(database, folder));
  std::this_thread::sleep_for(std::chrono::seconds(1));

  std::map<std::string, std::vector<double>> latencies;
  for (auto round : state) {
    const auto login = proxy::WatchThroughProxy({.address = database.Address()}, {});
    const std::map<std::string, std::string> routes = {
        {"direct", database.Address()},
        {"pgbouncer", fmt::format("postgresql://bench@127.0.0.1:{}/bench", kPoolerPort)},
        {"proxy", login->Url(std::nullopt)}};
    for (const auto& [name, url] : routes)
      latencies[name].push_back(MicrosecondsThrough(server, url));
    benchmark::DoNotOptimize(round);
  }
  for (auto& [name, each] : latencies) {
    std::ranges::sort(each);
    state.counters[name + "_us"] = each[each.size() / 2];
  }
  state.counters["proxy_to_pgbouncer"] =
      state.counters["proxy_us"] / state.counters["pgbouncer_us"];
}
BENCHMARK(SelectOnly)->Iterations(15)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace gtest_ctx::db
