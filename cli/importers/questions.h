// Reads a benchmark's file of questions.
#ifndef GTEST_CTX_CLI_IMPORTERS_QUESTIONS_H_
#define GTEST_CTX_CLI_IMPORTERS_QUESTIONS_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::importers {

struct Entry {
  std::string id = {};
  std::string database = {};  // Empty when the file names none.
  std::string ask = {};       // With the benchmark's hint, if it has one.
  std::string gold = {};      // As written: see golds.h.
  std::vector<std::string> tags = {};
  std::string place = {};  // "dev.json, entry 3" or "questions.csv:7"
};

struct QuestionFile {
  std::vector<Entry> entries = {};
  std::int64_t notes = 0;             // Vanna's rows of DDL and documentation, which ask nothing.
  Engine engine = Engine::kPostgres;  // The one that such a file is usually written for.
};

// Spider's or BIRD's JSON, Defog's CSV, Vanna's files, or a CSV of questions and SQL. Each entry
// gets an id of its own. Throws BadInput for any other file, or one with no questions.
QuestionFile ReadQuestions(const std::filesystem::path& file);

}  // namespace gtest_ctx::importers

#endif  // GTEST_CTX_CLI_IMPORTERS_QUESTIONS_H_
