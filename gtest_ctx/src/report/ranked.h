#ifndef GTEST_CTX_REPORT_RANKED_H_
#define GTEST_CTX_REPORT_RANKED_H_

#include <functional>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

namespace gtest_ctx::report {

// The items by rising rank, and otherwise in the order given. Newer Clangs warn inside
// libstdc++ 12's std::stable_sort.
template <typename Item, typename RankOf>
std::vector<Item> Ranked(std::vector<Item> items, RankOf rank_of) {
  std::multimap<std::decay_t<std::invoke_result_t<RankOf, const Item&>>, Item> ordered;
  for (Item& item : items) {
    const auto rank = std::invoke(rank_of, item);
    ordered.emplace(rank, std::move(item));
  }
  items.clear();
  for (auto& [rank, item] : ordered) items.push_back(std::move(item));
  return items;
}

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_RANKED_H_
