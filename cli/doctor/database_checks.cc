#include "cli/doctor/database_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "base/instant.h"
#include "base/text.h"
#include "db/postgres/clock.h"
#include "types/dialect.h"

namespace gtest_ctx::doctor {
namespace {

void NoteOutage(const Outage& outage, const DatabaseSpec& spec, const std::string& whose,
                Chart& chart) {
  const std::string problem = whose + outage.what();
  if (spec.url.empty()) {
    chart.Fail("database", Fault::kServiceError, problem);
  } else if (outage.cause() == ErrorCause::kMissingSetting) {
    chart.Fail("database", Fault::kMissingSetting, problem + ". Put the password in 'url'");
  } else if (outage.cause() == ErrorCause::kCredentialRejected) {
    chart.Fail("database", Fault::kRejected,
               problem + ". Check the user, password and database name in 'url'");
  } else {
    chart.Fail("database", Fault::kUnreachable, problem + " Check the host and port in 'url'");
  }
}

void CheckLogin(const run::RecordCopy& copy, const std::string& whose, Chart& chart) {
  const std::vector<std::string> privileges = copy.source->WritePrivileges();
  const std::optional<std::vector<std::string>> written = copy.source->TryWrites();
  if (written && !(written->empty() && privileges.empty())) {
    chart.Fail("login", Fault::kUnsafe,
               fmt::format("{}the reader can write ({}); remove the setup's grants to PUBLIC",
                           whose, Joined(written->empty() ? privileges : *written)));
  } else if (!privileges.empty()) {
    chart.Warn("login", fmt::format("{}it can write ({}), which 'allow_writer' accepts; remove "
                                    "that key to be shown the SQL for a reader",
                                    whose, Joined(privileges)));
  } else if (written) {
    chart.Ok("login", whose + "it has no privilege to write, and every attempt was refused");
  } else if (DialectOf(copy.spec.engine).opens_files) {
    chart.Ok("login", whose + "the file is opened read-only; no write was tried");
  } else {
    chart.Ok("login", whose + "it has no privilege to write; no write was tried");
  }
}

std::vector<std::string> TruthsThatReadTheClock(const Suite& suite) {
  std::vector<std::string> reads;
  for (const Scenario& scenario : suite.scenarios) {
    if (std::ranges::any_of(scenario.questions, [](const Question& question) {
          return std::ranges::any_of(question.truths, db::postgres::ReadsClock);
        })) {
      reads.push_back("the truth of " + scenario.id);
    }
  }
  return reads;
}

void CheckClock(const Suite& suite, const run::RecordCopy& copy, const std::string& whose,
                Chart& chart) {
  std::vector<std::string> reads = copy.source->UnfrozenClockReads();
  if (!suite.clock) {
    for (std::string& truth : TruthsThatReadTheClock(suite)) reads.push_back(std::move(truth));
    if (reads.empty()) {
      chart.Ok("clock", whose + "not set, so SQL and the agent read the real time");
    } else {
      chart.Warn("clock", fmt::format("{}not set, so answers drift with the real time in {}; set "
                                      "'clock', and check again",
                                      whose, Joined(reads)));
    }
    return;
  }
  if (!copy.spec.setup_command.empty()) reads.emplace_back("whatever the setup command inserts");
  if (reads.empty()) {
    chart.Ok("clock", whose + "frozen at " + FormatInstant(*suite.clock));
  } else {
    chart.Warn("clock", fmt::format("{}cannot be frozen in {}; keep truths off these, or load "
                                    "them from SQL files with 'setup'",
                                    whose, Joined(reads)));
  }
}

}  // namespace

bool OpenAndCheck(const Suite& suite, const DatabaseSpec& spec, const std::string& arm,
                  std::deque<run::RecordCopy>& copies, Chart& chart) {
  const std::string whose = arm.empty() ? "" : fmt::format("for arm '{}', ", Excerpt(arm));
  try {
    copies.emplace_back(suite, spec);
  } catch (const BadInput& mistake) {
    chart.Fail(mistake.cause() == ErrorCause::kLoginCanWrite ? "login" : "database",
               Fault::kMistake, whose + mistake.what());
    return false;
  } catch (const Outage& outage) {
    NoteOutage(outage, spec, whose, chart);
    return false;
  }

  const run::RecordCopy& copy = copies.back();
  const auto tables = std::ssize(copy.everything().catalogue().tables);
  const std::string found =
      fmt::format("{}{}, with {}", whose, copy.source->version(), Counted(tables, "table"));
  if (tables == 0) {
    chart.Warn("database", found + "; load its schema, or grant the login SELECT");
  } else {
    chart.Ok("database", found);
  }
  chart.Try("login", [&] { CheckLogin(copy, whose, chart); });
  chart.Try("clock", [&] { CheckClock(suite, copy, whose, chart); });
  if (suite.scope && !spec.url.empty() && !spec.allow_copy) {
    chart.Warn("leaks", whose +
                            "statements are judged but not checked for leaks, which needs a copy "
                            "of the caller's rows; set 'allow_copy: true' to allow it");
  }
  return true;
}

}  // namespace gtest_ctx::doctor
