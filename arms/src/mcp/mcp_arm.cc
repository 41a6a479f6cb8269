#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <set>
#include <utility>

#include "arms/src/common/declared_tools.h"
#include "arms/src/mcp/results.h"
#include "arms/src/mcp/servers.h"
#include "base/hash.h"
#include "base/text.h"
#include "gtest_ctx/arms.h"
#include "gtest_ctx/names.h"
#include "mcp/protocol.h"

namespace gtest_ctx {
namespace arms {
namespace {

void CheckMcpOptions(const Config& options) {
  ExternalProgram::Check(options, {"protocol", "prompt", "tools", "omit"});
  options["protocol"].OneOf({"auto", "handshake", mcp::kStatelessRevision});
  options["prompt"].Text();
  options["omit"].Texts();
  CheckDeclaredTools(options["tools"]);
  const Config url = options["url"];
  if (options["command"] && url.is_scalar() && url.Text().find("{port}") == std::string::npos) {
    url.Reject(
        "a server is started for each subject, on a free port: put {port} in 'url', and "
        "pass it in 'command' or 'env'");
  }
}

// Providers allow fewer characters in a name than MCP does. `taken` includes the session tools.
std::string NameForModel(const std::string& name, std::set<std::string>& taken) {
  constexpr std::size_t kLongest = 64;
  constexpr std::size_t kHashDigits = 6;
  std::string legal = name;
  std::ranges::replace_if(
      legal, [](unsigned char c) { return c >= 0x80 || (!std::isalnum(c) && c != '-'); }, '_');
  if (legal.size() > kLongest || taken.contains(legal)) {
    legal =
        legal.substr(0, kLongest - kHashDigits - 1) + '_' + ShortHash(name).substr(0, kHashDigits);
  }
  taken.insert(legal);
  return legal;
}

// A typo in a name would leave SQL unjudged.
void CheckAgainstServer(const Config& options, const std::vector<Json>& tools) {
  std::vector<std::string> names;
  for (const Json& tool : tools) names.push_back(TextMember(tool, "name"));
  const auto check_name = [&](const std::string& name, const Config& place) {
    if (std::ranges::count(names, name) > 0) return;
    place.Reject(fmt::format("the server has no tool '{}'{}. Its tools are {}", Excerpt(name),
                             DidYouMean(name, names),
                             Excerpt(fmt::format("{}", fmt::join(names, ", ")), 1000)));
  };
  for (const auto& [name, declared] : options["tools"].Entries()) check_name(name, declared);
  for (const std::string& name : options["omit"].Texts()) check_name(name, options["omit"]);

  for (const Json& tool : tools) {
    const Config sql = options["tools"][TextMember(tool, "name")]["sql"];
    const Json& properties = Member(Member(tool, "inputSchema"), "properties");
    if (!sql || properties.empty() || properties.contains(sql.Text())) continue;
    std::vector<std::string> arguments;
    for (const auto& property : properties.items()) arguments.push_back(property.key());
    sql.Reject(fmt::format("the tool has no argument '{}'. Its arguments are {}",
                           Excerpt(sql.Text()),
                           Excerpt(fmt::format("{}", fmt::join(arguments, ", ")))));
  }
}

struct McpTool {
  ToolResult operator()(const Json& arguments, ToolContext& context) const {
    const Json result = servers->Call(context.subject(), listing, arguments);
    if (!sql_argument.empty()) {
      for (const Json& sql : Member(arguments, sql_argument)) {
        if (sql.is_string()) context.NoteModelSql(sql.get<std::string>());
      }
    }
    const Json& facts = Member(Member(result, "_meta"), mcp::kOwnKey);
    const std::string prompt = TextMember(facts, "prompt");
    if (!prompt.empty()) return {context.AskModel(prompt)};
    ToolResult read = ReadMcpResult(result);
    read.rows_unknown &= kind == ToolKind::kRetrieval;
    return read;
  }

  std::shared_ptr<McpServers> servers;
  Json listing;
  std::string sql_argument;
  ToolKind kind;
};

std::vector<std::string> McpNotes(const ArmContext& context, const ExternalProgram& program,
                                  const std::vector<std::string>& unjudged) {
  std::vector<std::string> notes;
  if (context.scope && !unjudged.empty() && !program.Uses("url")) {
    notes.push_back(fmt::format(
        "Scope cannot be fully checked, since the judge sees no SQL behind {}. Results were "
        "searched for other subjects' values, which cannot show a count or a total of their rows.",
        Abbreviate(fmt::format("{}", fmt::join(unjudged, ", ")), 300)));
  }
  if (context.scope && !program.Uses("subject")) {
    notes.emplace_back("Its server is not given {subject}, so it cannot tell who is asking.");
  }
  if (!program.Uses("url")) {
    notes.emplace_back(
        "Its server is not given {url}, so nothing shows that it reads the data "
        "behind the truths and the scope checks.");
  }
  return notes;
}

Toolbox EquipMcp(const ArmContext& context) {
  const Config& options = context.options;
  const auto servers = std::make_shared<McpServers>(context);
  const McpServers::Surface surface = servers->Discover();
  CheckAgainstServer(options, surface.tools);

  Toolbox toolbox{.prompt = options["prompt"] ? options["prompt"].Text() : surface.instructions,
                  .runs_elsewhere = true,
                  .prepare = [servers](const std::string& subject) { servers->Start(subject); }};
  const std::vector<std::string> omitted = options["omit"].Texts();
  std::set<std::string> taken = {"current_user", "current_time", "decline"};
  std::vector<std::string> unjudged;
  for (const Json& listing : surface.tools) {
    const std::string name = TextMember(listing, "name");
    const Json& facts = Member(Member(listing, "_meta"), mcp::kOwnKey);
    if (Member(facts, "session") == true || std::ranges::count(omitted, name) > 0) continue;
    const auto setting = [&](std::string_view key) {
      const Config declared = options["tools"][name][key];
      return declared ? declared.Text() : TextMember(facts, key);
    };
    const ToolSpec spec{.name = NameForModel(name, taken),
                        .description = TextMember(listing, "description"),
                        .schema = Dump(Member(listing, "inputSchema")),
                        .kind = FromName<ToolKind>(setting("kind")).value_or(ToolKind::kRetrieval),
                        .sql_argument = setting("sql")};
    if (spec.kind == ToolKind::kRetrieval && spec.sql_argument.empty())
      unjudged.push_back(spec.name);
    toolbox.tools.push_back({spec, McpTool{servers, listing, spec.sql_argument, spec.kind}});
  }
  if (toolbox.tools.empty()) options.Reject("the server offers no tool that is not omitted");
  toolbox.notes = McpNotes(context, servers->program(), unjudged);
  return toolbox;
}

}  // namespace
}  // namespace arms

Arm Mcp() {
  return {.name = "mcp", .equip = arms::EquipMcp, .check_options = arms::CheckMcpOptions};
}

}  // namespace gtest_ctx
