#include <fmt/format.h>
#include <httplib.h>

#include <charconv>
#include <csignal>
#include <future>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/built_in_arms.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "mcp/http_endpoint.h"
#include "run/harness.h"
#include "run/served_arm.h"

namespace gtest_ctx::cli {
namespace {

int ReadMcpPort(const std::string& text) {
  std::uint16_t port = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, port);
  if (read.ec == std::errc() && read.ptr == end) return port;
  throw BadInput(
      fmt::format("--http takes a port, or 0 for any free one, not '{}'", Excerpt(text)));
}

const ArmEntry& EntryToServe(const Suite& suite, const std::string& name) {
  if (name.empty()) throw BadInput("name the arm to serve with --arm");
  ArmsOf(suite, {name});  // Refuses a name that the suite lacks.
  const ArmEntry& entry = *std::ranges::find(suite.arms, name, &ArmEntry::name);
  if (entry.kind == "governed" || entry.kind == "sql" || entry.kind == "semantic") return entry;
  throw BadInput(entry.where,
                 fmt::format("arm '{}' is of kind {}. Only a governed, sql or semantic arm has "
                             "tools to serve",
                             Excerpt(name), entry.kind));
}

void ServeOnLoopback(mcp::Server& server, int port) {
  constexpr const char* kHost = "127.0.0.1";
  constexpr std::size_t kMaxBody = std::size_t{4} << 20;
  httplib::Server http;
  http.set_payload_max_length(kMaxBody).set_keep_alive_timeout(1).set_tcp_nodelay(true);
  // The library's own options would let a second server share the port, and its clients.
  http.set_socket_options([](socket_t socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const auto answer = [&](const httplib::Request& in, httplib::Response& out) {
    HttpRequest request{.method = in.method, .body = in.body};
    for (const auto& [name, value] : in.headers) request.headers.emplace(AsciiLower(name), value);
    const HttpResponse response = mcp::AnswerHttp(server, port, request);
    out.status = response.status;
    out.headers.insert(response.headers.begin(), response.headers.end());
    out.body = response.body;
  };
  http.Post("/mcp", answer).Get("/mcp", answer).Delete("/mcp", answer);

  if (port == 0 ? (port = http.bind_to_any_port(kHost)) < 0 : !http.bind_to_port(kHost, port)) {
    throw BadInput(fmt::format("cannot listen on port {}; pass --http 0 for a free one", port));
  }
  fmt::print("http://{}:{}/mcp\n", kHost, port);
  std::fflush(stdout);
  const auto listening = std::async(std::launch::async, [&] { http.listen_after_bind(); });
  while (listening.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (Interrupted()) http.stop();
  }
}

int ServeArm(const Arguments& arguments) {
  const bool over_http = arguments.Has("--http");
  const int port = over_http ? ReadMcpPort(arguments.Get("--http")) : 0;
  Suite suite = LoadCheckedSuite(arguments.Get("SUITE"), OtherArms::kMayComeFromCode);
  const ArmEntry entry = EntryToServe(suite, arguments.Get("--arm"));
  if (arguments.Has("--subject")) {
    if (!suite.scope || arguments.Get("--subject").empty()) {
      throw BadInput({suite.file.string()}, "--subject needs a value, and a 'scope' in the suite");
    }
    suite.scope->subject = arguments.Get("--subject");
  }

  const run::Harness harness(
      run::WithSettings(std::move(suite), ResolveSettings(RunFlagsIn(arguments), ToolFlag)),
      {*BuiltInArm(entry)});
  const run::EquippedArm& arm = harness.arm(entry.name);
  if (harness.suite().scope && !arm.toolbox().binds_subject) {
    fmt::print(stderr, "Warning: nothing in arm '{}' keeps a client to one subject's rows.\n",
               Printable(entry.name));
  }
  mcp::Server server(run::OfferOf(harness.suite(), arm, harness.SubjectOf({})));
  std::signal(SIGPIPE, SIG_IGN);
  CatchInterrupts();
  if (over_http) {
    ServeOnLoopback(server, port);
  } else {
    server.ServeStdio();
  }
  return kExitPassed;
}

}  // namespace

Command McpCommand() {
  using Kind = Parameter::Kind;
  return {.name = "mcp",
          .summary = "Serve an arm's tools to any MCP client",
          .example = "gtest-ctx mcp suite.yaml --arm governed --subject CUST002",
          .parameters = WithRunOptions(
              {{"SUITE", Kind::kPositional, "The suite's file"},
               {"--arm", Kind::kOption, "A governed, sql or semantic arm of the suite", "NAME"},
               {"--subject", Kind::kOption, "Who is signed in, in place of the scope's", "ID"},
               {"--http", Kind::kOption,
                "Serve on 127.0.0.1 in place of stdio, and print the URL; 0 picks a port", "PORT"}},
              {"seed", "sample-rows"}),
          .run = ServeArm};
}

}  // namespace gtest_ctx::cli
