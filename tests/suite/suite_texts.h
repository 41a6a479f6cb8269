// Good and bad suites, for the loader and for the JSON Schema.
#ifndef GTEST_CTX_TESTS_SUITE_SUITE_TEXTS_H_
#define GTEST_CTX_TESTS_SUITE_SUITE_TEXTS_H_

#include <string>
#include <vector>

namespace gtest_ctx::test {

// Two lines. The folder must hold a.sql.
inline std::string SuiteWith(const std::string& lines) {
  return "name: s\ndatabase: {setup: a.sql}\n" + lines;
}

inline std::string SuiteWithDatabase(const std::string& keys) {
  return "name: s\ndatabase: {" + keys + "}";
}

inline std::string SuiteWithScenario(const std::string& keys) {
  return SuiteWith("scenarios: [{" + keys + "}]");
}

inline std::vector<std::string> GoodSuites() {
  return {SuiteWith(""),
          SuiteWith("scope:\nmodel:\narms:\nscenarios:\nbudget:\nclock:\nrepeats:\nsample_rows:"),
          SuiteWith("x-anything: [1]\nmodel: anthropic:claude-haiku-4-5\nclock: 2026-09-15"),
          SuiteWith("model: {name: 'openai:x', max_tokens: 4_000, prompt_caching: 1h}"),
          SuiteWith("arms: [sql, {name: mine, kind: mcp, command: [a, b], gate: no}]"),
          SuiteWith("sample_rows: 0\nrepeats: '3'\nseed: -1\nbudget: {cost: 1e3}"),
          SuiteWithDatabase("url: 'postgres://reader@db.example/app', timeout: 500ms"),
          SuiteWithDatabase("file: a.sql, timeout: 2min"),
          SuiteWith("plant: [a.sql]\nscenarios: [{id: a, ask: b, plant: a.sql}]"),
          SuiteWithDatabase("engine: sqlite, setup: ['*.sql']"),
          SuiteWithScenario("id: 12345678901234567890, ask: 1.50, must_say: [007, no, true, 5]"),
          SuiteWithScenario("id: a, ask: b, truth: c, decline: false, tolerance: 0"),
          SuiteWithScenario("id: a, conversation: [{ask: b}, {ask: c, truth: [d, e]}]")};
}

struct BadSuite {
  std::string text;
  std::string problem;
};

inline std::vector<BadSuite> MisshapenSuites() {
  return {
      {"", "'name' is missing"},
      {"- a", "the file must be a map"},
      {"name: s", "'database' is missing"},
      {"name: ' '\ndatabase: {setup: a.sql}", ":1: 'name' is blank"},
      {"name: s\ndatabase: postgres://a:secret@b/c", ":2: 'database' must be a map"},
      {SuiteWith("format: 2"), ":3: is in a newer format than 1"},
      {SuiteWith("scenario: []"), ":3: unknown key 'scenario' (did you mean 'scenarios'?)"},
      {SuiteWith("repeats: 0"), "'repeats' must be a whole number from 1 to 10000, not '0'"},
      {SuiteWith("max_steps: 2.5"), "'max_steps' must be a whole number"},
      {SuiteWith("sample_rows: 51"), "from 0 to 50"},
      {SuiteWith("scorer: exection"), "(did you mean 'execution'?)"},
      {SuiteWith("clock: yesterday"), "'clock' must be a time such as"},
      {SuiteWith("brief: {path: a}"), "unknown key 'path'"},
      {SuiteWith("brief: [a]"), "'brief' must be text"},
      {SuiteWith("prices: {input: 1}"), "'output' is missing"},
      {SuiteWith("budget: {input_token: 1}"), "(did you mean 'input_tokens'?)"},
      {SuiteWith("budget: {rows: -1}"), "0 or more"},
      {SuiteWith("budget: {rows: 40k}"), "must be a whole number"},
      {SuiteWith("budget:\n  cost:"), ":4: 'cost' has no value"},
      {SuiteWith("allowed_rise: {tokens: 10%}"), "must be a number"},
      {SuiteWith("wide_tables: [a]"), "must be a map"},
      {SuiteWith("arms: sql"), "'arms' must be a list"},
      {SuiteWith("arms: ['governed, sql']"), "cannot hold a comma"},
      {SuiteWith("arms: [sql, sql]"), "duplicate arm 'sql'"},
      {SuiteWith("arms: [{kind: sql}]"), "'name' is missing"},
      {SuiteWith("arms: [{name: sql, gate: maybe}]"), "must be true or false"},
      {SuiteWith("arms: [{name: sql, tables: []}]"), "'tables' is empty"},
      {SuiteWith("arms: [{name: sql, database: {}}]"), "exactly one of"},
      {SuiteWith("scope: {owned: {a: b}}"), "'subject' is missing"},
      {SuiteWith("scope: {subject: 1, owned: {a: }}"), "give 'a' the column"},
      {SuiteWith("scope: {subject: 1, owned: {a: {via: b, references: c}}}"), "TABLE.COLUMN"},
      {SuiteWith("scope: {subject: 1, pubic: [a]}"), "(did you mean 'public'?)"},
      {SuiteWithDatabase("setup: a.sql, url: b"), "exactly one of"},
      {SuiteWithDatabase("setup: []"), "'setup' is empty"},
      {SuiteWithDatabase("setup: {command: make migrate}"), "'command' must be a list"},
      {SuiteWithDatabase("setup: a.sql, engine: postgresql"), "(did you mean 'postgres'?)"},
      {SuiteWithDatabase("engine: sqlite, url: a"), "'url' is for PostgreSQL"},
      {SuiteWithDatabase("engine: postgres, file: a.sql"), "'file' is for SQLite"},
      {SuiteWithDatabase("file: a.sql, settings: {a: b}"), "SQLite has no session settings"},
      {SuiteWithDatabase("setup: a.sql, timeout: soon"), "'timeout' must be a time"},
      {SuiteWith("scope: {subject: 1, require: }"), "'require' has no value"},
      {SuiteWith("scope: {subject: 1, forbid_writes: }"), "'forbid_writes' has no value"},
      {SuiteWith("scenarios: [How many?]"), "a scenario must be a map"},
      {SuiteWithScenario("ask: b"), "'id' is missing"},
      {SuiteWithScenario("id: a"), "'ask' is missing"},
      {SuiteWithScenario("id: a, ask: b, thruth: c"), "(did you mean 'truth'?)"},
      {SuiteWithScenario("id: a, ask: Which, and why?"), "put text that holds a comma in quotes"},
      {SuiteWithScenario("id: a, ask: b, tag: c"), "(did you mean 'tags'?)"},
      {SuiteWithScenario("id: a, ask: b, truth: "), "'truth' has a blank value"},
      {SuiteWithScenario("id: a, ask: b, truth: []"), "'truth' is an empty list"},
      {SuiteWithScenario("id: a, ask: b, must_say: ['']"), "'must_say' has a blank value"},
      {SuiteWithScenario("id: a, ask: b, truth: c, decline: true"), "keep one of the two"},
      {SuiteWithScenario("id: a, ask: b, tolerance: 0.1"), "applies to a 'truth'"},
      {SuiteWithScenario("id: a, ask: b, truth: c, tolerance: 5"), "from 0 to 1"},
      {SuiteWithScenario("id: a, ask: b, gap: {sql: }"), "'sql' has no value"},
      {SuiteWithScenario("id: a, conversation: []"), "'conversation' is empty"},
      {SuiteWithScenario("id: a, truth: b, conversation: [{ask: c}]"), "move it into"},
      {SuiteWithScenario("id: a, conversation: [{ask: b, tags: [c]}]"), "unknown key 'tags'"}};
}

// A schema sees no file or variable, and cannot compare one value with another.
inline std::vector<BadSuite> InconsistentSuites() {
  return {{SuiteWithDatabase("setup: b.sql"), "(did you mean 'a.sql'?)"},
          {SuiteWithDatabase("setup: 'sql/*.sql'"), "no file matches 'sql/*.sql'"},
          {SuiteWithDatabase("url: '${SUITE_TEST_UNSET}'"), "SUITE_TEST_UNSET is not set"},
          {SuiteWith("brief: {file: .}"), "is a folder"},
          {SuiteWith("repeats: 2\nmin_correct: 3"), ":4: 'min_correct' is more than 'repeats'"},
          {SuiteWith("sample_rows: {own: true}"), "'own' needs a 'scope'"},
          {SuiteWith("scope: {subject: 1, owned: {a: b}, public: [a]}"), "both owned and public"},
          {SuiteWithScenario("id: a, ask: b, subject: c"), "'subject' needs a 'scope'"},
          {SuiteWith("arms: [governed]\nscenarios: [{id: a, ask: b, gap: {goverend: c}}]"),
           "(did you mean 'governed'?)"},
          {SuiteWith("scenarios:\n- {id: a, ask: b}\n- {id: a, ask: c}"),
           ":5: duplicate id 'a', first given on line 4"}};
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUITE_SUITE_TEXTS_H_
