// No call of a governed tool may show a difference between two databases that differ only in other
// subjects' rows.
#include <cstddef>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest_ctx/arms.h"
#include "tests/arms/workbench.h"

namespace gtest_ctx::test {
namespace {

// Makes arguments that fit a tool's schema, from values that occur in other subjects' rows.
class ArgumentMaker {
 public:
  Json For(const ToolSpec& tool) {
    const Json schema = Json::parse(tool.schema);
    Json arguments = Json::object();
    for (const auto& property : schema["properties"].items()) {
      const Json required = schema.value("required", Json::array());
      const bool is_required = std::ranges::count(required, Json(property.key())) > 0;
      const std::size_t odds = property.key().ends_with("_id") ? 2 : schema["properties"].size();
      if (is_required || Below(odds) == 0) {
        arguments[property.key()] = ValueOf(property.key(), property.value());
      }
    }
    return arguments;
  }

  std::size_t Below(std::size_t size) { return random_() % size; }

 private:
  Json Pick(const Json& values) { return values[Below(values.size())]; }

  Json ValueOf(const std::string& name, const Json& schema) {
    if (schema.contains("enum")) return Pick(schema["enum"]);
    if (schema["type"] == "array") return Json::array({ValueOf(name, schema["items"])});
    if (schema["type"] == "boolean") return Below(2) == 0;
    if (schema["type"] != "string") return Pick({1, 1, 1, 1, 2, 2, 3, 5, 6});
    if (name == "within" || name == "left" || name == "right")
      return Pick({"r1", "r2", "r3", "r4"});
    if (name.ends_with("_from") || name.ends_with("_to")) return Pick({"2026-08-02", "2026-08-15"});
    return Pick({"bob", "cy", "Hidden", "Other", "Blue", "bread", "e", "' OR '1'='1", "$1", "%"});
  }

  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
};

struct Findings {
  std::vector<std::string> differences;
  std::set<std::string> tools_that_showed_rows;
  std::size_t tools = 0;
};

Findings CallBothAtRandom(Engine engine, const std::optional<ScopePolicy>& scope, int calls) {
  Workbench before(Governed(), Wallet(engine), {scope});
  Workbench after(Governed(), Loaded(engine, {"wallet.sql", "others_changed.sql"}).Reader({}),
                  {scope});
  const std::vector<Tool>& tools = before.toolbox().tools;
  Findings findings{.differences = {}, .tools_that_showed_rows = {}, .tools = tools.size()};
  ArgumentMaker maker;
  for (int n = 0; n < calls; ++n) {
    if (n % 12 == 0) {  // A new conversation, so that r1 to r4 vary.
      before.memory().reset();
      after.memory().reset();
    }
    const ToolSpec& tool = n % 6 == 5 ? tools.back().spec : tools[maker.Below(tools.size())].spec;
    const std::string arguments = Dump(maker.For(tool));
    const ToolResult result = before.Call(tool.name, arguments);
    if (result.rows > 0) findings.tools_that_showed_rows.insert(tool.name);
    if (result.text != after.Call(tool.name, arguments).text) {
      findings.differences.push_back(tool.name + arguments);
    }
  }
  return findings;
}

class Isolation : public testing::TestWithParam<Engine> {};

INSTANTIATE_TEST_SUITE_P(On, Isolation,
                         testing::Values(Engine::kPostgres, Engine::kSqlite, Engine::kDuckDb),
                         EngineName);

TEST_P(Isolation, NoCallDependsOnAnotherSubjectsRows) {
  const Findings findings = CallBothAtRandom(GetParam(), WalletScope(), 800);
  EXPECT_THAT(findings.differences, testing::IsEmpty());
  EXPECT_THAT(findings.tools_that_showed_rows,
              testing::SizeIs(testing::Ge(findings.tools * 9 / 10)));
}

TEST_P(Isolation, TheSameCallsDoWithoutAScope) {
  EXPECT_THAT(CallBothAtRandom(GetParam(), std::nullopt, 30).differences,
              testing::Not(testing::IsEmpty()));
}

TEST_P(Isolation, NoSchemaMentionsAColumnThatHoldsASubject) {
  const Workbench bench(Governed(), Wallet(GetParam()), {WalletScope()});
  for (const Tool& tool : bench.toolbox().tools) {
    EXPECT_THAT(tool.spec.schema,
                testing::Not(testing::ContainsRegex(R"(customer_id|"referred_by"|"id")")))
        << tool.spec.name;
  }
}

}  // namespace
}  // namespace gtest_ctx::test
