// Rewrites the tool schemas that providers refuse. Recordings hash a schema as its tool gave it.
#ifndef GTEST_CTX_MODEL_TOOL_SCHEMA_H_
#define GTEST_CTX_MODEL_TOOL_SCHEMA_H_

#include "base/json.h"

namespace gtest_ctx::model {

// Any server may be a proxy for another, so the common rules serve all that can share them.
enum class SchemaRules { kCommon, kGemini };

// Allows every call that `schema` does. A rule that had to go is told in a description instead.
// REQUIRES: `schema` is an object.
Json SentSchema(Json schema, SchemaRules rules);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_TOOL_SCHEMA_H_
