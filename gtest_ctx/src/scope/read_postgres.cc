// Fills a Schema from pg_catalog, as the reading login sees it.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "base/text.h"
#include "scope/builtins.h"
#include "scope/schema.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope {
namespace {

using Record = nlohmann::json;
using Oid = std::uint64_t;

// Objects numbered below 16384 came with the server. Users can write the languages other than
// internal (12) and C (13).
constexpr std::string_view kSessionQuery = R"(
SELECT current_user AS login, current_schemas(true) AS path,
  current_setting('server_version_num')::int >= 160000 AS newer,
  current_setting('standard_conforming_strings') = 'off' AS escapes,
  EXISTS (SELECT FROM pg_collation WHERE NOT collisdeterministic) AS loose,
  EXISTS (SELECT FROM pg_cast c JOIN pg_proc p ON p.oid = c.castfunc
          WHERE c.oid >= 16384 AND p.prolang NOT IN (12, 13)
            AND (c.castcontext <> 'e' OR c.casttarget IN ('json'::regtype, 'jsonb'::regtype)))
    AS hidden_casts,
  EXISTS (SELECT FROM pg_amproc a JOIN pg_proc p ON p.oid = a.amproc
          WHERE a.oid >= 16384 AND p.prolang NOT IN (12, 13)) AS hidden_orderings)";

constexpr std::string_view kSettingsQuery = R"(
SELECT DISTINCT lower(m[1]) AS name, coalesce(current_setting(m[1], true), '') AS value
FROM (SELECT pg_get_expr(polqual, polrelid) FROM pg_policy
      UNION ALL SELECT prosrc FROM pg_proc WHERE oid >= 16384) AS code (text),
  regexp_matches(text, 'current_setting\(''(\w+\.\w+)''', 'g') AS m
WHERE m[1] NOT IN (SELECT name FROM pg_settings) AND m[1] NOT LIKE 'pg\_%')";

constexpr std::string_view kTypesQuery = R"(
WITH RECURSIVE based (oid, base, truncates, checked) AS (
  SELECT oid, oid, false, false FROM pg_type WHERE typtype <> 'd'
  UNION ALL
  SELECT t.oid, b.base, b.truncates OR t.typtypmod >= 0, b.checked OR EXISTS (
    SELECT FROM pg_constraint k JOIN pg_depend d ON d.objid = k.oid
    WHERE k.contypid = t.oid AND d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass))
  FROM pg_type t JOIN based b ON b.oid = t.typbasetype)
SELECT t.oid::int8, n.nspname AS schema, t.typname AS name, b.truncates, r.oid::int8 AS base,
  CASE WHEN t.typcollation IN (SELECT oid FROM pg_collation WHERE NOT collisdeterministic) THEN ''
       WHEN r.typtype = 'e' THEN 'enum'
       WHEN r.typtype <> 'b' THEN 'row'
       WHEN r.typcategory = 'A' THEN
         CASE WHEN (SELECT typtype FROM pg_type WHERE oid = r.typelem) IN ('b', 'e')
           THEN 'list' ELSE 'row' END
       WHEN r.oid < 16384 OR r.typname = 'citext' THEN r.typname::text ELSE '' END AS family,
  b.checked OR (r.typtype = 'c' AND EXISTS (SELECT FROM based WHERE checked)) OR EXISTS (
    SELECT FROM pg_cast c JOIN pg_proc p ON p.oid = c.castfunc
    WHERE c.casttarget = r.oid AND c.oid >= 16384 AND p.prolang NOT IN (12, 13)) AS runs_code
FROM based b JOIN pg_type t ON t.oid = b.oid JOIN pg_type r ON r.oid = b.base
  JOIN pg_namespace n ON n.oid = t.typnamespace)";

constexpr std::string_view kRelationsQuery = R"(
SELECT c.oid::int8, n.nspname AS schema, c.relname AS name, c.relkind AS kind,
  c.oid < 16384 OR n.nspname = 'information_schema' AS system,
  pg_table_is_visible(c.oid) AS visible,
  has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT') AS readable,
  c.relkind <> 'p' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS has_heirs,
  ARRAY(SELECT inhparent::int8 FROM pg_inherits WHERE inhrelid = c.oid) AS parents,
  CASE WHEN c.relkind IN ('v', 'm') AND c.oid >= 16384 THEN pg_get_viewdef(c.oid) END AS definition,
  CASE WHEN NOT EXISTS (SELECT FROM pg_options_to_table(c.reloptions)
                        WHERE CASE option_name WHEN 'security_invoker' THEN option_value::bool END)
    THEN pg_get_userbyid(c.relowner) END AS reads_as,
  ARRAY(
    SELECT json_build_object('name', a.attname, 'type', a.atttypid::int8,
      'not_null', a.attnotnull AND c.relkind <> 'f',
      'loose', (SELECT oid::int8 FROM pg_collation
                WHERE oid = a.attcollation AND NOT collisdeterministic),
      'unique', EXISTS (
        SELECT FROM pg_index i JOIN pg_opclass o ON o.oid = i.indclass[0]
        WHERE i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
          AND i.indnkeyatts = 1 AND i.indkey[0] = a.attnum AND o.opcdefault
          AND i.indcollation[0] = a.attcollation
          AND (o.opcintype <> 'text'::regtype OR a.atttypid IN (25, 1043)
               OR (SELECT typbasetype FROM pg_type WHERE oid = a.atttypid) IN (25, 1043))))
    FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    ORDER BY a.attnum) AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S'))";

// A key that refers to a partitioned table has a part for each partition, none of which holds
// alone.
constexpr std::string_view kReferencesQuery = R"(
SELECT k.conrelid::int8 AS source, k.confrelid::int8 AS target,
  k.convalidated AND NOT EXISTS (
    SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled NOT IN ('O', 'A')) AS enforced,
  ARRAY(SELECT attname FROM unnest(k.conkey) WITH ORDINALITY AS u (n, i)
        JOIN pg_attribute ON attrelid = k.conrelid AND attnum = n ORDER BY i) AS columns,
  ARRAY(SELECT attname FROM unnest(k.confkey) WITH ORDINALITY AS u (n, i)
        JOIN pg_attribute ON attrelid = k.confrelid AND attnum = n ORDER BY i) AS target_columns
FROM pg_constraint k WHERE k.contype = 'f' AND k.conparentid = 0)";

// For the login, and for each role that a view or a function reads as.
constexpr std::string_view kRowFiltersQuery = R"(
SELECT c.oid::int8, r.rolname AS role, (
  SELECT '(' || coalesce(string_agg(test, ' OR ') FILTER (WHERE polpermissive), 'false') || ')'
    || coalesce(' AND ' || string_agg(test, ' AND ') FILTER (WHERE NOT polpermissive), '')
  FROM pg_policy p, concat('(', pg_get_expr(p.polqual, p.polrelid), ')') AS test
  WHERE p.polrelid = c.oid AND p.polcmd IN ('r', '*') AND p.polqual IS NOT NULL AND EXISTS (
    SELECT FROM unnest(p.polroles) AS grantee
    WHERE CASE WHEN grantee = 0 THEN true ELSE pg_has_role(r.oid, grantee, 'USAGE') END)) AS filter
FROM pg_class c, pg_roles r
WHERE c.relrowsecurity AND NOT r.rolsuper AND NOT r.rolbypassrls
  AND (c.relforcerowsecurity OR NOT pg_has_role(r.oid, c.relowner, 'USAGE'))
  AND (r.rolname = current_user OR r.oid IN (
    SELECT relowner FROM pg_class WHERE relkind = 'v'
    UNION SELECT proowner FROM pg_proc WHERE prosecdef)))";

constexpr std::string_view kFunctionsQuery = R"(
SELECT n.nspname AS schema, p.proname AS name, p.oid < 16384 AS built_in,
  p.prolang IN (12, 13) AS compiled, p.provolatile = 'i' AS immutable, p.prokind = 'a' AS aggregate,
  p.proretset AS set, p.provariadic <> 0 AS variadic, p.pronargdefaults AS defaults,
  coalesce(p.proallargtypes, p.proargtypes::oid[])::int8[] AS types,
  p.proargmodes AS modes, p.proargnames AS names, p.proconfig AS config,
  p.prorettype::int8 AS result, r.typrelid::int8 AS result_table,
  CASE WHEN p.prosecdef THEN pg_get_userbyid(p.proowner) END AS runs_as,
  CASE WHEN p.prolang = 14 AND p.oid >= 16384
    THEN coalesce(pg_get_function_sqlbody(p.oid), p.prosrc) END AS body,
  p.prosqlbody IS NOT NULL AS bound,
  EXISTS (SELECT FROM regexp_matches(p.proargdefaults::text, ':(?:op)?funcid (\d+)', 'g') AS m
          JOIN pg_proc d ON d.oid = m[1]::oid
          WHERE d.oid >= 16384 OR d.provolatile <> 'i' AND d.proname <> 'now') AS computed_defaults
FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_type r ON r.oid = p.prorettype
WHERE p.prokind <> 'p' AND NOT 'internal'::regtype = ANY (p.proargtypes))";

constexpr std::string_view kOperatorsQuery = R"(
SELECT o.oprname AS name, bool_or(NOT EXISTS (
  SELECT FROM pg_type WHERE oid IN (o.oprleft, o.oprright) AND oid >= 16384 AND typtype <> 'd'))
  AS on_built_in
FROM pg_operator o JOIN pg_proc p ON p.oid = o.oprcode JOIN pg_namespace n ON n.oid = p.pronamespace
WHERE o.oid >= 16384 AND NOT (p.prolang IN (12, 13) AND p.provolatile <> 'v' AND EXISTS (
  SELECT FROM pg_depend WHERE classid = 'pg_operator'::regclass AND objid = o.oid AND deptype = 'e'))
GROUP BY 1)";

Type TypeOfFamily(const std::string& family, Oid base) {
  if (family == "text" || family == "varchar") return Type::kText;
  if (family == "int2" || family == "int4" || family == "int8") return Type::kInteger;
  if (family == "numeric") return Type::kNumeric;
  if (family == "bool") return Type::kBoolean;
  if (family == "uuid") return Type::kUuid;
  if (family == "list") return Type::kList;
  const bool has_equality = family == "bpchar" || family == "citext" || family == "enum" ||
                            family == "bytea" || family == "inet";
  return has_equality ? SpecialType(base) : Type::kOpaque;
}

// "RETURN x" and "BEGIN ATOMIC ... END" as a statement.
std::string StatementOf(std::string_view body) {
  constexpr std::string_view kBegin = "BEGIN ATOMIC";
  constexpr std::string_view kReturn = "RETURN";
  if (body.starts_with(kBegin)) {
    body = Trim(body.substr(kBegin.size(), body.rfind("END") - kBegin.size()));
  }
  if (body.starts_with(kReturn)) return "SELECT" + std::string(body.substr(kReturn.size()));
  return std::string(body);
}

// Nothing when the function sets anything else, or a path that depends on who runs it.
std::optional<std::vector<std::string>> SearchPathIn(const Record& config) {
  constexpr std::string_view kPrefix = "search_path=";
  const std::string setting = config.at(0);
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
    for (const Record& row : Ask(kFunctionsQuery)) {
      schema_.functions[NameIn(row)].push_back(FunctionIn(row));
    }
    return std::move(schema_);
  }

 private:
  static QualifiedName NameIn(const Record& row) { return {row["schema"], row["name"]}; }

  // The rows come as one value, which no limit on rows can cut short.
  Record Ask(std::string_view query) const {
    const ResultSet answer = AskCatalogue(
        database_,
        {.sql = fmt::format("SELECT coalesce(json_agg(q), '[]')::text FROM ({}) q", query),
         .subject = subject_});
    return Record::parse(answer.rows.at(0).at(0).text);
  }

  void ReadSession() {
    const Record session = Ask(kSessionQuery).at(0);
    schema_.login = session["login"];
    schema_.search_path = session["path"].get<std::vector<std::string>>();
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
    for (const Record& row : Ask(kRowFiltersQuery)) {
      relations_.at(row["oid"])->row_filters[row["role"]] =
          sql::Parse("SELECT WHERE " + row["filter"].get<std::string>());
    }
  }

  Relation RelationIn(const Record& row) const {
    const QualifiedName id = NameIn(row);
    Relation relation{.id = id,
                      .label = row["visible"] == true ? id.name : id.schema + "." + id.name,
                      .readable = row["readable"],
                      .has_heirs = row["has_heirs"]};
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
      relation.columns.push_back({column["name"], type, column["not_null"], column["unique"]});
    }
    return relation;
  }

  Function FunctionIn(const Record& row) const {
    Function function{.is_aggregate = row["aggregate"],
                      .returns_set = row["set"],
                      .returns_row = row["result_table"] != 0,
                      .has_computed_defaults = row["computed_defaults"]};
    ReadSignature(row, function);
    if (row["built_in"] == true) {
      const bool pure = row["immutable"] == true || IsHarmlessBuiltIn(NameIn(row).name);
      if (pure) function.kind = Function::Kind::kPure;
    } else if (row["compiled"] == true) {  // An extension's. An aggregate only seems compiled.
      if (row["immutable"] == true && !function.is_aggregate) function.kind = Function::Kind::kPure;
    } else if (row["body"].is_string() && row["variadic"] == false) {
      ReadBody(row, function);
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

  void ReadBody(const Record& row, Function& function) const {
    const std::string body = row["body"];
    if (!row["config"].is_null()) {
      function.search_path = SearchPathIn(row["config"]);
      if (!function.search_path) return;
    }
    // A body whose names were bound when it was made is printed for the session's path.
    if (row["bound"] == true) function.search_path = schema_.search_path;
    if (row["runs_as"].is_string()) function.runs_as = row["runs_as"].get<std::string>();
    function.body = sql::Parse(row["bound"] == true ? StatementOf(body) : body);
    function.kind = Function::Kind::kSql;
  }

  const Database& database_;
  const std::string& subject_;
  Schema schema_;
  std::map<Oid, NamedType> types_;
  std::map<Oid, Relation*> relations_;
};

}  // namespace

Schema ReadPostgresSchema(const Database& database, const std::string& subject) {
  return PostgresReader(database, subject).Read();
}

}  // namespace gtest_ctx::scope
