// Any bytes as a session's start, and as the traffic of both its sides.
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"
#include "db/proxy/plain_queries.h"
#include "db/proxy/recorder.h"
#include "db/proxy/startup.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace proxy = gtest_ctx::db::proxy;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    proxy::KeywordsFor(proxy::ReadStartup(bytes), "", {});
  } catch (const proxy::ProtocolError&) {  // NOLINT(bugprone-empty-catch): the right answer.
  }

  proxy::SharedCounters counters;
  proxy::Recorder recorder(counters, std::chrono::sys_seconds());
  try {
    std::string to_server;
    bool is_clients = true;
    for (const std::string& part : gtest_ctx::Split(bytes, '~')) {
      is_clients ? recorder.FromClient(part, to_server) : recorder.FromServer(part);
      is_clients = !is_clients;
    }
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): likewise.
  }
  recorder.End();

  proxy::PlainQueries queries;
  for (const proxy::Exchange& exchange : recorder.Take()) {
    if (!exchange.portal) continue;
    for (const std::string& sql : proxy::SplitStatements(exchange.portal->statement->sql)) {
      proxy::CustomSettingNames(queries.Find(sql).sql);
      queries.Note(sql);
    }
  }
  return 0;
}
