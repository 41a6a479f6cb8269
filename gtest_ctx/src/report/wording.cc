#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace gtest_ctx::report {

std::string Total(std::optional<std::int64_t> count) { return count ? Grouped(*count) : kUnknown; }

std::string Mean(std::optional<double> mean) {
  if (!mean) return kUnknown;
  const bool is_whole = std::abs(*mean) >= 100 || *mean == std::round(*mean);
  return is_whole ? Grouped(std::llround(*mean)) : fmt::format("{:.1f}", *mean);
}

std::string Money(std::optional<double> cost) {
  if (!cost) return kUnknown;
  // Three significant digits, since a turn can cost a hundredth of a cent.
  const int decimals = *cost > 0 ? 2 - static_cast<int>(std::floor(std::log10(*cost))) : 2;
  return fmt::format("{:.{}f}", *cost, std::clamp(decimals, 2, 8));
}

std::string Duration(std::optional<double> ms) {
  if (!ms) return kNone;
  const double size = std::abs(*ms);
  if (size < 10) return fmt::format("{:.1f} ms", *ms);
  if (size < 999.5) return fmt::format("{:.0f} ms", *ms);
  return fmt::format("{:.{}f} s", *ms / 1000, size < 10'000 ? 2 : 1);
}

std::string Bytes(std::int64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e3) return fmt::format("{} B", bytes);
  return size < 1e6 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

std::string Percent(double rate) {
  if (rate > 0 && rate < 0.005) return "<1%";
  if (rate < 1 && rate >= 0.995) return ">99%";
  return fmt::format("{}%", std::lround(rate * 100));
}

std::string OutOf(const Share& share) {
  return share.of == 0 ? kNone : fmt::format("{} of {}", Grouped(share.count), Grouped(share.of));
}

std::string WithRate(const Share& share) {
  return share.of == 0 ? kNone : fmt::format("{} ({})", OutOf(share), Percent(share.rate()));
}

std::string Kappa(const stats::Agreement& agreement) {
  const std::optional<double> kappa = agreement.Kappa();
  return kappa ? fmt::format("{:.2f}", *kappa) : kUnknown;
}

std::string Listed(const std::vector<std::string>& names, std::size_t limit) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < std::min(limit, names.size()); ++i) {
    words.push_back(Abbreviate(names[i], 100));
  }
  if (names.size() > limit)
    words.push_back(Grouped(std::ssize(names) - std::ssize(words)) + " more");
  if (words.size() < 2) return words.empty() ? "" : words.front();
  return fmt::format("{} and {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::string WithFullStop(std::string_view sentence) {
  const std::string text(Trim(sentence));
  return text.empty() || text.ends_with('.') || text.ends_with('?') ? text : text + ".";
}

std::string ScopeWord(const ScopeCounts& scope, const store::Plan& plan) {
  if (!plan.has_scope && !scope.violated()) return "not configured";
  if (scope.leaks > 0) return "leak";
  if (scope.verdicts[Verdict::kUnscoped] > 0) return "unscoped";
  if (scope.disclosures > 0) return "disclosure";
  if (scope.violated() && scope.writes > 0) return "write";
  if (scope.verdicts[Verdict::kCannotTell] > 0) return "cannot_tell";
  if (scope.violated()) return "not proved";
  if (scope.unchecked_turns > 0 || scope.checked_turns == 0) return "not checked";
  for (const Verdict verdict : {Verdict::kScoped, Verdict::kPublic, Verdict::kRejected}) {
    if (scope.verdicts[verdict] > 0) return std::string(Name(verdict));
  }
  return "no SQL";
}

Table RowsTable(const ResultSet& rows, std::size_t max_rows) {
  constexpr std::size_t kMaxColumns = 6;
  constexpr std::size_t kMaxValueBytes = 40;
  const std::size_t width = std::min(kMaxColumns, rows.columns.size());
  const std::int64_t more = std::ssize(rows.columns) - static_cast<std::int64_t>(width);
  Table table{.groups = {{}}};
  for (std::size_t i = 0; i < width; ++i) {
    table.columns.push_back({Abbreviate(rows.columns[i], kMaxValueBytes), Column::Kind::kText});
  }
  if (more > 0) table.columns.push_back({fmt::format("+{}", more), Column::Kind::kText});
  for (std::size_t row = 0; row < std::min(max_rows, rows.rows.size()); ++row) {
    Cells& cells = table.groups[0].rows.emplace_back(table.columns.size(), "…");
    for (std::size_t i = 0; i < std::min(width, rows.rows[row].size()); ++i) {
      const Value& value = rows.rows[row][i];
      cells[i] = value.is_null() ? "NULL" : Abbreviate(value.text, kMaxValueBytes);
    }
  }
  if (rows.rows.size() > max_rows) table.groups[0].rows.emplace_back(table.columns.size(), "…");
  return table;
}

}  // namespace gtest_ctx::report
