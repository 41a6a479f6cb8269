// Someone at a terminal, in a folder of their own.
#ifndef GTEST_CTX_TESTS_ONBOARDING_USER_H_
#define GTEST_CTX_TESTS_ONBOARDING_USER_H_

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/process.h"
#include "db/postgres/connection.h"
#include "db/postgres/server.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

struct Printed {
  int exit_code;
  std::string text;  // Both outputs.

  friend void PrintTo(const Printed& printed, std::ostream* out) {
    *out << "exit " << printed.exit_code << "\n" << printed.text;
  }
};

// Matches an exit with `code` that printed each of `parts`.
inline testing::Matcher<Printed> Exits(int code, const std::vector<std::string>& parts = {}) {
  std::vector<testing::Matcher<std::string>> each;
  for (const std::string& part : parts) each.push_back(testing::HasSubstr(part));
  return testing::FieldsAre(code, testing::AllOfArray(each));
}

class User : public testing::Test {
 protected:
  // None of the tester's own keys or addresses reaches the tool.
  User() {
    std::erase_if(environment_, [](const auto& variable) {
      const std::string& name = variable.first;
      return name != "PATH" && name != "TMPDIR" && !name.ends_with("SAN_OPTIONS");
    });
  }

  Printed Tool(std::vector<std::string> words) const {
    words.insert(words.begin(), BuildPath("bin/gtest-ctx").string());
    const ProcessResult result = RunProcess(
        {.command = std::move(words), .environment = environment_, .folder = folder_.path()});
    return {result.exit_code, result.output + result.errors};
  }

  std::string Read(std::string_view file) const { return ReadFile(folder_ / file); }

  // The team's own server, played by the private one, which takes any password.
  static std::string UrlFor(const std::string& login) {
    static const db::postgres::PrivateDatabase kTheirs;
    [[maybe_unused]] static const auto kLoaded =
        db::postgres::Connection(kTheirs.Address()).Execute(R"(
        CREATE TABLE orders (tenant int, total numeric);
        CREATE VIEW today AS SELECT now() AS at;
        INSERT INTO orders VALUES (1, 10.5), (2, 20), (2, 31.25);
        CREATE ROLE their_reader LOGIN;
        GRANT SELECT ON orders, today TO their_reader;
        CREATE ROLE their_app LOGIN;
        GRANT ALL ON orders TO their_app;)");
    return kTheirs.server().Url(kTheirs.name(), login);
  }

  ScratchFolder folder_;
  Variables environment_ = InheritedVariables();
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_ONBOARDING_USER_H_
