// Loads, checks and derives the entity model (gtest_ctx/entity_model.h).
#ifndef GTEST_CTX_ENTITIES_ENTITIES_H_
#define GTEST_CTX_ENTITIES_ENTITIES_H_

#include <filesystem>
#include <string>

#include "gtest_ctx/database.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::entities {

// Throws BadInput, listing every mistake in the file.
EntityModel Load(const std::filesystem::path& file);

// Throws BadInput, listing each table, column or type in which the two disagree.
void Check(const EntityModel& model, const Catalogue& catalogue);

// For a suite without `entities`. Holds no subject's values.
EntityModel Derive(const Database& database, const ScopePolicy* scope);

// A SELECT of the entity's fields joined to those of the entities that it refers to, in a wide
// table's types. It makes that table, and later shows whether a copy still holds the same records.
std::string WideSelect(const EntityModel& model, const Catalogue& catalogue,
                       const std::string& entity, Engine engine);

}  // namespace gtest_ctx::entities

#endif  // GTEST_CTX_ENTITIES_ENTITIES_H_
