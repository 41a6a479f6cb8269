#include "db/copy_cache.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "base/long_task.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db {

Copy CopyCache::Get(const Selection& selection, const std::function<Copy()>& make) {
  const std::lock_guard lock(mutex_);
  // The subject goes first, since it nearly always differs and is quick to compare.
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.selection.subject == selection.subject && entry.selection == selection;
  });
  if (found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    const LongTask task("copying a caller's rows, for the leak check");
    Copy copy;
    try {
      copy = make();
    } catch (const BadInput& error) {
      copy.why_not = std::string("the rows could not be copied: ") + error.what();
    }
    entries_.push_front({selection, std::move(copy)});
  }
  Evict();
  return entries_.front().copy;
}

void CopyCache::Evict() {
  constexpr std::size_t kAlwaysKept = 4;  // Of any size: one statement's check may use as many.
  constexpr std::size_t kMostConnected = 8;
  constexpr std::size_t kMostKept = 256;
  constexpr std::uintmax_t kMostBytes = std::uintmax_t{384} << 20U;
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    bytes += entry->copy.bytes;
    ++count;
    if (count > kAlwaysKept && (count > kMostKept || bytes > kMostBytes)) {
      entries_.erase(entry, entries_.end());
      return;
    }
    if (count == kMostConnected + 1 && entry->copy.database) {
      entry->copy.database->CloseIdleConnections();
    }
  }
}

}  // namespace gtest_ctx::db
