#include "scope/duckdb/search.h"

#include <cstdint>
#include <limits>

namespace gtest_ctx::scope::duckdb {
namespace {

template <typename AnyTree>
std::vector<AnyTree*> Search(AnyTree& root, const std::function<bool(const Tree&)>& test,
                             std::string_view skip) {
  std::vector<AnyTree*> found;
  for (std::vector<AnyTree*> pending = {&root}; !pending.empty();) {
    AnyTree& node = *pending.back();
    pending.pop_back();
    if (node.is_object() && test(node)) {
      found.push_back(&node);
    } else if (node.is_structured()) {
      for (auto child = node.begin(); child != node.end(); ++child) {
        if (child->is_structured() && (node.is_array() || child.key() != skip)) {
          pending.push_back(&*child);
        }
      }
    }
  }
  return found;
}

}  // namespace

int LocationOf(const Tree& node) {
  const Tree& location = At(node, "query_location");
  const bool is_known = location.is_number_unsigned() &&
                        location.get<std::uint64_t>() < std::numeric_limits<int>::max();
  return is_known ? location.get<int>() : -1;
}

void MoveLocations(Tree& root, const std::function<std::size_t(std::size_t)>& move) {
  for (std::vector<Tree*> pending = {&root}; !pending.empty();) {
    Tree& node = *pending.back();
    pending.pop_back();
    if (const int location = LocationOf(node); location >= 0) {
      node["query_location"] = move(static_cast<std::size_t>(location));
    }
    for (Tree& child : node) {
      if (child.is_structured()) pending.push_back(&child);
    }
  }
}

std::vector<std::string> TextsOf(const Tree& list) {
  std::vector<std::string> texts;
  for (const Tree& text : list) texts.push_back(text.get<std::string>());
  return texts;
}

std::vector<const Tree*> FindNodes(const Tree& root, const std::function<bool(const Tree&)>& test,
                                   std::string_view skip) {
  return Search(root, test, skip);
}

std::vector<Tree*> FindNodes(Tree& root, const std::function<bool(const Tree&)>& test,
                             std::string_view skip) {
  return Search(root, test, skip);
}

std::function<bool(const Tree&)> OfClass(std::string_view name) {
  return [name](const Tree& node) { return TextAt(node, "class") == name; };
}

}  // namespace gtest_ctx::scope::duckdb
