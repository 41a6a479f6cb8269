// Copies of a private database. All are clones, so they have its OIDs.
#ifndef GTEST_CTX_DB_POSTGRES_CLONER_H_
#define GTEST_CTX_DB_POSTGRES_CLONER_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "db/copy.h"
#include "db/postgres/filter.h"
#include "db/postgres/server.h"

namespace gtest_ctx::db::postgres {

// Used by one thread at a time. The arguments must outlive it.
class Cloner {
 public:
  struct Clone {
    std::shared_ptr<PrivateDatabase> database = {};
    bool is_compact = false;
    Doubts doubts = {};
  };

  // Nobody may connect to `original`. `live` has the same rows.
  Cloner(const PrivateDatabase& original, const PrivateDatabase& live, const Catalogue& catalogue)
      : original_(original), live_(live), catalogue_(catalogue) {}

  Clone Make(const Selection& selection);

 private:
  // The original with its filtered tables emptied.
  struct Skeleton {
    std::unique_ptr<PrivateDatabase> database;
    std::vector<std::string> emptied;  // With those that refer to them.
  };

  std::shared_ptr<PrivateDatabase> CloneAndDelete(const std::vector<FilteredTable>& tables) const;
  std::shared_ptr<PrivateDatabase> CloneAndFill(const std::vector<FilteredTable>& tables);
  const Skeleton& SkeletonWithout(const std::vector<std::string>& tables);
  const Doubts& Unfilterable(const RowFilters& filters);

  const PrivateDatabase& original_;
  const PrivateDatabase& live_;
  const Catalogue& catalogue_;
  std::map<std::vector<std::string>, Skeleton> skeletons_;
  std::map<std::map<std::string, bool>, Doubts> unfilterable_;
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_CLONER_H_
