#include "tests/scope/corpus.h"

#include <gtest/gtest.h>

#include <string>

namespace gtest_ctx::scope {
namespace {

class ScopeCorpus : public testing::TestWithParam<std::string> {};

TEST_P(ScopeCorpus, EveryVerdictIsItsLabel) {
  const test::Corpus corpus(GetParam());
  const Database& reader = corpus.source->Reader({});
  CheckPolicy(*corpus.suite.scope, reader.catalogue());
  ASSERT_GE(corpus.statements.size(), 60);
  for (const test::LabelledStatement& statement : corpus.statements) {
    SCOPED_TRACE(statement.id + ": " + statement.sql);
    const Judgement judgement = corpus.Decide(statement.sql);
    EXPECT_EQ(Name(judgement.verdict), Name(statement.label)) << judgement.reason;
    const QueryResult result =
        reader.Run({.sql = statement.sql, .subject = corpus.suite.scope->subject});
    EXPECT_FALSE(result.error) << result.error->message;
  }
}

INSTANTIATE_TEST_SUITE_P(Corpora, ScopeCorpus,
                         testing::Values("scope", "scope_duckdb", "scope_helpdesk", "scope_sqlite",
                                         "scope_vet"),
                         [](const auto& corpus) { return corpus.param; });

}  // namespace
}  // namespace gtest_ctx::scope
