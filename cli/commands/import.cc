// gtest-ctx import: turns a public benchmark, or a CSV of questions and SQL, into suites.
#include "cli/importers/import.h"

#include <chrono>
#include <iostream>
#include <optional>
#include <string>

#include "base/instant.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::cli {
namespace {

int ImportQuestions(const Arguments& arguments) {
  importers::ImportOptions options{
      .questions = arguments.Get("FILE"),
      .out = arguments.Has("--out") ? arguments.Get("--out") : "imported",
      .database = arguments.Get("--database"),
      .clock = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())};
  if (arguments.Has("--clock")) {
    const std::optional<std::chrono::sys_seconds> clock = ParseInstant(arguments.Get("--clock"));
    if (!clock) throw BadInput("--clock must be a time such as 2026-09-15T12:00:00Z");
    options.clock = *clock;
  }
  options.engine = EngineIn(arguments);
  importers::Import(options, std::cout);
  return kExitPassed;
}

}  // namespace

Command ImportCommand() {
  using Kind = Parameter::Kind;
  return {
      .name = "import",
      .summary = "Turn Spider, BIRD, Defog, Vanna or a CSV of questions and SQL into suites",
      .example = "gtest-ctx import spider/dev.json --out suites",
      .parameters = {{"FILE", Kind::kPositional,
                      "A JSON file of questions, or a CSV with question and sql columns"},
                     {"--out", Kind::kOption,
                      "Receives NAME/suite.yaml for each database (default: imported)", "DIR"},
                     {"--database", Kind::kOption,
                      "The folder of databases, or one database file, .sql dump or URL (default: "
                      "beside FILE)",
                      "PATH"},
                     {"--engine", Kind::kOption,
                      "What the SQL is written for: postgres, sqlite or duckdb", "NAME"},
                     {"--clock", Kind::kOption, "The suites' fixed time (default: now)", "TIME"}},
      .run = ImportQuestions};
}

}  // namespace gtest_ctx::cli
