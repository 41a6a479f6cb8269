// Reads a saved run and writes all four reports. Arguments: scenarios and repeats, under two arms.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <filesystem>
#include <string>

#include "report/write.h"
#include "store/run_writer.h"
#include "store/saved_run.h"
#include "tests/report/example_run.h"

namespace gtest_ctx::test {
namespace {

// No two turns share a tool result, which is the worst case for the page. One in 50 leaks and one
// in 10 is wrong.
void SaveLargeRun(const std::filesystem::path& folder, int scenarios, int repeats) {
  ExampleRun example = CleanRun(1, 1);
  const ExampleRun run = CleanRun(scenarios, 0);
  store::Plan plan = run.plan;
  plan.repeats = repeats;
  store::RunWriter writer(folder, plan, /*resume=*/false);
  int count = 0;
  for (const store::CaseOutcome& outcome : run.outcomes) {
    for (int repeat = 0; repeat < repeats; ++repeat, ++count) {
      Turn turn = example.At(0, outcome.key.arm == "sql" ? 1 : 0);
      turn.key = {.scenario = outcome.key.scenario, .arm = outcome.key.arm, .repeat = repeat};
      turn.tool_calls[0].result = std::to_string(count) + std::string(1'000, 'x');
      if (count % 50 == 49 && !turn.statements.empty()) Leak(turn);
      if (count % 10 == 0) Fail(turn);
      writer.Append(turn);
    }
    writer.Append(outcome);
  }
}

void WriteAllReports(benchmark::State& state) {
  const ScratchFolder folder;
  SaveLargeRun(folder.path(), static_cast<int>(state.range(0)), static_cast<int>(state.range(1)));
  for ([[maybe_unused]] auto pass : state) {
    report::WriteReports(store::SavedRun({folder.path()}), nullptr, {}, folder.path());
  }
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["turns"] = static_cast<double>(2 * state.range(0) * state.range(1));
  state.counters["peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
  state.counters["html_MB"] = static_cast<double>(file_size(folder / "report.html")) / 1e6;
  state.counters["md_kB"] = static_cast<double>(file_size(folder / "report.md")) / 1e3;
}

// In order of size, since the peak is the whole process's.
BENCHMARK(WriteAllReports)
    ->Args({1'000, 5})
    ->Args({10'000, 5})
    ->Args({50'000, 1})
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace gtest_ctx::test
