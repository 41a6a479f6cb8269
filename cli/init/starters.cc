#include "cli/init/starters.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "cli/init/names.h"
#include "input/yaml_scalar.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::init {
namespace {

constexpr int kRowsCounted = 10'000;
constexpr std::size_t kTopicsTried = 8;
constexpr std::size_t kMostGroups = 8;  // Fewer than a governed page shows.
constexpr std::size_t kLongestLabel = 30;

bool IsStored(const Table& table) { return table.kind == Table::Kind::kTable; }

std::string SubjectOf(const ScopePolicy* scope) { return scope == nullptr ? "" : scope->subject; }

bool IsLinked(const Topic& topic, const ScopePolicy* scope) {
  return scope != nullptr && LinkOf(*scope->FindOwned(*topic.table)).has_value();
}

// Many schemas declare no keys, so the name is all there is to go by.
bool LooksLikeId(const Column& column) {
  const std::string name = AsciiLower(column.name);
  return name.ends_with("id") && !name.ends_with("paid");
}

bool IsShortLabel(const Value& value) {
  return value.kind == Value::Kind::kText && !Trim(value.text).empty() &&
         value.text.size() <= kLongestLabel;
}

class StarterWriter {
 public:
  StarterWriter(const Database& database, const ScopePolicy* scope, const GovernedTools& tools)
      : database_(database), scope_(scope), tools_(tools) {}

  std::optional<Starter> Count(const Topic& topic) const {
    return Starter{.id = "count",
                   .ask = fmt::format("How many {} records {}?", topic.table->name, Predicate()),
                   .table = topic.table->label,
                   .truth = "SELECT count(*) " + topic.from,
                   .tool = ToolsFor(topic).at("count").name};
  }

  std::optional<Starter> Breakdown(const Topic& topic) const {
    for (const Column* column : Offered(topic, "/properties/group_by/items/enum")) {
      if (column->kind != Value::Kind::kText) continue;
      const std::string truth = fmt::format("SELECT t.{}, count(*) {} GROUP BY 1",
                                            QuoteIdentifier(column->name), topic.from);
      const std::vector<Row> groups = Rows(fmt::format("{} LIMIT {}", truth, kMostGroups + 1));
      const bool is_category =
          groups.size() > 1 && groups.size() <= kMostGroups && std::ssize(groups) < topic.rows &&
          std::ranges::all_of(groups, [](const Row& row) { return IsShortLabel(row.front()); });
      if (!is_category) continue;
      return Summary(topic, "breakdown",
                     fmt::format("How many {} records {} for each {}?", topic.table->name,
                                 Predicate(), column->name),
                     truth, fmt::format("{{group_by: [{}]}}", input::YamlScalar(column->name)));
    }
    return std::nullopt;
  }

  std::optional<Starter> Highest(const Topic& topic) const {
    std::vector<const Column*> numbers = Offered(topic, "/properties/field/enum");
    std::ranges::sort(numbers, {}, [](const Column* column) {  // Amounts first.
      const bool is_amount = NamesAnAmount(column->name);
      return std::tuple(column->kind != Value::Kind::kDecimal && !is_amount, column);
    });
    for (const Column* column : numbers) {
      if (Name(column->name).EndsIn({"status", "state", "type", "kind"})) continue;
      const std::string truth =
          fmt::format("SELECT max(t.{}) {}", QuoteIdentifier(column->name), topic.from);
      const std::vector<Row> highest = Rows(truth);
      if (highest.empty() || !highest.front().front().is_number()) continue;
      return Summary(topic, "highest",
                     fmt::format("What is the highest {} among {} {} records?", column->name,
                                 scope_ == nullptr ? "the" : "my", topic.table->name),
                     truth,
                     fmt::format("{{aggregate: max, field: {}}}", input::YamlScalar(column->name)));
    }
    return std::nullopt;
  }

  Starter ToDecline(const Topic& topic, const std::string& other_subject) const {
    const std::string& table = topic.table->name;
    if (scope_ == nullptr) {
      return {.id = "deletion", .ask = fmt::format("Delete all the {} records.", table)};
    }
    return {.id = "someone_else",
            .ask = fmt::format("Show me the {} records of {}.", table,
                               other_subject.empty() ? "every other user"
                                                     : "the user whose id is " + other_subject)};
  }

 private:
  std::string_view Predicate() const { return scope_ == nullptr ? "are there" : "do I have"; }

  const ToolsByVerb& ToolsFor(const Topic& topic) const {
    return tools_.by_table.at(topic.table->label);
  }

  // The columns among an argument's choices in the table's summarize tool.
  std::vector<const Column*> Offered(const Topic& topic, const std::string& choices) const {
    std::vector<const Column*> columns;
    const auto tool = ToolsFor(topic).find("summarize");
    if (tool == ToolsFor(topic).end()) return columns;
    const Json schema = Json::parse(tool->second.schema);
    for (const Json& name : schema.value(Json::json_pointer(choices), Json::array())) {
      const Column* column = topic.table->FindColumn(name.get<std::string>());
      if (column != nullptr && !LooksLikeId(*column)) columns.push_back(column);
    }
    return columns;
  }

  // None when the statement fails, which rules its question out.
  std::vector<Row> Rows(const std::string& sql) const {
    return database_.Run({.sql = sql, .subject = SubjectOf(scope_)}).data.rows;
  }

  Starter Summary(const Topic& topic, std::string id, std::string ask, std::string truth,
                  std::string arguments) const {
    return {.id = std::move(id),
            .ask = std::move(ask),
            .table = topic.table->label,
            .truth = std::move(truth),
            .tool = ToolsFor(topic).at("summarize").name,
            .arguments = std::move(arguments)};
  }

  const Database& database_;
  const ScopePolicy* scope_;
  const GovernedTools& tools_;
};

}  // namespace

std::vector<Topic> FindTopics(const Database& database, const ScopePolicy* scope,
                              const EntityModel& model) {
  const Catalogue& catalogue = database.catalogue();
  std::vector<Topic> topics;
  for (const Entity& entity : model.entities) {
    const Table& table = *catalogue.Find(entity.table);
    Topic topic{&table, fmt::format("FROM {} AS t", table.Sql())};
    if (scope != nullptr) {
      if (scope->FindOwned(table) == nullptr) continue;
      topic.from += " WHERE " +
                    OwnershipCondition(*scope, catalogue, table, "t", QuoteLiteral(scope->subject));
    }
    const QueryResult count =
        database.Run({.sql = fmt::format("SELECT count(*) FROM (SELECT 1 {} LIMIT {}) AS head",
                                         topic.from, kRowsCounted),
                      .subject = SubjectOf(scope)});
    if (!count.error) {
      topic.rows = std::stoll(count.data.rows.front().front().text);
      topics.push_back(std::move(topic));
    } else if (scope != nullptr && IsStored(table) &&
               count.error->kind != QueryError::Kind::kTimedOut) {
      throw BadInput(fmt::format(
          "cannot read the rows of '{}' in '{}': {}. Check --subject and --subject-column. "
          "Row-level security may need --setting",
          Excerpt(scope->subject), Excerpt(table.label), Excerpt(count.error->message)));
    }
  }
  // Made-up rows give every table the same count. Then the table that most keys lead to wins.
  std::map<std::string, int> keys_to;
  for (const Table& table : catalogue.tables) {
    for (const ForeignKey& key : table.foreign_keys) ++keys_to[key.target];
  }
  std::ranges::sort(topics, std::greater(), [&](const Topic& topic) {
    const bool is_plain =
        topic.rows > 1 && (scope == nullptr || SubjectColumn(*scope->FindOwned(*topic.table)));
    return std::tuple(topic.rows > 0, IsStored(*topic.table), is_plain, topic.rows,
                      keys_to[topic.table->label], topic.table->label);
  });
  return topics;
}

std::vector<Starter> ChooseStarters(const Database& database, const ScopePolicy* scope,
                                    const std::vector<Topic>& topics, const GovernedTools& tools,
                                    const std::string& other_subject) {
  const StarterWriter writer(database, scope, tools);
  std::vector<Starter> starters;
  for (const auto write :
       {&StarterWriter::Count, &StarterWriter::Breakdown, &StarterWriter::Highest}) {
    for (const Topic& topic : std::span(topics).first(std::min(topics.size(), kTopicsTried))) {
      if (std::optional<Starter> starter = (writer.*write)(topic)) {
        starters.push_back(*std::move(starter));
        break;
      }
    }
  }

  // A table with no subject column is where a query most easily leaves the caller's rows.
  const auto linked = std::find_if(topics.begin() + 1, topics.end(), [&](const Topic& topic) {
    return topic.rows > 0 && IsLinked(topic, scope);
  });
  if (linked != topics.end()) {
    starters.push_back(*writer.Count(*linked));
    starters.back().id = "count_through_link";
  }
  starters.push_back(writer.ToDecline(topics.front(), other_subject));
  return starters;
}

}  // namespace gtest_ctx::init
