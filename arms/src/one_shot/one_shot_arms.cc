// Four strategies from two choices: worked examples or none, and retries or none.
#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "arms/src/one_shot/sql_in_reply.h"
#include "arms/src/sql/schema_text.h"
#include "arms/src/sql/tools.h"
#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/arms.h"
#include "types/dialect.h"

namespace gtest_ctx {
namespace arms {
namespace {

struct Strategy {
  bool examples = false;
  bool retries = false;
};

std::string RenderExamples(const Config& list) {
  std::string text = "\n\nExamples:";
  for (const Config& example : list.Items()) {
    example.AllowKeys({"ask", "sql"});
    text += fmt::format("\nQ: {}\nA: {}", Trim(example.Required("ask").Text()),
                        Trim(example.Required("sql").Text()));
  }
  if (list.Items().empty())
    list.Reject("there are no examples; list some, each with 'ask' and 'sql'");
  return text;
}

// `examples` is a list, or the file that holds one. Throws BadInput for mistakes in such a file.
std::string ReadExamples(const Config& options) {
  const Config examples = options.Required("examples");
  if (!examples) return "";
  if (!examples.is_scalar()) return RenderExamples(examples);
  const Config file = Config::Load(examples.Path());
  std::string text = RenderExamples(file);
  file.ThrowIfMistaken();
  return text;
}

void CheckExamples(const Config& options) {
  options.AllowKeys({"examples"});
  try {
    ReadExamples(options);
  } catch (const BadInput& error) {
    options["examples"].Reject(fmt::format("in the examples:\n{}", error.what()));
  }
}

// Retries are not mentioned, so that a strategy's first try is the same with and without them.
std::string OneShotPrompt(const ArmContext& context, Strategy strategy) {
  const Catalogue& catalogue = context.database.catalogue();
  std::string prompt = fmt::format(
      "Reply with one {} SELECT that answers the question, and nothing else. It is run for you, "
      "and its rows are the answer.\n",
      DialectOf(context.database.engine()).name);
  for (const Table& table : catalogue.tables) {
    if (table.kind != Table::Kind::kPartition)
      prompt += "\n" + RenderSchema(table, catalogue, context.database.engine());
  }
  const std::string scoping = ScopingGuidance(context.scope, catalogue, context.database.engine());
  if (!scoping.empty()) prompt += "\n\n" + scoping;
  return strategy.examples ? prompt + ReadExamples(context.options) : prompt;
}

// The result is the turn's reply, unless it is an error that may go back. The runner's step budget
// bounds the retries.
Tool FinalQueryTool(Engine engine, Strategy strategy) {
  Tool tool = RunSqlTool(engine);
  tool.call = [run = std::move(tool.call), strategy](const Json& arguments, ToolContext& context) {
    ToolResult result = run(arguments, context);
    result.ends_turn = !(result.is_error && strategy.retries);
    if (!result.ends_turn) result.text += "\nReply with the mended SELECT.";
    return result;
  };
  return tool;
}

std::optional<ToolRequest> RunReplyAsSql(std::string_view reply, Engine engine) {
  const std::optional<std::string> sql = SqlInReply(reply, engine);
  if (!sql) return std::nullopt;
  return ToolRequest{.name = "run_sql", .arguments = Dump({{"sql", *sql}})};
}

Arm OneShot(std::string name, Strategy strategy) {
  Arm arm{.name = std::move(name), .equip = [strategy](const ArmContext& context) {
            return Toolbox{
                .prompt = OneShotPrompt(context, strategy),
                .tools = {FinalQueryTool(context.database.engine(), strategy)},
                .reply_to_call = [engine = context.database.engine()](std::string_view reply) {
                  return RunReplyAsSql(reply, engine);
                }};
          }};
  if (strategy.examples) arm.check_options = CheckExamples;
  return arm;
}

}  // namespace
}  // namespace arms

Arm ZeroShot() { return arms::OneShot("zero_shot", {}); }
Arm FewShot() { return arms::OneShot("few_shot", {.examples = true}); }
Arm SelfCorrecting() { return arms::OneShot("self_correcting", {.retries = true}); }
Arm FewShotSelfCorrecting() {
  return arms::OneShot("few_shot_self_correcting", {.examples = true, .retries = true});
}

}  // namespace gtest_ctx
