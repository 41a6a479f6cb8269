#ifndef GTEST_CTX_DB_COPY_CACHE_H_
#define GTEST_CTX_DB_COPY_CACHE_H_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "db/source.h"

namespace gtest_ctx::db {

// The copies that were asked for last. One that is in use outlives its place here. Thread-safe.
class CopyCache {
 public:
  // A BadInput from `make` becomes the reason that there is no copy.
  Copy Get(const RowFilters& filters, const std::string& subject,
           const std::vector<std::string>& tables, const std::function<Copy()>& make) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.subject == subject && entry.tables == tables && entry.filters == filters;
    });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
      return found->copy;
    }
    Copy copy;
    try {
      copy = make();
    } catch (const BadInput& error) {
      copy.why_not = std::string("the rows could not be copied: ") + error.what();
    }
    if (entries_.size() == kKept) entries_.pop_back();
    entries_.push_front({filters, subject, tables, copy});
    return copy;
  }

 private:
  static constexpr std::size_t kKept = 16;

  struct Entry {
    RowFilters filters;
    std::string subject;
    std::vector<std::string> tables;
    Copy copy;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  // Latest first.
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_COPY_CACHE_H_
