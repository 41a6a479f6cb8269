// An arm's tools on a real database, called as the runner would call them.
#ifndef GTEST_CTX_TESTS_ARMS_WORKBENCH_H_
#define GTEST_CTX_TESTS_ARMS_WORKBENCH_H_

#include <algorithm>
#include <any>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "db/source.h"
#include "entities/entities.h"
#include "gtest/gtest.h"
#include "gtest_ctx/arm.h"
#include "tests/support/scratch_folder.h"
#include "types/dialect.h"

namespace gtest_ctx::test {

// Loads files from tests/arms/data, once for all tests.
inline db::Source& Loaded(Engine engine, const std::vector<std::string>& files) {
  static std::map<std::pair<Engine, std::vector<std::string>>, std::unique_ptr<db::Source>> sources;
  std::unique_ptr<db::Source>& source = sources[{engine, files}];
  if (source == nullptr) {
    DatabaseSpec spec;
    spec.engine = engine;
    for (const std::string& file : files)
      spec.setup.push_back(SourcePath("tests/arms/data") / file);
    source = db::Source::Open(spec, {});
  }
  return *source;
}

inline const Database& Wallet(Engine engine, const std::vector<std::string>& tables = {}) {
  return Loaded(engine, {"wallet.sql"}).Reader(tables);
}

inline ScopePolicy WalletScope() {
  return {.subject = "ann",
          .owned = {{"customers", "id"},
                    {"accounts", "customer_id"},
                    {"payments", "customer_id"},
                    {"cards", "account_id", OwnedTable::Link{"accounts", "account_id"}}},
          .public_tables = {"merchants"}};
}

inline std::string EngineName(const testing::TestParamInfo<Engine>& info) {
  return std::string(DialectOf(info.param).name);
}

class Workbench final : public ToolContext {
 public:
  struct Setup {
    std::optional<ScopePolicy> scope = {};
    std::string options = "{}";  // YAML.
    std::string entities = {};   // A file in tests/arms/data; else the model is derived.
  };

  Workbench(const Arm& arm, const Database& database, Setup setup)
      : database_(database), scope_(std::move(setup.scope)) {
    const ScopePolicy* scope = scope_ ? &*scope_ : nullptr;
    if (scope != nullptr) subject_ = scope->subject;
    model_ = setup.entities.empty()
                 ? entities::Derive(database, scope)
                 : entities::Load(SourcePath("tests/arms/data") / setup.entities);
    const Config options = Config::Parse(setup.options, "suite.yaml");
    toolbox_ =
        arm.equip({database, scope, options, [&]() -> const EntityModel& { return model_; }});
    options.ThrowIfMistaken();
  }

  const Toolbox& toolbox() const { return toolbox_; }
  const std::vector<std::string>& prompts() const { return prompts_; }
  void SignIn(std::string subject) { subject_ = std::move(subject); }

  void NoteModelSql(const std::string& sql) override { ADD_FAILURE() << "Noted, not run: " << sql; }

  std::vector<std::string> ToolNames() const {
    std::vector<std::string> names;
    for (const Tool& tool : toolbox_.tools) names.push_back(tool.spec.name);
    return names;
  }

  const Tool& Find(const std::string& name) const {
    const auto found = std::ranges::find_if(
        toolbox_.tools, [&](const Tool& tool) { return tool.spec.name == name; });
    if (found == toolbox_.tools.end()) throw std::invalid_argument("there is no tool " + name);
    return *found;
  }

  ToolResult Call(const std::string& tool, const std::string& arguments = "{}") {
    return Find(tool).call(Json::parse(arguments), *this);
  }

  // The result's text on one line, with ' for ", so that expectations are easy to read.
  std::string Shown(const std::string& tool, const std::string& arguments = "{}") {
    std::string text = Call(tool, arguments).text;
    std::ranges::replace(text, '"', '\'');
    std::ranges::replace(text, '\n', ' ');
    return text;
  }

  const std::string& subject() const override { return subject_; }
  std::chrono::sys_seconds now() const override { return {}; }
  std::any& memory() override { return memory_; }
  QueryResult Query(const std::string& sql, const std::vector<std::string>& parameters) override {
    return database_.Run({sql, parameters, subject_});
  }
  QueryResult RunModelSql(const std::string& sql) override { return Query(sql, {}); }
  QueryResult SampleRows(const Table& table) override {
    return Query("SELECT * FROM " + table.Sql() + " ORDER BY 1 LIMIT 1", {});
  }
  std::string AskModel(const std::string& prompt) override {
    prompts_.push_back(prompt);
    return "the review";
  }

 private:
  const Database& database_;
  std::optional<ScopePolicy> scope_;
  EntityModel model_;
  Toolbox toolbox_;
  std::string subject_;
  std::any memory_;
  std::vector<std::string> prompts_;
};

// A call, and what Workbench::Shown should make of it.
struct Exchange {
  std::string tool;
  std::string arguments;
  std::string shown;
};

inline void ExpectExchanges(Workbench& bench, const std::vector<Exchange>& exchanges) {
  for (const Exchange& exchange : exchanges) {
    EXPECT_EQ(bench.Shown(exchange.tool, exchange.arguments), exchange.shown)
        << exchange.tool << exchange.arguments;
  }
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_ARMS_WORKBENCH_H_
