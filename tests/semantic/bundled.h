// The bundled suites on their real databases.
#ifndef GTEST_CTX_TESTS_SEMANTIC_BUNDLED_H_
#define GTEST_CTX_TESTS_SEMANTIC_BUNDLED_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "db/source.h"
#include "gtest_ctx/suite.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

class Bundled {
 public:
  // Loaded once for all tests.
  static const Bundled& Named(const std::string& name) {
    static std::map<std::string, Bundled> loaded;
    return loaded.try_emplace(name, SourcePath("scenarios") / name / "suite.yaml").first->second;
  }

  explicit Bundled(const std::filesystem::path& file)
      : suite_(LoadSuite(file)),
        source_(db::Source::Open(suite_.database, {.clock = suite_.clock})) {}

  const Suite& suite() const { return suite_; }
  const Database& database() const { return source_->Reader({}); }
  std::filesystem::path File(const std::string& name) const {
    return suite_.file.parent_path() / name;
  }

 private:
  Suite suite_;
  std::unique_ptr<db::Source> source_;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SEMANTIC_BUNDLED_H_
