// Fills a Schema from pg_catalog, as the reading login sees it.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <set>
#include <utility>

#include "base/text.h"
#include "scope/builtins.h"
#include "scope/function_bodies.h"
#include "scope/postgres_queries.h"
#include "scope/schema.h"
#include "types/assumed_role.h"

namespace gtest_ctx::scope {
namespace {

using Record = nlohmann::json;
using Oid = std::uint64_t;

Type TypeOfFamily(const std::string& family, Oid base) {
  if (family == "text" || family == "varchar") return Type::kText;
  if (family == "int2" || family == "int4" || family == "int8") return Type::kInteger;
  if (family == "numeric") return Type::kNumeric;
  if (family == "bool") return Type::kBoolean;
  if (family == "uuid") return Type::kUuid;
  if (family == "json" || family == "jsonb") return Type::kJson;
  if (family == "list") return Type::kList;
  const bool has_equality = family == "bpchar" || family == "citext" || family == "enum" ||
                            family == "bytea" || family == "inet";
  return has_equality ? SpecialType(base) : Type::kOpaque;
}

// Nothing when the function sets anything else, or a path that depends on who runs it.
std::optional<std::vector<std::string>> SearchPathIn(const std::vector<std::string>& config) {
  constexpr std::string_view kPrefix = "search_path=";
  const std::string& setting = config.at(0);
  if (config.size() > 1 || !setting.starts_with(kPrefix)) return std::nullopt;
  std::vector<std::string> path;
  for (const std::string& entry : Split(setting.substr(kPrefix.size()), ',')) {
    std::string_view name = Trim(entry);
    const bool quoted = name.size() > 1 && name.starts_with('"') && name.ends_with('"');
    if (quoted) name = name.substr(1, name.size() - 2);
    if (name.find_first_of("\"$") != std::string_view::npos) return std::nullopt;
    path.push_back(quoted ? std::string(name) : AsciiLower(name));
  }
  if (std::ranges::count(path, "pg_catalog") == 0) path.insert(path.begin(), "pg_catalog");
  return path;
}

class PostgresReader {
 public:
  PostgresReader(const Database& database, const std::string& subject)
      : database_(database), subject_(subject) {}

  Schema Read() && {
    ReadSession();
    ReadTypes();
    ReadRelations();
    ReadRowSecurity();
    for (const Record& row : Ask(kFunctionsQuery)) {
      schema_.functions[NameIn(row)].push_back(FunctionIn(row));
    }
    return std::move(schema_);
  }

 private:
  static QualifiedName NameIn(const Record& row) { return {row["schema"], row["name"]}; }

  // The rows come as one value, which no limit on rows can cut short.
  Record Ask(std::string_view query, std::vector<std::string> parameters = {}) const {
    const ResultSet answer = AskCatalogue(
        database_,
        {.sql = fmt::format("SELECT coalesce(json_agg(q), '[]')::text FROM ({}) q", query),
         .parameters = std::move(parameters),
         .subject = subject_});
    return Record::parse(answer.rows.at(0).at(0).text);
  }

  void ReadSession() {
    const Record session = Ask(kSessionQuery).at(0);
    schema_.login = session["login"];
    schema_.session_user = session["session_user"];
    schema_.search_path = session["path"].get<std::vector<std::string>>();
    schema_.formats = session["formats"].get<std::map<std::string, std::string>>();
    schema_.is_newer_than_parser = session["newer"];
    schema_.has_backslash_escapes = session["escapes"];
    schema_.has_loose_collations = session["loose"];
    if (session["hidden_casts"] == true || session["hidden_orderings"] == true) {
      schema_.doubt =
          "the database has an implicit cast or an operator class that runs a "
          "user's function, which any statement might call";
    }
    for (const Record& row : Ask(kSettingsQuery)) schema_.settings[row["name"]] = row["value"];
    for (const Record& row : Ask(kOperatorsQuery)) {
      schema_.user_operators[row["name"]] = row["on_built_in"];
    }
  }

  void ReadTypes() {
    for (const Record& row : Ask(kTypesQuery)) {
      types_[row["oid"]] =
          schema_.types[NameIn(row)] = {.type = TypeOfFamily(row["family"], row["base"]),
                                        .truncates = row["truncates"],
                                        .runs_code = row["runs_code"],
                                        .is_scalar = row["family"] != "row"};
      if (row["family"] == "enum") schema_.enumerations.insert(types_[row["oid"]].type);
    }
  }

  void ReadRelations() {
    const Record rows = Ask(kRelationsQuery);
    for (const Record& row : rows) {
      relations_[row["oid"]] = &(schema_.relations[NameIn(row)] = RelationIn(row));
    }
    for (const Record& row : rows) {
      for (const Oid parent : row["parents"]) {
        relations_.at(row["oid"])->parents.push_back(relations_.at(parent)->id);
      }
    }
    for (const Record& row : Ask(kReferencesQuery)) {
      relations_.at(row["source"])
          ->references.push_back({row["columns"], relations_.at(row["target"])->id,
                                  row["target_columns"], row["enforced"]});
    }
  }

  void ReadRowSecurity() {
    std::set<std::string> policy_roles;
    for (const Record& row : Ask(fmt::format(kRolesQuery, kAssumedRoleSetting))) {
      schema_.roles[row["name"]] = {row["policies_of"], row["assumed"], row["owns"]};
      policy_roles.insert(row["policies_of"].get<std::string>());
    }
    for (const Record& row : Ask(kRowFiltersQuery, {Record(policy_roles).dump()})) {
      relations_.at(row["oid"])->row_filters[row["role"]] =
          sql::Parse("SELECT WHERE " + row["filter"].get<std::string>());
    }
  }

  Relation RelationIn(const Record& row) const {
    const QualifiedName id = NameIn(row);
    Relation relation{.id = id,
                      .label = row["visible"] == true ? id.name : id.schema + "." + id.name,
                      .readable = row["readable"],
                      .has_child_tables = row["has_child_tables"]};
    if (row["system"] == true || row["kind"] == "S") {
      relation.kind = Relation::Kind::kSystem;
    } else if (row["definition"].is_string()) {
      relation.kind =
          row["kind"] == "v" ? Relation::Kind::kView : Relation::Kind::kMaterializedView;
      relation.definition = sql::Parse(row["definition"].get<std::string>());
      if (row["reads_as"].is_string()) relation.reads_as = row["reads_as"].get<std::string>();
    }
    for (const Record& column : row["columns"]) {
      Type type = types_.at(column["type"]).type;
      if (!column["loose"].is_null()) {
        type = type == Type::kText ? SpecialType(column["loose"].get<Oid>() << 32U) : Type::kOpaque;
      }
      relation.columns.push_back(
          {column["name"], type, column["not_null"], column["unique"], column["generated_by"]});
    }
    return relation;
  }

  Function FunctionIn(const Record& row) const {
    Function function{.is_built_in = row["built_in"],
                      .is_aggregate = row["aggregate"],
                      .returns_set = row["set"],
                      .returns_row = row["result_table"] != 0,
                      .has_computed_defaults = row["computed_defaults"]};
    ReadSignature(row, function);
    if (function.is_built_in) {
      const bool pure = row["immutable"] == true || IsHarmlessBuiltIn(NameIn(row).name);
      if (pure) function.kind = Function::Kind::kPure;
    } else if (function.is_aggregate) {
      // The rules that rest on an aggregate's name must hold for this one too.
      const bool fits_name = row["skips_nulls"] == true || !IgnoresNulls(NameIn(row).name);
      if (row["skips_nulls"].is_boolean() && fits_name) function.kind = Function::Kind::kPure;
    } else if (row["compiled"] == true) {  // An extension's.
      if (row["immutable"] == true) function.kind = Function::Kind::kPure;
    } else if (const auto query = QueryIn(row, function); query && row["variadic"] == false) {
      ReadBody(row, *query, function);
    }
    return function;
  }

  void ReadSignature(const Record& row, Function& function) const {
    bool has_row_result = false;
    for (std::size_t i = 0; i < row["types"].size(); ++i) {
      const NamedType& type = types_.at(row["types"][i]);
      const std::string mode = row["modes"].is_null() ? "i" : row["modes"][i];
      const Attribute attribute{row["names"].is_null() ? "" : row["names"][i], type.type};
      if (i == 0) function.takes_row = !type.is_scalar;
      if (mode != "o" && mode != "t") function.parameters.push_back(attribute);
      if (mode != "i" && mode != "v") {
        function.results.push_back(attribute);
        has_row_result = !type.is_scalar;
      }
    }
    function.min_arguments = function.parameters.size() - row["defaults"].get<std::size_t>();
    function.max_arguments = row["variadic"] == true ? std::numeric_limits<std::size_t>::max()
                                                     : function.parameters.size();
    if (function.results.size() == 1 && has_row_result) function.results.clear();
    if (!function.results.empty()) return;
    if (const auto table = relations_.find(row["result_table"]); table != relations_.end()) {
      function.results = table->second->columns;
    } else if (const NamedType& type = types_.at(row["result"]); type.is_scalar) {
      function.results = {{"", type.type}};
    }
  }

  static std::optional<std::string> QueryIn(const Record& row, const Function& function) {
    if (row["body"].is_string()) {
      const std::string body = row["body"];
      return row["bound"] == true ? QueryOfStandardBody(body) : body;
    }
    const bool returns_value = function.results.size() == 1 && !function.returns_row;
    if (!row["plpgsql"].is_string() || !(returns_value || function.returns_set))
      return std::nullopt;
    return QueryOfPlpgsql(row["plpgsql"].get<std::string>(), function.returns_set);
  }

  void ReadBody(const Record& row, const std::string& query, Function& function) const {
    std::vector<std::string> config;
    if (!row["config"].is_null()) row["config"].get_to(config);
    // With this off, a read that a policy would filter fails instead.
    std::erase_if(config,
                  [](const std::string& entry) { return entry.starts_with("row_security="); });
    if (!config.empty()) {
      function.search_path = SearchPathIn(config);
      if (!function.search_path) return;
    }
    function.is_bound = row["bound"];
    function.is_extensions_immutable = row["of_extension"] == true && row["immutable"] == true;
    if (row["element"].is_number()) {
      const auto element = types_.find(row["element"]);
      if (element != types_.end() && !element->second.truncates) {
        function.element = element->second.type;
      }
    }
    if (row["runs_as"].is_string()) function.runs_as = row["runs_as"].get<std::string>();
    function.body = sql::Parse(query);
    function.kind = Function::Kind::kSql;
  }

  const Database& database_;
  const std::string& subject_;
  Schema schema_{.engine = Engine::kPostgres};
  std::map<Oid, NamedType> types_;
  std::map<Oid, Relation*> relations_;
};

}  // namespace

Schema ReadPostgresSchema(const Database& database, const std::string& subject) {
  return PostgresReader(database, subject).Read();
}

}  // namespace gtest_ctx::scope
