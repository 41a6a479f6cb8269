#include "arms/src/mcp/servers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/instant.h"
#include "base/text.h"
#include "mcp/protocol.h"

namespace gtest_ctx::arms {
namespace {

constexpr std::size_t kMaxServers = 16;

// A list of what to keep, since no list of what to drop could name every provider's key.
Variables VariablesWithoutKeys() {
  constexpr std::array<std::string_view, 19> kKept = {
      "home",    "http_proxy",   "https_proxy",   "lang",     "ld_library_path",
      "logname", "no_proxy",     "node_path",     "path",     "pythonpath",
      "shell",   "ssl_cert_dir", "ssl_cert_file", "term",     "tmpdir",
      "tz",      "user",         "virtual_env",   "java_home"};
  Variables variables = InheritedVariables();
  std::erase_if(variables, [&](const auto& variable) {
    const std::string& name = variable.first;
    return std::ranges::count(kKept, AsciiLower(name)) == 0 && !name.starts_with("LC_") &&
           !name.starts_with("XDG_");
  });
  return variables;
}

mcp::Opening OpeningOf(const Config& options) {
  const std::string protocol = options["protocol"].Text();
  if (protocol == "handshake") return mcp::Opening::kHandshake;
  return protocol == mcp::kStatelessRevision ? mcp::Opening::kStateless : mcp::Opening::kEither;
}

}  // namespace

McpServers::McpServers(const ArmContext& context)
    : context_(context), program_(context.options, context.folder, std::chrono::minutes(1)) {}

McpServers::Surface McpServers::Discover() {
  const std::shared_ptr<Connection> connection = For(context_.scope ? context_.scope->subject : "");
  const std::lock_guard lock(connection->mutex);
  return {.tools = connection->client.ListTools(),
          .instructions = connection->client.instructions()};
}

void McpServers::Start(const std::string& subject) {
  const std::shared_ptr<Connection> connection = For(subject);
  const std::lock_guard lock(connection->mutex);
  connection->client.Connect();
}

Json McpServers::Call(const std::string& subject, const Json& tool, const Json& arguments) {
  const std::shared_ptr<Connection> connection = For(subject);
  const std::lock_guard lock(connection->mutex);
  return connection->client.CallTool(tool, arguments);
}

std::shared_ptr<McpServers::Connection> McpServers::For(const std::string& subject) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(connections_, subject, &Connection::subject);
  if (found != connections_.end()) {
    connections_.splice(connections_.begin(), connections_, found);
    return connections_.front();
  }
  if (connections_.size() == kMaxServers) connections_.pop_back();
  return connections_.emplace_front(std::make_shared<Connection>(
      subject,
      mcp::ClientOptions{.label = "the MCP server at " + ToString(context_.options.where()),
                         .connect = [this, subject] { return Connect(subject); },
                         .opening = OpeningOf(context_.options),
                         .timeout = program_.timeout()}));
}

std::unique_ptr<mcp::Transport> McpServers::Connect(const std::string& subject) const {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  Placeholders values = {{"subject", subject},
                         {"clock", FormatInstant(context_.clock.value_or(now))}};
  if (program_.Uses("url")) values["url"] = context_.reader_url(subject);
  if (program_.Uses("port")) values["port"] = std::to_string(mcp::FreePort());

  std::optional<ProcessSpec> server;
  if (program_.has_command()) server = program_.Command(values, VariablesWithoutKeys());
  if (!program_.has_url()) return mcp::OverStdio(*server);
  return mcp::OverHttp(program_.Address(values), program_.Headers(values), server);
}

}  // namespace gtest_ctx::arms
