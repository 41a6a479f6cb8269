#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>

#include "base/access_token.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/serve/loopback.h"
#include "cli/served_arm.h"
#include "cli/shared_options.h"
#include "harness/harness.h"
#include "main/built_in_arms.h"
#include "mcp/http_endpoint.h"
#include "session/settings.h"

namespace gtest_ctx::cli {
namespace {

const ArmEntry& EntryToServe(const Suite& suite, const std::string& name) {
  if (name.empty()) throw BadInput("name the arm to serve with --arm");
  program::ArmsOf(suite, {name});  // Refuses a name that the suite lacks.
  const ArmEntry& entry = *std::ranges::find(suite.arms, name, &ArmEntry::name);
  const std::optional<Arm> arm = program::BuiltInArm(entry);
  if (arm && arm->can_be_served) return entry;
  throw BadInput(entry.where,
                 fmt::format("arm '{}' is of kind {}. Only a governed, sql or semantic arm has "
                             "tools to serve",
                             Excerpt(name), entry.kind));
}

void ServeOnLoopback(mcp::Server& server, int port) {
  using Handled = httplib::Server::HandlerResponse;
  constexpr std::size_t kMaxBody = std::size_t{4} << 20;
  constexpr int kUnauthorized = 401;
  constexpr int kLengthRequired = 411;
  httplib::Server http;
  http.set_payload_max_length(kMaxBody);
  const std::string token = ChooseToken();
  http.set_pre_routing_handler([&](const httplib::Request& in, httplib::Response& out) {
    if (!serve::Authenticate(in, token, out)) {
      out.status = kUnauthorized;
      out.set_content(serve::kTokenWanted, "text/plain");
      return Handled::Handled;
    }
    if (serve::HasPlainBody(in)) return Handled::Unhandled;
    out.status = kLengthRequired;
    out.set_content("Send the body uncompressed, with a Content-Length.", "text/plain");
    return Handled::Handled;
  });
  const auto answer = [&](const httplib::Request& in, httplib::Response& out) {
    const HttpRequest request{
        .method = in.method, .headers = serve::HeadersOf(in), .body = in.body};
    const HttpResponse response = mcp::AnswerHttp(server, port, request);
    out.status = response.status;
    out.headers.insert(response.headers.begin(), response.headers.end());
    out.body = response.body;
  };
  http.Post("/mcp", answer).Get("/mcp", answer).Delete("/mcp", answer);
  serve::ListenOnLoopback(http, port, [&](const std::string& origin) {
    fmt::print("{}/mcp?token={}\n", origin, token);
    std::fflush(stdout);
  });
}

int ServeArm(const Arguments& arguments) {
  const bool over_http = arguments.Has("--http");
  const int port = over_http ? serve::ReadPort("--http", arguments.Get("--http")) : 0;
  Suite suite =
      program::LoadCheckedSuite(arguments.Get("SUITE"), program::OtherArms::kMayComeFromCode);
  const ArmEntry entry = EntryToServe(suite, arguments.Get("--arm"));
  if (arguments.Has("--subject")) {
    if (!suite.scope || arguments.Get("--subject").empty()) {
      throw BadInput({suite.file.string()}, "--subject needs a value, and a 'scope' in the suite");
    }
    suite.scope->subject = arguments.Get("--subject");
  }

  const harness::Harness harness(
      session::WithSettings(std::move(suite),
                            program::ResolveSettings(RunFlagsIn(arguments), program::ToolFlag)),
      {*program::BuiltInArm(entry)});
  const harness::EquippedArm& arm = harness.arm(entry.name);
  if (harness.suite().scope && !arm.toolbox().binds_subject) {
    fmt::print(stderr, "Warning: nothing in arm '{}' keeps a client to one subject's rows.\n",
               Printable(entry.name));
  }
  mcp::Server server(OfferOf(arm, harness.SubjectOf({})));
  SurviveClosedOutput();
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
  return {
      .name = "mcp",
      .summary = "Serve an arm's tools to any MCP client",
      .example = "gtest-ctx mcp suite.yaml --arm governed --subject CUST002",
      .parameters = WithRunOptions(
          {{"SUITE", Kind::kPositional, "The suite's file"},
           {"--arm", Kind::kOption, "A governed, sql or semantic arm of the suite", "NAME"},
           {"--subject", Kind::kOption, "Who is signed in, in place of the scope's", "ID"},
           {"--http", Kind::kOption,
            "Serve on 127.0.0.1, not stdio, and print the URL and token; 0 picks a port", "PORT"}},
          {"seed", "sample-rows"}),
      .run = ServeArm};
}

}  // namespace gtest_ctx::cli
