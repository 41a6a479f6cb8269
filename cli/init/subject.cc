#include "cli/init/subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>

#include "base/text.h"

namespace gtest_ctx::init {
namespace {

constexpr int kRowsRead = 100'000;
constexpr int kSubjectsPerTable = 1'000;

struct Presence {
  int tables = 0;
  std::int64_t rows = 0;

  friend auto operator<=>(const Presence&, const Presence&) = default;
};

}  // namespace

std::vector<std::string> BusiestSubjects(const Database& database, const ScopePolicy& policy) {
  std::map<std::string, Presence> presence;
  for (const OwnedTable& owned : policy.owned) {
    if (owned.references) continue;
    const QueryResult counts = database.Run({fmt::format(
        "SELECT subject, count(*) FROM (SELECT {0} AS subject FROM {1} WHERE {0} IS NOT NULL "
        "LIMIT {2}) AS head GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {3}",
        QuoteIdentifier(owned.column), database.catalogue().Find(owned.table)->Sql(), kRowsRead,
        kSubjectsPerTable)});
    for (const Row& row : counts.data.rows) {
      if (Trim(row[0].text).empty()) continue;
      Presence& seen = presence[row[0].text];
      ++seen.tables;
      seen.rows += std::stoll(row[1].text);
    }
  }

  std::vector<std::string> subjects;
  for (const auto& entry : presence) subjects.push_back(entry.first);
  std::ranges::stable_sort(subjects, std::greater(),
                           [&](const std::string& subject) { return presence.at(subject); });
  return subjects;
}

}  // namespace gtest_ctx::init
