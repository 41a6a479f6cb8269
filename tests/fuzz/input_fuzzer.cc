// Every reader must take any bytes, and either read them or throw BadInput.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>

#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/config.h"
#include "input/csv.h"
#include "input/dotenv.h"
#include "input/json_lines.h"
#include "input/text_file.h"
#include "input/yaml_scalar.h"
#include "tests/support/saved_forms.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gtest_ctx;  // NOLINT(google-build-using-namespace): the entry is global.
  using test::ProblemIn;
  std::string text;
  if (!ProblemIn([&] { text = input::DecodeText({data, data + size}, "f"); }).empty()) return 0;
  ProblemIn([&] { input::ParseCsv(text, "f", {"a", "b|c"}); });
  ProblemIn([&] { input::ParseDotenv(text, "f"); });
  ProblemIn([&] { input::ParseJsonLine(text, {}); });
  // dump() throws, and so fails the run, on text that is not UTF-8.
  ProblemIn([&] { Config::Parse(text, "f").ToJson().dump(); });
  if (Config::Parse("a: " + input::YamlScalar(text), "f")["a"].Text() != text) std::abort();
  return 0;
}
