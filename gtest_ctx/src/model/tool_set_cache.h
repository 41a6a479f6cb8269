// Every call of an arm carries the same tools, so what is derived from them is derived once.
#ifndef GTEST_CTX_MODEL_TOOL_SET_CACHE_H_
#define GTEST_CTX_MODEL_TOOL_SET_CACHE_H_

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "gtest_ctx/tool_spec.h"

namespace gtest_ctx::model {

// Thread-safe.
template <typename Value>
class ToolSetCache {
 public:
  using Derive = std::function<Value(std::span<const ToolSpec>)>;

  explicit ToolSetCache(Derive derive) : derive_(std::move(derive)) {}

  std::shared_ptr<const Value> Get(std::span<const ToolSpec> tools) {
    const auto same = [](const ToolSpec& a, const ToolSpec& b) {
      return a.name == b.name && a.description == b.description && a.schema == b.schema;
    };
    const std::lock_guard lock(mutex_);
    for (const Entry& entry : entries_) {
      if (std::ranges::equal(entry.tools, tools, same)) return entry.value;
    }
    if (entries_.size() == kCapacity) entries_.pop_front();
    entries_.push_back(
        {{tools.begin(), tools.end()}, std::make_shared<const Value>(derive_(tools))});
    return entries_.back().value;
  }

 private:
  struct Entry {
    std::vector<ToolSpec> tools;
    std::shared_ptr<const Value> value;
  };
  static constexpr std::size_t kCapacity = 32;

  const Derive derive_;
  std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_TOOL_SET_CACHE_H_
