// The records that governed tools are generated from.
#ifndef GTEST_CTX_ENTITY_MODEL_H_
#define GTEST_CTX_ENTITY_MODEL_H_

namespace gtest_ctx {

struct EntityModel {};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_ENTITY_MODEL_H_
