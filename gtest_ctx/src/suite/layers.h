// A suite's file, over those that it extends.
#ifndef GTEST_CTX_SUITE_LAYERS_H_
#define GTEST_CTX_SUITE_LAYERS_H_

#include <filesystem>
#include <string_view>
#include <vector>

#include "gtest_ctx/config.h"

namespace gtest_ctx::suite {

// Each value keeps its own file, so its paths and its mistakes are that file's.
class Layers {
 public:
  // Also loads the `.env` beside each file. Throws BadInput.
  explicit Layers(const std::filesystem::path& file);

  const std::vector<Config>& all() const { return roots_; }  // The suite's own first.
  const Config& own() const { return roots_.front(); }

  // From the first file that has the key, even with no value.
  Config operator[](std::string_view key) const { return Holder(key)[key]; }
  Config Required(std::string_view key) const { return Holder(key).Required(key); }

  void ThrowIfMistaken() const;

 private:
  const Config& Holder(std::string_view key) const;

  std::vector<Config> roots_;
};

}  // namespace gtest_ctx::suite

#endif  // GTEST_CTX_SUITE_LAYERS_H_
