// Entity models and databases made from text.
#ifndef GTEST_CTX_TESTS_ENTITIES_SAMPLES_H_
#define GTEST_CTX_TESTS_ENTITIES_SAMPLES_H_

#include <memory>
#include <string>
#include <vector>

#include "db/source.h"
#include "entities/entities.h"
#include "gtest_ctx/tool.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::entities {

inline EntityModel ModelOf(const std::string& yaml) {
  const test::ScratchFolder folder;
  return Load(folder.Write("entities.yaml", yaml));
}

inline std::unique_ptr<db::Source> SourceOf(Engine engine, const std::string& sql,
                                            const db::SourceOptions& options = {}) {
  const test::ScratchFolder folder;
  DatabaseSpec spec;
  spec.engine = engine;
  spec.setup = {folder.Write("setup.sql", sql)};
  return db::Source::Open(spec, options);
}

}  // namespace gtest_ctx::entities

#endif  // GTEST_CTX_TESTS_ENTITIES_SAMPLES_H_
