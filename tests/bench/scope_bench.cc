// Static verdicts, parsing included: over the corpus, and as statements and schemas grow.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstdint>
#include <string>

#include "tests/scope/corpus.h"
#include "tests/scope/large_statements.h"
#include "tests/support/test_database.h"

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

// A verdict and its remedy should cost the same however many tables the policy has.
void Tables(benchmark::State& state) {
  std::string setup = "BEGIN; CREATE TABLE unlisted (id int PRIMARY KEY);";
  ScopePolicy policy{.subject = "1"};
  for (std::int64_t i = state.range(0) - 1; i >= 0; --i) {
    setup += fmt::format(
        "CREATE TABLE t{} (id int PRIMARY KEY, org int, kind text, up int REFERENCES t{});", i,
        i / 2);
    OwnedTable& rule = policy.owned.emplace_back(OwnedTable{fmt::format("t{}", i), "org"});
    if (i % 2 == 1) rule.condition = fmt::format("org = {{subject}} AND kind <> 'k{}'", i);
  }
  const test::TestDatabase data(setup + "COMMIT;", Engine::kSqlite);
  const scope::Judge judge(data.reader(), policy, {});
  while (state.KeepRunning()) {
    for (const char* sql : {"SELECT id FROM t1 WHERE org = 1 AND kind = 'a'",
                            "SELECT 1 FROM t4 a JOIN t2 b ON b.id = a.up WHERE a.org = 1",
                            "SELECT id FROM unlisted"}) {
      benchmark::DoNotOptimize(judge.Decide(sql, "1"));
    }
  }
  state.SetItemsProcessed(state.iterations() * 3);
}
BENCHMARK(Tables)->Arg(100)->Arg(1000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace gtest_ctx
