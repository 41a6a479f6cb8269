// What the gateway adds to a model call, beside the same call made directly.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/json.h"
#include "gateway/gateway.h"
#include "gateway/recording.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::gateway {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr int kEvents = 10;
constexpr std::chrono::milliseconds kBetweenEvents(5);

void AnswerAtOnce(const HttpRequest& /*request*/, Responder& responder) {
  const Json choice = {{"message", {{"content", std::string(1000, 'x')}}}};
  responder.Send({200,
                  {{"content-type", "application/json"}},
                  Dump({{"choices", Json::array({choice})}, {"usage", {{"prompt_tokens", 9}}}})});
}

void AnswerSlowly(const HttpRequest& /*request*/, Responder& responder) {
  responder.BeginStream(200, {{"content-type", "text/event-stream"}});
  for (int i = 0; i < kEvents; ++i) {
    responder.Stream("data: {\"choices\": [{\"delta\": {\"content\": \"word\"}}]}\n\n");
    std::this_thread::sleep_for(kBetweenEvents);
  }
  responder.Stream("data: [DONE]\n\n");
  responder.EndStream();
}

// The argument is the request's size in kilobytes.
void Compare(benchmark::State& state, const HttpServer::Handler& answer, bool streamed,
             bool recorded) {
  const HttpServer provider(0, answer);
  const std::string direct = "http://127.0.0.1:" + std::to_string(provider.port());
  ::setenv("OPENAI_BASE_URL", direct.c_str(), 1);
  Json body = {{"model", "any"}, {"stream", streamed}};
  for (int i = 0; i < state.range(0); ++i)
    body["messages"].push_back({{"role", "user"}, {"content", std::string(1000, 'x')}});

  const test::ScratchFolder folder;
  const auto recording =
      Recording::Record(folder.path(), [](const TurnKey& /*key*/) { return ""; });
  Gateway gateway;
  HttpClient client;
  std::map<std::string, std::vector<double>> microseconds;
  for (auto round : state) {
    const TurnKey key{.scenario = std::to_string(microseconds["direct_us"].size())};
    const Gateway::Window window(gateway, recorded ? recording->TermsFor(key) : Terms{});
    for (const auto& [route, base] :
         {std::pair{"direct", direct}, {"gateway", window.address() + "/openai"}}) {
      std::optional<Stopwatch::time_point> first;
      const HttpRequest request{.url = base + "/chat/completions",
                                .body = Dump(body),
                                .on_data = [&](const HttpResponse& /*so_far*/) {
                                  if (!first) first = Stopwatch::now();
                                  return true;
                                }};
      const Stopwatch::time_point start = Stopwatch::now();
      if (client.Send(request).status != 200) state.SkipWithError("a call failed");
      const auto since_start = [&](Stopwatch::time_point end) {
        return std::chrono::duration<double, std::micro>(end - start).count();
      };
      microseconds[std::string(route) + "_us"].push_back(since_start(Stopwatch::now()));
      if (streamed)
        microseconds[std::string(route) + "_first_us"].push_back(since_start(first.value()));
    }
    benchmark::DoNotOptimize(round);
  }
  for (auto& [name, each] : microseconds) {
    std::ranges::sort(each);
    state.counters[name] = each[each.size() / 2];
  }
  state.counters["added_us"] = state.counters["gateway_us"] - state.counters["direct_us"];
}

BENCHMARK_CAPTURE(Compare, Live, AnswerAtOnce, false, false)
    ->Arg(4)
    ->Arg(32)
    ->Arg(128)
    ->Iterations(1000);
BENCHMARK_CAPTURE(Compare, Recorded, AnswerAtOnce, false, true)
    ->Arg(4)
    ->Arg(32)
    ->Arg(128)
    ->Iterations(300);
BENCHMARK_CAPTURE(Compare, Streamed, AnswerSlowly, true, false)->Arg(32)->Iterations(50);

}  // namespace
}  // namespace gtest_ctx::gateway
