// Follows hidden columns. A block may pass one on as a column of its own. Any other use exposes it:
// the result of whatever reads that block can then depend on it.
#ifndef GTEST_CTX_SCOPE_HIDDEN_H_
#define GTEST_CTX_SCOPE_HIDDEN_H_

#include <map>
#include <optional>
#include <string>

#include "gtest_ctx/scope_policy.h"
#include "scope/form.h"
#include "scope/schema.h"

namespace gtest_ctx::scope {

// For each table, those of its columns that hold hidden values: its own, a parent's or a child's,
// and those that are generated from them.
using HiddenColumns = std::map<const Relation*, std::map<std::string, StoredColumn>>;
HiddenColumns FindHiddenColumns(const Schema& schema, const ScopePolicy& policy);

// Notes that `block` uses the value.
void Expose(const Origin& value, Block& block);
// The same for every column of `source`, which may be the block itself.
void ExposeColumns(const Block& source, Block& block);
// Notes that `var` of `block` holds the value, or is computed from it.
void PassHidden(const Origin& value, Block& block, Var var);

// One that the statement's result can depend on.
std::optional<StoredColumn> HiddenInResult(const Block& statement);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_HIDDEN_H_
