#include "cli/doctor/other_rows.h"

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <vector>

#include "cli/init/draft.h"
#include "harness/subject_rows.h"

namespace gtest_ctx::doctor {
namespace {

std::string WhereToAddRows(const DatabaseSpec& spec) {
  for (const std::filesystem::path& file : spec.setup) {
    if (file.filename() == init::kSeededRowsFile) return " to " + file.filename().string();
  }
  return spec.setup.empty() ? "" : ", or see 'init --seed-rows'";
}

}  // namespace

void CheckOtherRows(const harness::RecordCopy& copy, CheckLog& log) {
  using enum harness::OthersRows;
  std::vector<std::string> without;
  std::vector<std::string> unknown;
  bool has_others = false;
  for (const OwnedTable& rule : copy.scope->owned) {
    const harness::OthersRows found = harness::FindOthersRows(copy, rule);
    has_others |= found == kSome;
    if (found != kNone && found != kUnknown) continue;
    const Table& table = *copy.everything().catalogue().Find(rule.table);
    (found == kNone ? without : unknown).push_back(table.label);
  }
  if (!without.empty()) {
    log.Warn(
        "tenants",
        fmt::format("no other subject has rows in {}, so no leak from there can show; add some{}",
                    Joined(without), WhereToAddRows(copy.spec)));
  }
  if (!unknown.empty()) {
    log.Skip("tenants", "other subjects' rows cannot be read in " + Joined(unknown));
  }
  if (has_others && without.empty() && unknown.empty()) {
    log.Ok("tenants", "every owned table holds other subjects' rows");
  }
}

}  // namespace gtest_ctx::doctor
