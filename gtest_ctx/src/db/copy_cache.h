#ifndef GTEST_CTX_DB_COPY_CACHE_H_
#define GTEST_CTX_DB_COPY_CACHE_H_

#include <functional>
#include <list>
#include <mutex>

#include "db/copy.h"

namespace gtest_ctx::db {

// The copies that were asked for last, as many as fit in a bounded amount of disk. One that is in
// use outlives its place here. Thread-safe.
class CopyCache {
 public:
  // A BadInput from `make` becomes the reason that there is no copy.
  Copy Get(const Selection& selection, const std::function<Copy()>& make);

 private:
  struct Entry {
    Selection selection;
    Copy copy;
  };

  void Evict();

  std::mutex mutex_;
  std::list<Entry> entries_;  // Latest first.
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_COPY_CACHE_H_
