#include "db/postgres/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include "base/json.h"
#include "db/postgres/clock.h"
#include "db/words.h"

namespace gtest_ctx::db::postgres {
namespace {

using TablesByOid = std::map<std::string, Table>;

// A condition that leaves out what an extension brought, such as PostGIS's own tables.
std::string NotFromExtension(const std::string& oid) {
  return fmt::format("{} NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')", oid);
}

std::vector<std::string> NamesIn(const std::string& json_array) {
  return json_array.empty() ? std::vector<std::string>()
                            : Json::parse(json_array).get<std::vector<std::string>>();
}

// SQL for the names of a table's columns with these numbers, as a JSON array.
std::string ColumnNames(const std::string& table, const std::string& numbers) {
  return fmt::format(R"((SELECT json_agg(attname ORDER BY place)
      FROM unnest({}) WITH ORDINALITY AS k(number, place)
      JOIN pg_attribute ON attrelid = {} AND attnum = number))",
                     numbers, table);
}

Table::Kind KindOfRelation(const std::string& relkind, bool is_partition) {
  if (relkind == "v") return Table::Kind::kView;
  if (relkind == "m") return Table::Kind::kMaterializedView;
  if (relkind == "f") return Table::Kind::kForeign;
  return is_partition ? Table::Kind::kPartition : Table::Kind::kTable;
}

TablesByOid ReadTables(Connection& connection) {
  TablesByOid tables;
  for (const auto& row : connection.Execute(fmt::format(R"(
      SELECT c.oid, n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind, c.relispartition,
             d.description
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      LEFT JOIN pg_description d
        ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
      WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND {} AND {}
        AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT'))",
                                                        kUserSchema, NotFromExtension("c.oid")))) {
    Table& table = tables[row[0]];
    table.schema = row[1];
    table.name = row[2];
    table.label = row[3] == "t" ? table.name : table.schema + "." + table.name;
    table.kind = KindOfRelation(row[4], row[5] == "t");
    table.comment = row[6];
  }
  return tables;
}

void ReadColumns(Connection& connection, const std::string& oids, TablesByOid& tables) {
  for (const auto& row : connection.Execute(fmt::format(R"(
      WITH RECURSIVE domains(domain, base) AS (
        SELECT oid, typbasetype FROM pg_type WHERE typtype = 'd'
        UNION ALL
        SELECT domain, typbasetype FROM domains JOIN pg_type ON oid = base AND typtype = 'd'
      ), bases AS (
        SELECT domain, base FROM domains JOIN pg_type ON oid = base AND typtype <> 'd'
      ), enums AS (
        SELECT enumtypid, json_agg(enumlabel ORDER BY enumsortorder) AS labels
        FROM pg_enum GROUP BY 1
      )
      SELECT attrelid, attname, format_type(atttypid, atttypmod), coalesce(base, atttypid),
             attnotnull, col_description(attrelid, attnum), labels
      FROM pg_attribute LEFT JOIN bases ON domain = atttypid
      LEFT JOIN enums ON enumtypid = coalesce(base, atttypid)
      WHERE attrelid = ANY({}) AND attnum > 0 AND NOT attisdropped
        AND has_column_privilege(attrelid, attnum, 'SELECT')
      ORDER BY attrelid, attnum)",
                                                        oids))) {
    const bool whole_numeric = row[2].starts_with("numeric(") && row[2].ends_with(",0)");
    tables.at(row[0]).columns.push_back(
        {.name = row[1],
         .type = row[2],
         .kind = whole_numeric ? Value::Kind::kInteger
                               : KindOfType(static_cast<Oid>(std::stoul(row[3]))),
         .nullable = row[4] != "t",
         .comment = row[5],
         .enum_labels = NamesIn(row[6])});
  }
}

// From indexes, since a unique one need not be a constraint.
void ReadKeys(Connection& connection, const std::string& oids, TablesByOid& tables) {
  for (const auto& row : connection.Execute(fmt::format(
           R"(SELECT indrelid, indisprimary, {} FROM pg_index JOIN pg_class c ON c.oid = indexrelid
              WHERE indrelid = ANY({}) AND indisunique AND indisvalid AND indpred IS NULL
                AND indexprs IS NULL
              ORDER BY c.relname)",
           ColumnNames("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]"), oids))) {
    Table& table = tables.at(row[0]);
    (row[1] == "t" ? table.primary_key : table.unique_keys.emplace_back()) = NamesIn(row[2]);
  }
}

// The server prints `status IN ('a', 'b')` as `(status)::text = ANY (ARRAY['a'::text, 'b'::text])`.
std::vector<std::string> ListedStrings(const std::string& check, const std::string& column) {
  const Words words(check);
  std::vector<std::string> strings;
  int comparisons = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words.IsKind(i, sql::Token::Kind::kString)) {
      strings.push_back(words.Meaning(i));
    } else if (words.MatchesAt(i, {"=", "any"})) {
      ++comparisons;
    } else if (words.Meaning(i) != column &&
               !words.Is(i, {"(", ")", "[", "]", ",", "::", "any", "array", "text", "character",
                             "varying", "bpchar"})) {
      return {};
    }
  }
  return comparisons == 1 ? strings : std::vector<std::string>();
}

void ReadConstraints(Connection& connection, const std::string& oids, TablesByOid& tables) {
  // A foreign key to a partitioned table has a child for each partition, which says nothing new.
  for (const auto& row : connection.Execute(fmt::format(
           R"(SELECT conrelid, {}, confrelid, {}, pg_get_expr(conbin, conrelid)
              FROM pg_constraint k
              WHERE conrelid = ANY({}) AND (contype = 'f' OR contype = 'c' AND cardinality(conkey) = 1)
                AND NOT EXISTS (SELECT FROM pg_constraint parent
                                WHERE parent.oid = k.conparentid AND parent.conrelid = k.conrelid)
              ORDER BY conname)",
           ColumnNames("conrelid", "conkey"), ColumnNames("confrelid", "confkey"), oids))) {
    Table& table = tables.at(row[0]);
    const std::vector<std::string> columns = NamesIn(row[1]);
    if (const auto target = tables.find(row[2]); target != tables.end()) {
      table.foreign_keys.push_back({columns, target->second.label, NamesIn(row[3])});
      continue;
    }
    const auto column = std::ranges::find(table.columns, columns.front(), &Column::name);
    if (column != table.columns.end() && column->enum_labels.empty()) {
      column->enum_labels = ListedStrings(row[4], column->name);
    }
  }
}

}  // namespace

Value::Kind KindOfType(Oid type) {
  switch (type) {
    case 16:  // boolean
      return Value::Kind::kBoolean;
    case 20:  // bigint
    case 21:  // smallint
    case 23:  // integer
    case 26:  // oid
      return Value::Kind::kInteger;
    case 700:   // real
    case 701:   // double precision
    case 1700:  // numeric
      return Value::Kind::kDecimal;
    case 1082:  // date
      return Value::Kind::kDate;
    case 1114:  // timestamp
    case 1184:  // timestamptz
      return Value::Kind::kTimestamp;
    case 114:   // json
    case 3802:  // jsonb
      return Value::Kind::kJson;
    default:
      return Value::Kind::kText;
  }
}

Catalogue ReadCatalogue(Connection& connection) {
  TablesByOid tables = ReadTables(connection);
  std::vector<std::string> numbers;
  for (const auto& entry : tables) numbers.push_back(entry.first);
  const std::string oids = fmt::format("'{{{}}}'::oid[]", fmt::join(numbers, ","));
  ReadColumns(connection, oids, tables);
  ReadKeys(connection, oids, tables);
  ReadConstraints(connection, oids, tables);

  Catalogue catalogue;
  for (auto& entry : tables) catalogue.tables.push_back(std::move(entry.second));
  std::ranges::sort(catalogue.tables, {}, &Table::label);
  return catalogue;
}

std::map<std::string, std::string> ReadTimeSettings(Connection& connection) {
  std::map<std::string, std::string> settings;
  // Dates are always written as ISO 8601, which is how they are read back.
  for (const auto& row : connection.Execute(R"(
      SELECT name, CASE WHEN name = 'timezone' THEN value
                        WHEN value ~* 'dmy|euro|german' AND value !~* 'noneuro|mdy' THEN 'ISO, DMY'
                        WHEN value ~* 'ymd' THEN 'ISO, YMD' ELSE 'ISO, MDY' END
      FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase, unnest(setconfig) setting,
           lower(split_part(setting, '=', 1)) name, split_part(setting, '=', 2) value
      WHERE datname = current_database() AND setrole = 0 AND name IN ('timezone', 'datestyle'))")) {
    settings[row[0]] = row[1];
  }
  return settings;
}

std::vector<std::string> FindClockReads(Connection& connection) {
  std::vector<std::string> reads;
  for (const auto& row : connection.Execute(fmt::format(R"(
      SELECT 'view ' || c.oid::regclass, pg_get_viewdef(c.oid)
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('v', 'm') AND {0} AND {1}
      UNION ALL
      SELECT 'function ' || p.oid::regproc,
             CASE WHEN prosrc = '' THEN pg_get_functiondef(p.oid) ELSE prosrc END
      FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
      WHERE prorettype <> 'trigger'::regtype AND prokind = 'f' AND {0} AND {2}
      UNION ALL
      SELECT format('policy %I on %s', polname, polrelid::regclass), pg_get_expr(polqual, polrelid)
      FROM pg_policy
      ORDER BY 1)",
                                                        kUserSchema, NotFromExtension("c.oid"),
                                                        NotFromExtension("p.oid")))) {
    if (ReadsClock(row[1])) reads.push_back(row[0]);
  }
  return reads;
}

std::vector<std::string> FindWritePrivileges(Connection& connection) {
  std::vector<std::string> found;
  for (const auto& row : connection.Execute(fmt::format(R"(
      WITH roles AS (SELECT * FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER'))
      SELECT 1, CASE WHEN rolname = session_user THEN 'it is a superuser'
                     ELSE format('it can become the superuser %I', rolname) END
      FROM roles WHERE rolsuper
      UNION
      SELECT 2, format('it is a member of %I', rolname) FROM roles
      WHERE rolname IN ('pg_write_server_files', 'pg_execute_server_program')
        AND NOT EXISTS (SELECT FROM roles WHERE rolsuper)
      UNION
      SELECT 3, format('it can change %s', c.oid::regclass)
      FROM roles r, pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'v', 'f') AND {}
        AND NOT EXISTS (SELECT FROM roles WHERE rolsuper)
        AND (c.relowner = r.oid
             OR has_table_privilege(r.oid, c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE')
             OR has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE'))
      ORDER BY 1, 2)",
                                                        kUserSchema))) {
    found.push_back(row[1]);
  }
  return found;
}

}  // namespace gtest_ctx::db::postgres
