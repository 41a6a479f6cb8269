#include "db/proxy/startup.h"

#include <fmt/format.h>

#include <cctype>

#include "base/text.h"
#include "db/proxy/wire.h"

namespace gtest_ctx::db::proxy {
namespace {

constexpr std::uint32_t kVersion3 = 3U << 16U;
constexpr std::uint32_t kCancelRequest = 80877102;
constexpr std::uint32_t kSslRequest = 80877103;
constexpr std::uint32_t kGssRequest = 80877104;

std::string OptionFor(std::string_view name, std::string_view value) {
  std::string option = " -c ";
  for (const char next : fmt::format("{}={}", name, value)) {
    if (next == '\\' || std::isspace(static_cast<unsigned char>(next)) != 0) option += '\\';
    option += next;
  }
  return option;
}

}  // namespace

Startup ReadStartup(std::string_view body) {
  Fields fields(body);
  const std::uint32_t code = fields.Int32();
  if (code == kSslRequest || code == kGssRequest) return {Startup::Kind::kAskToEncrypt};
  if (code == kCancelRequest) {
    return {.kind = Startup::Kind::kCancel, .cancel_key = std::string(fields.rest())};
  }
  if (code >> 16U != kVersion3 >> 16U) throw ProtocolError("the protocol's version is not 3");

  Startup startup{.wants_newer_protocol = code != kVersion3};
  for (std::string name(fields.Text()); !name.empty(); name = fields.Text()) {
    const std::string_view value = fields.Text();
    if (name == "replication") throw ProtocolError("replication is not supported");
    if (name == "database") {
      startup.database = value;
    } else if (name == "options") {
      startup.options = value;
    } else if (name.starts_with("_pq_.")) {
      startup.extensions.push_back(name);
    } else if (name != "user") {
      startup.settings[AsciiLower(name)] = value;
    }
  }
  return startup;
}

postgres::Keywords KeywordsFor(const Startup& startup, std::string options,
                               const Settings& initial) {
  // The relay can speak TLS, but not GSSAPI.
  postgres::Keywords keywords = {{"gssencmode", "disable"}};
  for (const auto& [name, value] : initial) options += OptionFor(name, value);
  if (!startup.options.empty()) options += ' ' + startup.options;
  for (const auto& [name, value] : startup.settings) {
    if (name == "application_name" || name == "client_encoding") {
      keywords[name] = value;
    } else {
      options += OptionFor(name, value);
    }
  }
  keywords["options"] = options;
  return keywords;
}

std::string LoginReply(const Startup& startup, const postgres::Connection& server,
                       std::string_view cancel_key) {
  std::string stream;
  if (startup.wants_newer_protocol || !startup.extensions.empty()) {
    std::string body = Int32Field(kVersion3);
    body += Int32Field(static_cast<std::uint32_t>(startup.extensions.size()));
    for (const std::string& name : startup.extensions) body += TextField(name);
    AppendMessage(stream, 'v', body);
  }
  AppendMessage(stream, 'R', Int32Field(0));
  for (const char* name :
       {"application_name", "client_encoding", "DateStyle", "default_transaction_read_only",
        "in_hot_standby", "integer_datetimes", "IntervalStyle", "is_superuser", "search_path",
        "server_encoding", "server_version", "session_authorization", "standard_conforming_strings",
        "TimeZone"}) {
    if (const char* value = PQparameterStatus(server.get(), name)) {
      AppendMessage(stream, 'S', TextField(name) + TextField(value));
    }
  }
  AppendMessage(stream, 'K', cancel_key);
  AppendMessage(stream, 'Z', "I");
  return stream;
}

std::string FatalError(std::string_view state, std::string_view message) {
  std::string stream;
  AppendMessage(stream, 'E',
                TextField("SFATAL") + TextField("VFATAL") + 'C' + TextField(state) + 'M' +
                    TextField(message) + '\0');
  return stream;
}

}  // namespace gtest_ctx::db::proxy
