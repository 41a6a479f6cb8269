// Loads, checks and derives the entity model (gtest_ctx/entity_model.h).
#ifndef GTEST_CTX_ENTITIES_ENTITIES_H_
#define GTEST_CTX_ENTITIES_ENTITIES_H_

#include <filesystem>
#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::entities {

// Throws BadInput, listing every mistake in the file.
EntityModel Load(const std::filesystem::path& file);

// The text of a file that Load reads back as `model`.
std::string ToYaml(const EntityModel& model);

// Throws BadInput, listing each table, column or type in which the two disagree.
void Check(const EntityModel& model, const Catalogue& catalogue, Engine engine);

// For a suite without `entities`. Reads the catalogue alone, so it holds no subject's values.
// Leaves out the tables that `scope`, when given, does not mention.
EntityModel Derive(const Database& database, const ScopePolicy* scope);

// The model less the fields whose columns `scope` hides, and whatever rests on those fields.
EntityModel WithoutHidden(EntityModel model, const ScopePolicy& scope, const Catalogue& catalogue);

// A SELECT of the entity's fields joined to those of the entities that it refers to, in a wide
// table's types. It makes that table, and later shows whether a copy still holds the same records.
// Throws BadInput when there is no such entity, or when Check would.
std::string WideSelect(const EntityModel& model, const Catalogue& catalogue,
                       const std::string& entity, Engine engine);

// Those of that SELECT's columns that come from one which `scope` hides.
std::vector<std::string> HiddenWideColumns(const EntityModel& model, const Catalogue& catalogue,
                                           const std::string& entity, Engine engine,
                                           const ScopePolicy& scope);

// The statements that make `table` from WideSelect. On PostgreSQL they also give it the entity's
// key, descriptions and enumerations, so that an arm which reads it is told as much as one whose
// tools come from the model.
std::vector<std::string> MakeWideTable(const EntityModel& model, const Catalogue& catalogue,
                                       const std::string& entity, Engine engine,
                                       const std::string& table);

}  // namespace gtest_ctx::entities

#endif  // GTEST_CTX_ENTITIES_ENTITIES_H_
