// Static verdicts, parsing included: over the corpus, and as statements grow.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <string>

#include "tests/scope/corpus.h"
#include "tests/scope/large_statements.h"

namespace gtest_ctx {
namespace {

const test::Corpus& Bank() {
  static const test::Corpus kBank("scope");
  return kBank;
}

void Corpus(benchmark::State& state) {
  const test::Corpus& bank = Bank();
  while (state.KeepRunning()) {
    for (const test::LabelledStatement& statement : bank.statements) {
      benchmark::DoNotOptimize(bank.Decide(statement.sql));
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(bank.statements));
}
BENCHMARK(Corpus)->Unit(benchmark::kMillisecond);

// Time is linear in size if the bytes per second hold steady.
void Growth(benchmark::State& state, std::string (*write)(int)) {
  const test::Corpus& bank = Bank();
  const std::string sql = write(static_cast<int>(state.range(0)));
  while (state.KeepRunning()) {
    if (bank.Decide(sql).verdict != Verdict::kScoped) state.SkipWithError("it was not proved");
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(sql));
  state.SetComplexityN(std::ssize(sql));
}

void Sizes(benchmark::internal::Benchmark* growth) {
  growth->RangeMultiplier(4)->Range(8, 512)->Complexity()->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(Growth, doubling_ctes, test::DoublingCommonTables)->Apply(Sizes);
BENCHMARK_CAPTURE(Growth, alternatives, test::ManyAlternatives)->Apply(Sizes);
BENCHMARK_CAPTURE(Growth, union_branches, test::ManyBranches)->Apply(Sizes);
BENCHMARK_CAPTURE(Growth, left_joins, test::ManyLeftJoins)->Apply(Sizes);
BENCHMARK_CAPTURE(Growth, subqueries, test::ManySubqueries)->Apply(Sizes);

}  // namespace
}  // namespace gtest_ctx
