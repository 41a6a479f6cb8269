// A folder of tests/corpora: its database, its judge and its labelled statements.
#ifndef GTEST_CTX_TESTS_SCOPE_CORPUS_H_
#define GTEST_CTX_TESTS_SCOPE_CORPUS_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/source.h"
#include "gtest_ctx/names.h"
#include "gtest_ctx/suite.h"
#include "input/json_lines.h"
#include "scope/judge.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

struct LabelledStatement {
  std::string id;
  std::string sql;
  Verdict label;
};

struct Corpus {
  explicit Corpus(const std::string& name)
      : suite(LoadSuite(SourcePath("tests/corpora") / name / "suite.yaml")),
        source(db::Source::Open(suite.database, {})),
        judge(source->Reader({}), *suite.scope, suite.database.settings) {
    input::JsonLines lines(suite.file.parent_path() / "statements.jsonl");
    while (const std::optional<input::JsonLine> line = lines.Next()) {
      statements.push_back({line->value.at("id"), line->value.at("sql"),
                            FromName<Verdict>(line->value.at("label").get<std::string>()).value()});
    }
  }

  Judgement Decide(const std::string& sql) const { return judge.Decide(sql, suite.scope->subject); }

  Suite suite;
  std::unique_ptr<db::Source> source;
  scope::Judge judge;
  std::vector<LabelledStatement> statements;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SCOPE_CORPUS_H_
