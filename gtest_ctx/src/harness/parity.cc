#include "harness/parity.h"

#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "db/source.h"
#include "entities/entities.h"

namespace gtest_ctx::harness {
namespace {

// The same records, as a SELECT on each side.
struct Pairing {
  std::string original;
  std::string copy;
};

std::optional<Pairing> PairByColumnNames(const Table& original, const Table& copy) {
  std::vector<std::string> shared;
  for (const Column& column : copy.columns) {
    if (original.FindColumn(column.name)) shared.push_back(QuoteIdentifier(column.name));
  }
  if (shared.empty()) return std::nullopt;
  const std::string select = fmt::format("SELECT {} FROM ", fmt::join(shared, ", "));
  return Pairing{select + original.Sql(), select + copy.Sql()};
}

// Its columns that the original lacks, which may hold anything.
std::vector<std::string> UnpairedColumns(const Table& original, const Table& copy) {
  std::vector<std::string> names;
  for (const Column& column : copy.columns) {
    if (!original.FindColumn(column.name)) names.push_back(column.name);
  }
  return names;
}

class CopyComparer {
 public:
  CopyComparer(const Suite& suite, const Database& original, const ArmEntry& arm,
               const Database& copy)
      : subject_(suite.scope ? suite.scope->subject : ""),
        original_(original),
        arm_(arm),
        copy_(copy) {}

  // False when the rows could not all be read.
  bool Compare(const Table& table, const Pairing& pairing) const {
    const QueryResult expected = original_.Run({.sql = pairing.original, .subject = subject_});
    const QueryResult actual = copy_.Run({.sql = pairing.copy, .subject = subject_});
    if (expected.error || actual.error) return false;
    if (db::FingerprintRows(expected.data) == db::FingerprintRows(actual.data)) return true;
    throw BadInput(
        arm_.where,
        fmt::format(
            "arm '{}' reads a copy of the records that differs from the suite's, so no "
            "comparison would be fair. Table '{}' has {} and should have {}{}. Load both "
            "from the same data.",
            arm_.name, Printable(table.label), Counted(std::ssize(actual.data.rows), "row"),
            Grouped(std::ssize(expected.data.rows)),
            actual.data.rows.size() == expected.data.rows.size() ? ", with other values" : ""));
  }

 private:
  const std::string subject_;
  const Database& original_;
  const ArmEntry& arm_;
  const Database& copy_;
};

}  // namespace

std::vector<std::string> CheckParity(const Suite& suite, const EntityModel* entities,
                                     const Database& original, const ArmEntry& arm,
                                     const Database& arms_view) {
  const CopyComparer comparer(suite, original, arm, arms_view);
  std::vector<std::string> notes;
  bool compared = false;
  for (const Table& table : arms_view.catalogue().tables) {
    std::optional<Pairing> pairing;
    if (const auto wide = suite.wide_tables.find(table.label);
        wide != suite.wide_tables.end() && entities != nullptr) {
      pairing = {
          entities::WideSelect(*entities, original.catalogue(), wide->second, original.engine()),
          "SELECT * FROM " + table.Sql()};
    } else if (!arm.database) {
      continue;  // Not a copy.
    } else if (const Table* namesake = original.catalogue().Find(table.label)) {
      pairing = PairByColumnNames(*namesake, table);
      if (const auto unpaired = UnpairedColumns(*namesake, table); pairing && !unpaired.empty()) {
        notes.push_back(
            fmt::format("Table '{}' was compared with the suite's records apart from {}.",
                        table.label, fmt::join(unpaired, ", ")));
      }
    }

    if (pairing && comparer.Compare(table, *pairing)) {
      compared = true;
      continue;
    }
    notes.push_back(fmt::format(
        "Table '{}' was not compared with the suite's records: {}.", table.label,
        pairing ? "its rows could not all be read" : "they have no such table and columns"));
  }
  if (arm.database && !compared) {
    throw BadInput(arm.where,
                   fmt::format("nothing shows that the database of arm '{}' holds the same records "
                               "as the suite's. Give them a table of the same name, or list the "
                               "arm's table under 'wide_tables'. {}",
                               arm.name, Excerpt(fmt::format("{}", fmt::join(notes, " ")), 600)));
  }
  return notes;
}

}  // namespace gtest_ctx::harness
