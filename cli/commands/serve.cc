#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/serve/loopback.h"
#include "cli/serve/server.h"
#include "cli/shared_options.h"
#include "main/built_in_arms.h"
#include "report/terminal.h"
#include "suite/case_name.h"

namespace gtest_ctx::cli {
namespace {

int ServePage(const Arguments& arguments) {
  const int port = arguments.Has("--port") ? serve::ReadPort("--port", arguments.Get("--port")) : 0;
  const Settings settings = program::ResolveSettings(RunFlagsIn(arguments), program::ToolFlag);
  const Suite suite = program::LoadCheckedSuite(arguments.Get("SUITE"));
  const std::filesystem::path traces =
      settings.out.empty()
          ? std::filesystem::path("gtest_ctx_out") / (suite::CaseName(suite.name) + "-live")
          : settings.out;
  serve::LiveSuite live_suite(suite, program::ArmsOf(suite, settings.arms), settings);
  serve::Api api(live_suite, traces);
  SurviveClosedOutput();
  CatchInterrupts();
  serve::Serve(api, port, [&](const std::string& url) {
    std::cout << url << '\n' << std::flush;
    std::cerr << report::Wrapped(fmt::format("{} Conversations are saved in {}. Ctrl-C stops.",
                                             live_suite.Provenance(), traces.string()));
  });
  return kExitPassed;
}

}  // namespace

Command ServeCommand() {
  using Kind = Parameter::Kind;
  return {.name = "serve",
          .summary = "Ask questions on a local page, and watch the arms answer side by side",
          .example = "gtest-ctx serve suite.yaml --model anthropic:claude-haiku-4-5 --port 8080",
          .parameters = WithRunOptions(
              {{"SUITE", Kind::kPositional, "The suite's file"},
               {"--port", Kind::kOption, "On 127.0.0.1; any free one by default", "PORT"},
               {"--out", Kind::kOption,
                "Where conversations are saved; gtest_ctx_out/SUITE-live by default", "DIR"}},
              {"model", "base-url", "arms", "replay", "seed", "sample-rows", "no-guardrail",
               "redact", "max-total-tokens", "max-total-cost"}),
          .run = ServePage};
}

}  // namespace gtest_ctx::cli
