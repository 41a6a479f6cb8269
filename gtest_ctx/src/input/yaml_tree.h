// A YAML file as a tree of text, with aliases and merge keys resolved.
#ifndef GTEST_CTX_INPUT_YAML_TREE_H_
#define GTEST_CTX_INPUT_YAML_TREE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::input {

inline constexpr std::size_t kMaxYamlBytes = std::size_t{64} << 20U;
inline constexpr int kMaxYamlDepth = 100;
// These two count what an alias stands for each time that it is used.
inline constexpr std::int64_t kMaxYamlValues = 10'000'000;
inline constexpr std::int64_t kMaxYamlExpandedBytes = std::int64_t{512} << 20U;

struct YamlNode {
  enum class Kind { kNull, kScalar, kList, kMap };
  struct Child {
    std::string key;  // Empty in a list.
    int line = 0;
    // Shared, so that keeping an arm's options does not keep all the scenarios beside them.
    std::shared_ptr<const YamlNode> node = {};
  };

  Kind kind = Kind::kNull;
  std::string text = {};  // As typed, even for `null` and `~`.
  bool plain = false;     // Neither quoted nor tagged.
  std::vector<Child> children = {};
};

struct YamlMistake {
  int line = 0;
  std::string problem;
};

struct YamlTree {
  YamlNode::Child root;
  std::vector<YamlMistake> mistakes;  // Those that leave the rest readable, such as a repeated key.
};

// Throws BadInput for what is malformed or past the limits.
YamlTree ParseYaml(std::string_view text, const std::string& file);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_YAML_TREE_H_
