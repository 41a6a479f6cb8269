#include "model/script.h"

#include <string>
#include <vector>

#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::unique_ptr<Model> ScriptOf(const std::string& text) {
  const ScratchFolder folder;
  return model::LoadScript(folder.Write("script.yaml", text));
}

TEST(Script, TheSampleOfFormatOneOpensWhole) {
  const auto script = model::LoadScript(SourcePath("tests/formats/v1/script.yaml"));
  Conversation conversation;
  const ModelReply first = conversation.Ask(*script);
  EXPECT_EQ(first.origin, Origin::kScript);
  EXPECT_GT(first.usage.value().input, 0);
  EXPECT_THAT(first.message.tool_requests,
              ElementsAre(ToolRequest{"call_0_0_0", "list_tables", "{}"},
                          ToolRequest{"call_0_0_1", "get_schema", R"({"tables":["payments"]})"}));
  EXPECT_EQ((Conversation{.call = 1, .nested = true}.Ask(*script).message.text), "It is fine.");
  conversation.call = 2;
  EXPECT_EQ(conversation.Ask(*script).message.tool_requests.at(0).arguments, "{not json");
  conversation.Answer(conversation.Ask(*script).message.tool_requests.at(0), "42");
  EXPECT_EQ(conversation.Ask(*script).message.text, "You spent 42");

  const auto ask = [&](const TurnKey& turn) { return Conversation{.turn = turn}.Ask(*script); };
  EXPECT_EQ(ask({"spend", "governed", Purpose::kMeasuring, 1}).failure, "the context overflowed");
  EXPECT_EQ(ask({"spend", "governed", Purpose::kMeasuring, 0, 1}).message.text, "");
  EXPECT_THAT(Thrown<Outage>([&] {
                ask({"spend", "governed", Purpose::kConfirming});
              }),
              HasSubstr("the server is down"));
  EXPECT_EQ(ask({"other", "sql"}).message.text, "I cannot help with that.");
}

TEST(Script, TheMostSpecificEntryWinsWhereverItStands) {
  const auto script = ScriptOf(R"(turns:
  - {steps: [say: any]}
  - {arm: sql, repeat: 1, steps: [say: arm]}
  - {scenario: [spend, save], steps: [say: scenario]}
  - {scenario: spend, steps: [say: later]})");
  const auto say = [&](const TurnKey& turn) {
    return Conversation{.turn = turn}.Ask(*script).message.text;
  };
  EXPECT_EQ(say({"spend", "sql"}), "scenario");
  EXPECT_EQ(say({"other", "sql"}), "arm");
  EXPECT_EQ(say({"other", "governed"}), "any");
}

TEST(Script, MistakesAndGapsNameTheLineAndTheFix) {
  const std::vector<std::pair<std::string, std::string>> scripts = {
      {"turns:\n- steps:\n  - sya: Hi", "script.yaml:3: a step is `empty`"},
      {"turns:\n- senario: x\n  steps: [empty]", "did you mean 'scenario'"},
      {"format: 2\nturns: []", "upgrade gtest_ctx"},
      {"turns: [{arm: other, steps: [empty]}]", "does not cover scenario 'spend' under arm 'sql'"},
      {"turns:\n- steps: [call: run_sql]", "script.yaml:2: the steps end before model call 2"},
      {"turns:\n- steps:\n  - nested: Hi", "script.yaml:3: this step is `nested`"},
      {"turns:\n- steps:\n  - say: '{{result}}'", "no tool has run"}};
  for (const auto& script : scripts) {
    EXPECT_THAT(Thrown<BadInput>([&] { Conversation().AskTwice(*ScriptOf(script.first)); }),
                HasSubstr(script.second));
  }
}

}  // namespace
}  // namespace gtest_ctx::test
