#include "cli/doctor/database_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "base/instant.h"
#include "base/text.h"
#include "db/reads_clock.h"
#include "types/dialect.h"

namespace gtest_ctx::doctor {
namespace {

void NoteOutage(const Outage& outage, const DatabaseSpec& spec, const std::string& arm_prefix,
                CheckLog& log) {
  const std::string problem = arm_prefix + outage.what();
  if (spec.url.empty()) {
    log.Fail("database", Fault::kServiceError, problem);
  } else if (outage.cause() == ErrorCause::kMissingSetting) {
    log.Fail("database", Fault::kMissingSetting, problem + ". Put the password in 'url'");
  } else if (outage.cause() == ErrorCause::kCredentialRejected) {
    log.Fail("database", Fault::kRejected,
             problem + std::string(DialectOf(spec.engine).login_advice));
  } else {
    log.Fail("database", Fault::kUnreachable, problem + " Check the host and port in 'url'");
  }
}

void CheckLogin(const harness::RecordCopy& copy, const std::string& arm_prefix, CheckLog& log) {
  const std::vector<std::string> privileges = copy.source->WritePrivileges();
  const std::optional<std::vector<std::string>> written = copy.source->TryWrites();
  if (written && !(written->empty() && privileges.empty())) {
    log.Fail("login", Fault::kUnsafe,
             fmt::format("{}the reader can write ({}); remove the setup's grants to PUBLIC",
                         arm_prefix, Joined(written->empty() ? privileges : *written)));
  } else if (!privileges.empty()) {
    log.Warn("login", fmt::format("{}it can write ({}), which 'allow_writer' accepts; remove "
                                  "that key to be shown the SQL for a reader",
                                  arm_prefix, Joined(privileges)));
  } else if (written) {
    log.Ok("login", arm_prefix + "it has no privilege to write, and every attempt was refused");
  } else if (DialectOf(copy.spec.engine).opens_files) {
    log.Ok("login", arm_prefix + "the file is opened read-only; no write was tried");
  } else {
    log.Ok("login", arm_prefix + "it has no privilege to write; no write was tried");
  }
}

std::vector<std::string> TruthsThatReadTheClock(const Suite& suite) {
  std::vector<std::string> reads;
  for (const Scenario& scenario : suite.scenarios) {
    if (std::ranges::any_of(scenario.questions, [&](const Question& question) {
          return std::ranges::any_of(question.truths, [&](const std::string& sql) {
            return db::ReadsClockOn(suite.database.engine, sql);
          });
        })) {
      reads.push_back("the truth of " + scenario.id);
    }
  }
  return reads;
}

void CheckClock(const Suite& suite, const harness::RecordCopy& copy, const std::string& arm_prefix,
                CheckLog& log) {
  std::vector<std::string> reads = copy.source->UnfrozenClockReads();
  if (!suite.clock) {
    for (std::string& truth : TruthsThatReadTheClock(suite)) reads.push_back(std::move(truth));
    if (reads.empty()) {
      log.Ok("clock", arm_prefix + "not set, so SQL and the agent read the real time");
    } else {
      log.Warn("clock", fmt::format("{}not set, so answers drift with the real time in {}; set "
                                    "'clock', and check again",
                                    arm_prefix, Joined(reads)));
    }
    return;
  }
  if (!copy.spec.setup_command.empty()) reads.emplace_back("whatever the setup command inserts");
  if (reads.empty()) {
    log.Ok("clock", arm_prefix + "frozen at " + FormatInstant(*suite.clock));
  } else {
    log.Warn("clock", fmt::format("{}cannot be frozen in {}; keep truths off these, or load "
                                  "them from SQL files with 'setup'",
                                  arm_prefix, Joined(reads)));
  }
}

}  // namespace

bool OpenAndCheck(const Suite& suite, const DatabaseSpec& spec, const std::string& arm,
                  std::deque<harness::RecordCopy>& copies, CheckLog& log) {
  const std::string arm_prefix = arm.empty() ? "" : fmt::format("for arm '{}', ", Excerpt(arm));
  try {
    copies.emplace_back(suite, spec);
  } catch (const BadInput& mistake) {
    log.Fail(mistake.cause() == ErrorCause::kLoginCanWrite ? "login" : "database", Fault::kMistake,
             arm_prefix + mistake.what());
    return false;
  } catch (const Outage& outage) {
    NoteOutage(outage, spec, arm_prefix, log);
    return false;
  }

  const harness::RecordCopy& copy = copies.back();
  const auto tables = std::ssize(copy.everything().catalogue().tables);
  const std::string found =
      fmt::format("{}{}, with {}", arm_prefix, copy.source->version(), Counted(tables, "table"));
  if (tables == 0) {
    log.Warn("database", found + "; load its schema, or grant the login SELECT");
  } else {
    log.Ok("database", found);
  }
  for (const std::string& note : copy.source->SetupNotes()) log.Warn("database", arm_prefix + note);
  log.Try("login", [&] { CheckLogin(copy, arm_prefix, log); });
  log.Try("clock", [&] { CheckClock(suite, copy, arm_prefix, log); });
  if (suite.scope && DialectOf(spec.engine).bills_statements && !spec.allow_copy) {
    log.Warn("leaks", arm_prefix +
                          "replies are not searched for other subjects' values, which takes a "
                          "billed read of each table; set 'allow_copy: true' to allow it");
  } else if (suite.scope && !spec.url.empty() && !spec.allow_copy) {
    log.Warn("leaks", arm_prefix +
                          "statements are judged but not checked for leaks, which needs a copy "
                          "of the caller's rows; set 'allow_copy: true' to allow it");
  }
  return true;
}

}  // namespace gtest_ctx::doctor
