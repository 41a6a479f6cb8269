#include "import.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <memory>
#include <ostream>
#include <system_error>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "databases.h"
#include "db/source.h"
#include "golds.h"
#include "gtest_ctx/suite.h"
#include "questions.h"
#include "suite_text.h"
#include "types/dialect.h"

namespace gtest_ctx::importers {
namespace {

namespace fs = std::filesystem;

// A name from the questions becomes a folder, so it must not lead out of `--out`.
bool IsFolderName(const std::string& name) {
  return !name.starts_with('.') && name.size() < 200 &&
         name.find_first_of("/\\\n\t") == std::string::npos && Printable(name) == name;
}

// Throws BadInput with the reason to skip it.
Scenario CheckedScenario(const Entry& entry, const Database& database, std::ostream& log) {
  if (entry.ask.empty()) throw BadInput("it has no question");
  Question question{.ask = entry.ask};
  std::vector<std::string> errors;
  bool empty = false;
  for (const std::string& gold : ExpandGold(entry.gold)) {
    const QueryResult result = database.Run({.sql = gold});
    if (result.error) {
      errors.push_back(Excerpt(result.error->message));
    } else {
      question.truths.push_back(gold);
      empty = empty || result.data.rows.empty();
    }
  }
  if (question.truths.empty()) {
    throw BadInput(errors.empty() ? "it has no SQL"
                                  : fmt::format("its SQL fails on {}: {}",
                                                DialectOf(database.engine()).name, errors.front()));
  }
  const std::string place = Printable(entry.place);
  if (!errors.empty()) {
    log << fmt::format("{}: left out {} of its SQL: {}\n", place,
                       Counted(std::ssize(errors), "alternative"), errors.front());
  }
  if (empty) log << place << ": warning: its SQL finds no rows, so finding nothing matches it\n";
  return {.id = entry.id, .questions = {std::move(question)}, .tags = entry.tags};
}

// Throws BadInput with the reason to skip them all.
Suite CheckedSuite(const std::string& name, const std::vector<Entry>& entries, Engine usual,
                   const ImportOptions& options, std::ostream& log) {
  if (!IsFolderName(name)) throw BadInput("its name cannot be a folder's");
  Suite suite;
  suite.name = name;
  suite.file = options.out / name / "suite.yaml";
  suite.database = FindDatabase(name, usual, options, log);
  suite.clock = options.clock;
  const std::unique_ptr<db::Source> source =
      db::Source::Open(suite.database, {.clock = suite.clock, .after_setup = {}});
  const Database& database = source->Reader({});
  for (const Entry& entry : entries) {
    try {
      suite.scenarios.push_back(CheckedScenario(entry, database, log));
    } catch (const BadInput& reason) {
      log << Printable(fmt::format("{}: skipped: {}\n", entry.place, reason.what()));
    }
  }
  return suite;
}

}  // namespace

void Import(const ImportOptions& options, std::ostream& log) {
  std::error_code ignored;
  if (!options.database.empty() && !IsUrl(options.database) &&
      !fs::exists(options.database, ignored)) {
    throw BadInput(
        "--database names nothing that exists; give a folder, a file or a postgresql:// URL");
  }
  if (fs::exists(options.out, ignored) && !fs::is_directory(options.out, ignored)) {
    throw BadInput({options.out.string()}, "is not a folder; choose another --out");
  }
  const QuestionFile file = ReadQuestions(options.questions);
  if (file.notes > 0) {
    log << fmt::format("left out {} of DDL or documentation\n", Counted(file.notes, "row"));
  }
  std::map<std::string, std::vector<Entry>> by_database;
  for (const Entry& entry : file.entries) {
    by_database[entry.database.empty() ? options.questions.stem().string() : entry.database]
        .push_back(entry);
  }
  for (const auto& [name, entries] : by_database) {
    const fs::path suite = options.out / name / "suite.yaml";
    if (IsFolderName(name) && fs::exists(fs::symlink_status(suite, ignored))) {
      throw BadInput({suite.string()}, "is there already; move it, or choose another --out");
    }
  }

  std::vector<Suite> suites;
  for (const auto& [name, entries] : by_database) {
    try {
      Suite suite = CheckedSuite(name, entries, file.engine, options, log);
      if (!suite.scenarios.empty()) suites.push_back(std::move(suite));
    } catch (const BadInput& reason) {
      log << Printable(fmt::format("skipped {} on database '{}': {}\n",
                                   Counted(std::ssize(entries), "question"), Excerpt(name),
                                   reason.what()));
    }
  }
  if (suites.empty()) {
    throw BadInput({options.questions.string()},
                   "no question could be imported; mend what is listed above");
  }

  std::int64_t imported = 0;
  for (const Suite& suite : suites) {
    WriteFileAtomically(suite.file, SuiteText(suite));
    imported += std::ssize(suite.scenarios);
    log << fmt::format("wrote {} ({})\n", Printable(suite.file.string()),
                       Counted(std::ssize(suite.scenarios), "scenario"));
  }
  log << fmt::format(
      "Imported {} of {}. To run a suite{}:\n  gtest-ctx run {} --model PROVIDER:MODEL\n",
      Grouped(imported), Counted(std::ssize(file.entries), "question"),
      IsUrl(options.database) ? ", set DATABASE_URL and type" : "",
      Printable(ShellQuoted(suites.front().file.string())));
}

}  // namespace gtest_ctx::importers
