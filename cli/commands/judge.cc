// gtest-ctx judge: scope verdicts and leak checks for statements that were written elsewhere.
#include <algorithm>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audit/auditor.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "db/source.h"
#include "gtest_ctx/names.h"
#include "gtest_ctx/suite.h"
#include "harness/policy_on_data.h"
#include "harness/record_copy.h"
#include "input/json_lines.h"
#include "sql/limits.h"
#include "types/dialect.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::cli {
namespace {

std::string SubjectOfLine(const input::JsonLine& line, const ScopePolicy& policy) {
  const Json& subject = Member(line.value, "subject");
  if (subject.is_null()) return policy.subject;
  if (subject.is_number_integer()) return Dump(subject);
  if (!subject.is_string()) throw BadInput(line.where, "'subject' must be text or a whole number");
  return subject.get<std::string>();
}

// As in a query log that leaves out the values.
bool HasPlaceholders(const std::string& sql, Engine engine) {
  if (sql.size() > sql::kMaxStatementBytes) return false;
  const std::vector<sql::Token> tokens = ScanFor(engine, sql).value_or(std::vector<sql::Token>());
  return std::ranges::count(tokens, sql::Token::Kind::kParameter, &sql::Token::kind) > 0;
}

Json AnswerFor(const input::JsonLine& line, const Statement& statement) {
  const LeakCheck& leak = statement.leak;
  Json answer = {{"id", Member(line.value, "id")},
                 {"verdict", Name(statement.judgement->verdict)},
                 {"leaks", leak.leaks ? Json(*leak.leaks) : Json()},
                 {"reason", statement.judgement->reason}};
  if (!statement.judgement->remedy.empty()) answer["remedy"] = statement.judgement->remedy;
  if (const std::optional<Span>& place = statement.judgement->place) {
    answer["place"] = {{"offset", place->offset}, {"length", place->length}};
  }
  if (!leak.reason.empty()) answer["leak_reason"] = leak.reason;
  if (!leak.rows.rows.empty()) answer["columns"] = leak.rows.columns;
  for (const Row& row : leak.rows.rows) {
    Json& values = answer["rows"].emplace_back(Json::array());
    for (const Value& value : row) values.push_back(value.is_null() ? Json() : Json(value.text));
  }
  return answer;
}

Json JudgeLine(const input::JsonLine& line, const ScopePolicy& policy,
               const audit::Auditor& auditor, const Database* database) {
  if (!Member(line.value, "sql").is_string()) {
    throw BadInput(line.where, "'sql' is missing or is not text; write {id, sql}");
  }
  const std::string subject = SubjectOfLine(line, policy);
  Statement statement{.sql = TextMember(line.value, "sql")};
  if (database == nullptr || HasPlaceholders(statement.sql, database->engine())) {
    statement.judgement = auditor.Decide(statement.sql, subject);
    if (database != nullptr) statement.leak.reason = "its parameters have no values";
  } else {
    auditor.AuditStatement(statement, database->Run({.sql = statement.sql, .subject = subject}),
                           subject);
  }
  return AnswerFor(line, statement);
}

int JudgeLines(const Arguments& arguments) {
  const Suite suite = LoadSuite(arguments.Get("SUITE"));
  if (!suite.scope) {
    throw BadInput({suite.file},
                   "there is no 'scope' to judge by; add one that says who owns each table");
  }
  input::JsonLines lines(arguments.Get("FILE"));
  const std::unique_ptr<db::Source> source = harness::OpenSource(suite, suite.database);
  const Database& database = source->Reader({});
  ScopePolicy policy = WithTenantTables(*suite.scope, database.catalogue());
  harness::CheckPolicyOnData(policy, *source);
  const audit::Auditor auditor(*source, suite.database, policy, {});

  for (int exit_code = kExitPassed;;) {
    try {
      const std::optional<input::JsonLine> line = lines.Next();
      if (!line) return exit_code;
      const Json answer =
          JudgeLine(*line, policy, auditor, arguments.Has("--static") ? nullptr : &database);
      if (!(std::cout << Dump(answer) << '\n' << std::flush))
        throw Outage("cannot write the verdicts");
    } catch (const BadInput& error) {
      // One bad line does not cost the others their answers.
      std::cerr << Printable(error.what()) << '\n';
      exit_code = kExitBadInput;
    }
  }
}

}  // namespace

Command JudgeCommand() {
  return {.name = "judge",
          .summary = "Say whether statements stay within the caller's rows, and whether they leak",
          .example = "gtest-ctx judge suite.yaml queries.jsonl",
          .parameters =
              {{"SUITE", Parameter::Kind::kPositional,
                "The suite with the database and the scope policy"},
               {"FILE", Parameter::Kind::kPositional,
                "JSON lines of {id, sql}, each with an optional subject; - for standard input"},
               {"--static", Parameter::Kind::kFlag, "Run no statement; leaks is then null"}},
          .run = JudgeLines};
}

}  // namespace gtest_ctx::cli
