// What the judge knows about a database: more than a Catalogue holds, and about every table,
// since a view may read what the login cannot.
#ifndef GTEST_CTX_SCOPE_SCHEMA_H_
#define GTEST_CTX_SCOPE_SCHEMA_H_

#include <any>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/database.h"
#include "scope/types.h"
#include "sql/parse.h"

namespace gtest_ctx::scope {

struct QualifiedName {
  std::string schema;
  std::string name;

  friend auto operator<=>(const QualifiedName&, const QualifiedName&) = default;
};

struct Attribute {
  std::string name;
  Type type = Type::kOpaque;
  bool not_null = false;
  bool unique = false;            // On its own.
  std::string generated_by = {};  // SQL that names the columns which it is computed from, if any.
  bool is_unlisted = false;  // Of a function's result: only its name reaches it, and * does not.
  // Of a function's result: it is an element of the JSON array that is the only argument.
  bool is_element = false;
};

struct Reference {
  std::vector<std::string> columns;
  QualifiedName target;
  std::vector<std::string> target_columns;
  bool enforced = true;  // Not so when NOT VALID, when its triggers are off, or on SQLite.
};

struct Relation {
  enum class Kind { kTable, kView, kMaterializedView, kSystem };

  QualifiedName id;
  std::string label;
  Kind kind = Kind::kTable;
  bool readable = true;
  std::vector<Attribute> columns = {};
  std::vector<Reference> references = {};
  std::vector<QualifiedName> parents = {};  // That it is a partition or a child table of.
  // By INHERITS. Its constraints do not cover their rows, as they do a partition's.
  bool has_child_tables = false;
  // Set if each row is stored with a number: to the column that is that number, or else to "".
  std::optional<std::string> row_id = {};
  bool is_open = false;  // It may have columns that the catalogue does not list.

  sql::Parsed definition = {};               // Of a view.
  std::optional<std::string> reads_as = {};  // A view's owner, unless it is security_invoker.
  // "SELECT WHERE", then the policies, for each Role::policies_of that they apply to.
  std::map<std::string, sql::Parsed> row_filters = {};

  std::optional<std::size_t> Position(std::string_view column) const;
};

struct Function {
  enum class Kind {
    kPure,    // It reads nothing but its arguments.
    kSql,     // It has a body that can be followed.
    kOpaque,  // It may read anything.
  };

  Kind kind = Kind::kOpaque;
  bool is_built_in = false;
  bool is_aggregate = false;
  bool returns_set = false;
  bool returns_row = false;
  bool has_computed_defaults = false;  // A default argument calls a function.
  bool takes_row = false;              // So `t.f` may mean `f(t)`.
  std::vector<Attribute> parameters = {};
  std::size_t min_arguments = 0;
  std::size_t max_arguments = 0;
  // A scalar result is one column with no name. Empty when the arguments decide the columns.
  std::vector<Attribute> results = {};

  sql::Parsed body = {};
  std::optional<std::string> runs_as = {};  // The owner of a SECURITY DEFINER function.
  std::optional<std::vector<std::string>> search_path = {};
  Type element = Type::kOpaque;  // Of the array that it returns.
  bool is_extensions_immutable = false;
  bool is_bound = false;  // Its names were bound when it was made, and are printed as a view's are.
};

struct Role {
  std::string policies_of;  // One role speaks for all those that have the same policies.
  bool is_assumed = false;  // A dump only named it, so its attributes are a guess.
  bool owns_guarded_table = false;
};

struct NamedType {
  Type type = Type::kOpaque;
  bool truncates = false;  // A domain with a length.
  bool runs_code = false;  // A cast to it may call a user's function.
  bool is_scalar = false;
};

struct Semantics;

struct Schema {
  std::optional<Engine> engine;  // A reader must say which: no engine's rules are the default.
  std::string login;
  std::string session_user;  // Which differs once a role is set.
  std::vector<std::string> search_path;
  std::map<QualifiedName, Relation> relations;
  std::map<std::string, QualifiedName> labelled;  // Those that the catalogue has.
  std::map<QualifiedName, std::vector<Function>> functions;
  std::map<QualifiedName, NamedType> types;
  std::set<Type> enumerations;
  // Operators that run a user's code. True when it could be chosen for built-in operands.
  std::map<std::string, bool, std::less<>> user_operators;
  std::map<std::string, std::string> settings;  // That policies, views or functions read.
  std::map<std::string, std::string> formats;   // Settings that decide how values read and print.
  std::map<std::string, Role, std::less<>> roles;

  bool is_newer_than_parser = false;
  bool has_loose_collations = false;  // Under which unlike texts are equal.
  bool has_backslash_escapes = false;
  std::optional<std::string> doubt;  // About every statement.
  std::any parser_state = {};        // What the engine's reader leaves for its Semantics::parse.

  const Semantics& semantics() const;
  sql::Parsed Parse(std::string_view sql) const;  // With the engine's parser.
  std::string_view engine_name() const;
  // Whether two of its values are equal exactly when they print alike.
  bool ComparesAsText(Type type) const { return IsPlain(type) || enumerations.contains(type); }
  // A name as the engine compares it.
  std::string Fold(std::string_view name) const;
  std::vector<std::string> FoldAll(std::vector<std::string> names) const;
  // Takes the catalogue's labels, which do not depend on a subject's search path.
  void AdoptLabels(const Catalogue& catalogue);
  // By a policy's name for it.
  const Relation* FindListed(std::string_view name) const;
  const Relation* Find(const Table& table) const;
  // Those that it is a partition or a child table of, nearest first.
  std::vector<const Relation*> Ancestors(const Relation& table) const;
};

// Looks in `name.schema`, or if that is empty along `path`.
template <typename Entry>
const Entry* FindOnPath(const std::map<QualifiedName, Entry>& entries, const QualifiedName& name,
                        const std::vector<std::string>& path) {
  if (!name.schema.empty()) {
    const auto found = entries.find(name);
    return found == entries.end() ? nullptr : &found->second;
  }
  for (const std::string& schema : path) {
    if (const auto found = entries.find({schema, name.name}); found != entries.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

// Both throw Outage when the catalogue cannot be read.
Schema ReadPostgresSchema(const Database& database, const std::string& subject);
Schema ReadSqliteSchema(const Database& database, const std::string& subject);
ResultSet AskCatalogue(const Database& database, const Query& query);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_SCHEMA_H_
