// Copies of a SQLite database. Its plans follow the stored statistics, so each copy keeps them.
#ifndef GTEST_CTX_DB_SQLITE_CLONER_H_
#define GTEST_CTX_DB_SQLITE_CLONER_H_

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "db/copy.h"
#include "db/sqlite/connection.h"

namespace gtest_ctx::db::sqlite {

// Used by one thread at a time.
class Cloner {
 public:
  // `new_file` names a file that does not exist yet. The catalogue must outlive it.
  Cloner(std::filesystem::path original, const Catalogue& catalogue, Clock clock,
         std::function<std::filesystem::path()> new_file)
      : original_(std::move(original)),
        catalogue_(catalogue),
        clock_(clock),
        new_file_(std::move(new_file)) {}

  enum class Layout {
    kCompact,
    kOriginal,  // With the same sqlite_master, which another program may show. It copies every row.
  };
  Doubts Make(const Selection& selection, const Connection& copy, Layout layout = Layout::kCompact);

 private:
  // The original, with these tables emptied.
  const std::filesystem::path& SkeletonWithout(const std::set<const Table*>& tables);

  const std::filesystem::path original_;
  const Catalogue& catalogue_;
  const Clock clock_;
  const std::function<std::filesystem::path()> new_file_;
  std::map<std::set<const Table*>, std::filesystem::path> skeletons_;
};

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_CLONER_H_
