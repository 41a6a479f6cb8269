// The suite, the glossary and the SQL in a reply, from any bytes.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "arms/src/one_shot/sql_in_reply.h"
#include "arms/src/semantic/glossary.h"
#include "gtest_ctx/suite.h"
#include "suite/case_name.h"
#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gtest_ctx;  // NOLINT(google-build-using-namespace): the entry is global.
  static const test::ScratchFolder kFolder;
  const std::string text(data, data + size);
  // A slash or a variable could lead the loader to a file outside the folder.
  if (text.find_first_of("/\\$") == std::string::npos && text.find('\0') == std::string::npos) {
    test::ProblemIn([&] { LoadSuite(kFolder.Write("suite.yaml", text)); });
  }
  test::ProblemIn([&] { arms::Glossary(Config::Parse(text, "f")).Suggest(text); });
  if (suite::CaseName(suite::CaseName(text)) != suite::CaseName(text)) std::abort();
  const std::optional<std::string> sql = arms::SqlInReply(text);
  if (sql && text.find(*sql) == std::string::npos) std::abort();
  return 0;
}
