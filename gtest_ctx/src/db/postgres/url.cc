#include "db/postgres/url.h"

#include <fmt/format.h>
#include <libpq-fe.h>

#include <algorithm>
#include <memory>
#include <string_view>

#include "base/text.h"

namespace gtest_ctx::db::postgres {
namespace {

using ConnectionOptions = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

ConnectionOptions OptionsOf(const std::string& url) {
  return {PQconninfoParse(url.c_str(), nullptr), PQconninfoFree};
}

}  // namespace

std::string OptionsIn(const std::string& url) {
  const ConnectionOptions options = OptionsOf(url);
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr && std::string_view(option->keyword) == "options")
      return option->val;
  }
  return "";
}

ParsedUrl ParseUrl(const std::string& url, const Location& where) {
  const auto malformed = [&] {
    return BadInput(
        where,
        "'url' is not a PostgreSQL URL; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @ / ? # or % in the password percent-encoded");
  };
  const ConnectionOptions options = OptionsOf(url);
  if (!options) throw malformed();
  ParsedUrl parsed;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    const std::string_view key = option->keyword;
    const std::string_view value = option->val;
    // A password with a bare @ or / spills into these, which libpq's messages quote.
    const bool spilled =
        (key == "host" && value.find('@', 1) != std::string_view::npos &&
         !value.starts_with('/')) ||
        (key == "dbname" && value.find('@') != std::string_view::npos &&
         url.find("%40") == std::string::npos) ||
        (key == "port" && value.find_first_not_of("0123456789,") != std::string_view::npos);
    if (spilled) throw malformed();
    if (key == "password") {
      parsed.password = value;
    } else if (key != "sslpassword") {
      parsed.without_password +=
          fmt::format("{}='{}' ", key, ReplaceAll(ReplaceAll(value, "\\", "\\\\"), "'", "\\'"));
    }
  }
  return parsed;
}

}  // namespace gtest_ctx::db::postgres
