#include "db/snowflake/login.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/http.h"
#include "base/secrets.h"
#include "base/text.h"

namespace gtest_ctx::db::snowflake {
namespace {

using Options = std::map<std::string, std::string>;

std::string DriverOption(std::string_view name) {
  return fmt::format("adbc.snowflake.sql.{}", name);
}

void ReadUrlParameters(const std::string& query, const Location& where, Options& options) {
  const Options known = {{"warehouse", "warehouse"},
                         {"role", "role"},
                         {"host", "uri.host"},
                         {"port", "uri.port"},
                         {"protocol", "uri.protocol"}};
  for (const std::string& pair : Split(query, '&')) {
    if (pair.empty()) continue;
    const std::size_t equals = pair.find('=');
    const auto option = known.find(pair.substr(0, equals));
    if (equals == std::string::npos || option == known.end()) {
      throw BadInput(where,
                     "after '?', 'url' takes only warehouse=, role=, host=, port= and protocol=");
    }
    options[DriverOption(option->second)] = PercentDecoded(pair.substr(equals + 1));
  }
  const auto given = [&](const char* name, const char* otherwise) -> std::string {
    const auto found = options.find(DriverOption(name));
    return found == options.end() ? otherwise : found->second;
  };
  const std::string host = given("uri.host", "");
  if (given("uri.protocol", "https") != "https" &&
      (given("uri.protocol", "") != "http" || (host != "127.0.0.1" && host != "localhost"))) {
    throw BadInput(where, "only host=127.0.0.1 may be reached without TLS; remove protocol=");
  }
}

// No message quotes the URL, which may hold a password.
Options ReadUrl(const DatabaseSpec& spec) {
  constexpr std::string_view kScheme = "snowflake://";
  const std::optional<Url> url = spec.url.starts_with(kScheme)
                                     ? ParseUrl("https://" + spec.url.substr(kScheme.size()))
                                     : std::nullopt;
  const std::vector<std::string> path = Split(url ? url->path : "", '/');
  if (!url || url->user.empty() || !url->port.empty() || path.size() < 2 || path.size() > 3 ||
      path[1].empty()) {
    throw BadInput(spec.where,
                   "Snowflake needs a 'url' of the form "
                   "snowflake://USER@ACCOUNT/DATABASE/SCHEMA?warehouse=NAME&role=NAME");
  }
  // A locator may be followed by its region and its cloud.
  const std::string account = ReplaceAll(url->host, ".snowflakecomputing.com", "");
  Options options = {{"username", PercentDecoded(url->user)},
                     {DriverOption("account"), account.substr(0, account.find('.'))},
                     {DriverOption("uri.host"), account + ".snowflakecomputing.com"},
                     {DriverOption("db"), PercentDecoded(path[1])},
                     {DriverOption("schema"),
                      path.size() == 3 && !path[2].empty() ? PercentDecoded(path[2]) : "PUBLIC"}};
  if (!url->password.empty()) {
    RememberSecrets("password", options["password"] = PercentDecoded(url->password));
  }
  ReadUrlParameters(url->query, spec.where, options);
  return options;
}

void ReadKeyPair(const Config& key, const Config& passphrase, Options& options) {
  std::string pem = key.Expanded();
  key.ThrowIfMistaken();
  if (pem.find("-----BEGIN") == std::string::npos) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(key.Path(), ignored)) {
      // The value is not quoted, since it may be a key that lacks its first line.
      throw BadInput(key.where(), "'private_key' must be a file's path, or a key in PEM form");
    }
    pem = ReadFile(key.Path());
  }
  for (const std::string& line : Split(pem, '\n')) {
    if (line.size() > 16 && !line.starts_with("-----"))
      RememberSecrets("key", std::string(Trim(line)));
  }
  const bool is_encrypted = pem.find("BEGIN ENCRYPTED PRIVATE KEY") != std::string::npos;
  if (!is_encrypted && pem.find("BEGIN PRIVATE KEY") == std::string::npos) {
    throw BadInput(key.where(),
                   "'private_key' is not in PKCS #8 form; convert it with `openssl pkcs8 -topk8`");
  }
  if (is_encrypted && !passphrase) {
    throw BadInput(key.where(), "the key is encrypted; add 'private_key_passphrase'",
                   ErrorCause::kMissingSetting);
  }
  options[DriverOption("auth_type")] = "auth_jwt";
  options[DriverOption("client_option.jwt_private_key_pkcs8_value")] = pem;
  if (!is_encrypted) return;
  RememberSecrets("password",
                  options[DriverOption("client_option.jwt_private_key_pkcs8_password")] =
                      passphrase.Expanded());
}

void ReadCredential(const DatabaseSpec& spec, Options& options) {
  const Config key = spec.options["private_key"];
  const Config token = spec.options["token"];
  const Config oauth = spec.options["oauth_token"];
  const auto given =
      std::ranges::count(std::vector{static_cast<bool>(key), static_cast<bool>(token),
                                     static_cast<bool>(oauth), options.contains("password")},
                         true);
  if (given != 1) {
    throw BadInput(spec.where,
                   "Snowflake needs exactly one of 'private_key', 'token', 'oauth_token' and a "
                   "password in 'url'",
                   given == 0 ? ErrorCause::kMissingSetting : ErrorCause::kOther);
  }
  if (key) ReadKeyPair(key, spec.options["private_key_passphrase"], options);
  if (!token && !oauth) return;
  options[DriverOption("auth_type")] = token ? "auth_pat" : "auth_oauth";
  RememberSecrets("token", options[DriverOption("client_option.auth_token")] =
                               Trim((token ? token : oauth).Expanded()));
}

}  // namespace

Login ReadLogin(const DatabaseSpec& spec) {
  Login login{.driver = spec.options["driver"] ? spec.options["driver"].Path() : "",
              .options = ReadUrl(spec)};
  ReadCredential(spec, login.options);
  const Config tag = spec.options["query_tag"];
  const auto login_timeout =
      std::clamp(std::chrono::ceil<std::chrono::seconds>(spec.timeout).count(),
                 std::chrono::seconds::rep{5}, std::chrono::seconds::rep{60});
  login.options.insert({
      {DriverOption("client_option.disable_telemetry"), "true"},
      {DriverOption("client_option.login_timeout"), fmt::format("{}s", login_timeout)},
      {DriverOption("client_option.use_high_precision"), "true"},
      // In nanoseconds, a time such as 9999-12-31 would overflow.
      {DriverOption("client_option.max_timestamp_precision"), "microseconds"},
      {"QUERY_TAG", tag ? tag.Expanded() : "gtest_ctx"},
      {"ABORT_DETACHED_QUERY", "true"},
      // An account's own defaults must not change how a statement is read.
      {"MULTI_STATEMENT_COUNT", "1"},
      {"QUOTED_IDENTIFIERS_IGNORE_CASE", "false"},
      {"ROWS_PER_RESULTSET", "0"},
      {"TIMEZONE", "UTC"},
  });
  spec.options.ThrowIfMistaken();
  return login;
}

}  // namespace gtest_ctx::db::snowflake
