#include "sql/duckdb/parse.h"

#include <optional>

#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/error.h"
#include "sql/duckdb/connection.h"
#include "sql/limits.h"

namespace gtest_ctx::sql::duckdb {
namespace {

std::string RefusalAsJson(const std::string& why) {
  return Dump(Json{{"error", true}, {"error_type", "refused"}, {"error_message", why}});
}

}  // namespace

std::string SerializeSql(std::string_view sql) {
  // Never closed: at exit, the library's own statics may already be gone.
  static const Instance& empty = *new Instance({}, Instance::Mode::kLocked);
  if (const std::optional<std::string> why = PastLimits(sql)) return RefusalAsJson(*why);
  if (sql.find('\0') != std::string_view::npos || FindNotUtf8(sql) != std::string_view::npos) {
    return RefusalAsJson("the statement holds a NUL or is not UTF-8");
  }
  // In hexadecimal, so that only the inner parser ever reads the text.
  std::string hex;
  for (const unsigned char byte : sql) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    hex += {kDigits[byte / 16U], kDigits[byte % 16U]};
  }
  try {
    return Connection(empty).Rows("SELECT json_serialize_sql(decode(unhex('" + hex + "')))")[0][0];
  } catch (const BadInput& error) {
    return RefusalAsJson(error.what());
  }
}

}  // namespace gtest_ctx::sql::duckdb
