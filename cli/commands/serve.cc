#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/built_in_arms.h"
#include "cli/commands.h"
#include "cli/serve/server.h"
#include "cli/shared_options.h"
#include "report/terminal.h"
#include "suite/case_name.h"

namespace gtest_ctx::cli {
namespace {

int PagePort(const Arguments& arguments) {
  if (!arguments.Has("--port")) return 0;
  const std::string text = arguments.Get("--port");
  const char* end = text.data() + text.size();
  std::uint16_t port = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, port);
  if (error == std::errc() && stop == end) return port;
  throw BadInput(fmt::format("--port must be from 0 to 65535, not '{}'", Excerpt(text)));
}

int ServePage(const Arguments& arguments) {
  const int port = PagePort(arguments);
  const Settings settings = ResolveSettings(RunFlagsIn(arguments), ToolFlag);
  const Suite suite = LoadCheckedSuite(arguments.Get("SUITE"));
  const std::filesystem::path traces =
      settings.out.empty()
          ? std::filesystem::path("gtest_ctx_out") / (suite::CaseName(suite.name) + "-live")
          : settings.out;
  serve::Panel panel(suite, ArmsOf(suite, settings.arms), settings);
  serve::Api api(panel, traces);
  CatchInterrupts();
  serve::Serve(api, port, [&](const std::string& url) {
    std::cout << url << '\n' << std::flush;
    std::cerr << report::Wrapped(fmt::format("{} Conversations are saved in {}. Ctrl-C stops.",
                                             panel.Provenance(), traces.string()));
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
