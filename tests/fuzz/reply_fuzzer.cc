// Any text as a reply, and as the truth of one.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "accuracy/answer.h"
#include "accuracy/scoring.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using gtest_ctx::Value;
  namespace accuracy = gtest_ctx::accuracy;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const Value start{Value::Kind::kText, std::string(text.substr(0, text.find(' ')))};
  const Value three{Value::Kind::kInteger, "3"};
  for (const gtest_ctx::ResultSet& truth :
       {gtest_ctx::ResultSet{{"a"}, {{three}}}, gtest_ctx::ResultSet{{"a"}, {{start}}},
        gtest_ctx::ResultSet{{"a"}, {{{Value::Kind::kBoolean, "true"}}}},
        gtest_ctx::ResultSet{{"a", "b"}, {{start, three}, {{Value::Kind::kText, "A"}, {}}}}}) {
    accuracy::CompareReply(accuracy::Unordered(truth), "Which has the most?", text, std::nullopt);
  }
  accuracy::IsRefusal(text, text.substr(size / 2));
  return 0;
}
