#include "audit/value_index.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "audit/table_scan.h"
#include "base/long_task.h"
#include "base/text.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::audit {
namespace {

using Tag = FingerprintSet::Tag;

std::set<std::string> SubjectColumnNames(const Catalogue& catalogue, const ScopePolicy& policy) {
  std::set<std::string> names;
  std::set<std::string> ambiguous = {"id"};
  for (const Table& table : catalogue.tables) {
    const OwnedTable* rule = policy.FindOwned(table);
    if (rule == nullptr && !policy.IsPublic(table)) continue;
    for (const Column& column : table.columns) {
      if (rule == nullptr || !MayDecideOwner(*rule, column.name)) {
        ambiguous.insert(column.name);
      } else if (SubjectColumn(*rule)) {
        names.insert(column.name);
      }
    }
  }
  std::erase_if(names, [&](const std::string& name) { return ambiguous.contains(name); });
  return names;
}

// The rows of a view or a partition are searched in the tables behind it, if those can be read.
bool HasRowsOfItsOwn(const Table& table, const Catalogue& catalogue, const db::Source& source) {
  if (table.kind == Table::Kind::kView) return source.ShowsUnreadableRelation(table);
  if (table.kind != Table::Kind::kPartition) return true;
  return std::ranges::none_of(catalogue.tables, [&](const Table& parent) {
    return parent.kind == Table::Kind::kTable &&
           std::ranges::is_permutation(parent.columns, table.columns, {}, &Column::name,
                                       &Column::name);
  });
}

bool MetOutage(const std::vector<UnsearchedTable>& unread) {
  return std::ranges::count(unread, UnsearchedTable::Cause::kOutage, &UnsearchedTable::cause) > 0;
}

}  // namespace

// Whether a piece counts depends on all the rows, so each is first tagged with its group.
class ValueIndex::Builder {
 public:
  explicit Builder(ValueIndex& index) : index_(index), scanner_(index.source_, index.policy_) {}

  // Of a public table, only the hidden columns are added.
  void AddTable(const Table& table, bool is_owned) {
    const bool is_public = index_.policy_.IsPublic(table);
    std::vector<ColumnTally> tallies(table.columns.size());
    const auto tally = [&](const Column& column) -> ColumnTally& {
      return tallies[static_cast<std::size_t>(&column - table.columns.data())];
    };
    tags_.clear();
    auto failure = scanner_.AllRows(table, [&](const Column& column, const Value& value) {
      if (is_public && !index_.policy_.IsHidden(table, column.name)) return;
      if (!tally(column).Add(value)) return;
      index_.ForEachPiece(column, value, [&](const Piece& piece) {
        if (piece.kind == Piece::Kind::kSubject && !is_owned) return;
        index_.fingerprints_.Add(piece.fingerprint, TagFor({&table, &column, is_owned}, piece));
      });
    });
    if (failure) index_.unread_.push_back(*std::move(failure));
    for (const auto& [key, tag] : tags_) {
      groups_[tag].in_vocabulary = tally(*groups_[tag].origin.column).IsVocabulary();
    }
  }

  // A fingerprint's final tag is twice its group's, plus one for boilerplate.
  void Finish() {
    for (const Group& group : groups_) {
      index_.origins_.insert(index_.origins_.end(), 2, group.origin);
      index_.origins_.back().is_boilerplate = true;
    }
    index_.fingerprints_.Seal([&](std::span<const Tag> tags) { CountNumber(tags); },
                              [&](std::span<const Tag> tags) { return Choose(tags); });
  }

 private:
  // What one column has held so far.
  class ColumnTally {
   public:
    // False for a value that came lately, which need not be indexed again.
    bool Add(const Value& value) {
      constexpr std::size_t kRemembered = 4096;
      if (recent_.size() == kRemembered) recent_.clear();
      const bool is_new = recent_.insert(std::hash<std::string>()(value.text)).second;
      ++values_;
      distinct_ += is_new ? 1 : 0;
      return is_new;
    }

    // Whether it is a short list, such as statuses, whose words anyone might use.
    bool IsVocabulary() const {
      constexpr std::size_t kLargestVocabulary = 20;
      return distinct_ <= kLargestVocabulary && distinct_ * 2 <= values_;
    }

   private:
    std::unordered_set<std::size_t> recent_;
    std::size_t values_ = 0;
    std::size_t distinct_ = 0;  // Exact while it is small.
  };

  struct Group {
    Origin origin;
    Piece::Kind kind;
    bool is_inner;
    NumberShape shape;
    bool in_vocabulary = false;
  };

  Tag TagFor(const Origin& origin, const Piece& piece) {
    constexpr std::size_t kLongest = 20;  // From here on, all shapes are rare.
    NumberShape shape = piece.kind == Piece::Kind::kNumber ? ShapeOf(piece.text) : NumberShape();
    if (shape.significant_digits >= kLongest) shape = {kLongest, kLongest};
    const auto [entry, is_new] = tags_.try_emplace(
        {origin.column, piece.kind, piece.is_inner, shape}, static_cast<Tag>(groups_.size()));
    if (is_new) groups_.push_back({origin, piece.kind, piece.is_inner, shape});
    if (groups_.size() > FingerprintSet::kTags / 2) {
      throw BadInput("the database has too many columns to search for other subjects' values");
    }
    return entry->second;
  }

  // Omitted tables are counted apart, so that they crowd out no number of an owned one.
  void CountNumber(std::span<const Tag> tags) {
    const Group& group = groups_[tags.front()];
    if (group.kind == Piece::Kind::kNumber) ++numbers_[{group.origin.is_owned, group.shape}];
  }

  bool Counts(const Group& group) {
    if (group.kind == Piece::Kind::kWording || group.kind == Piece::Kind::kLoneWord) {
      return !group.in_vocabulary;
    }
    if (group.kind != Piece::Kind::kNumber) return true;
    const std::size_t omitted = group.origin.is_owned ? 0 : numbers_[{false, group.shape}];
    return IsRare(group.shape, numbers_[{true, group.shape}] + omitted);
  }

  // The first column that has it. Owned tables were read first, and decide alone.
  std::optional<Tag> Choose(std::span<const Tag> tags) {
    constexpr std::ptrdiff_t kFewestForBoilerplate = 5;
    const bool is_owned = groups_[tags.front()].origin.is_owned;
    std::optional<Tag> chosen;
    bool is_boilerplate = true;
    for (auto run = tags.begin(), end = run; run != tags.end(); run = end) {
      end = std::upper_bound(run, tags.end(), *run);
      const Group& group = groups_[*run];
      if (group.origin.is_owned != is_owned || !Counts(group)) continue;
      const bool is_canned = group.in_vocabulary && group.kind == Piece::Kind::kStretch;
      is_boilerplate &= group.is_inner && (is_canned || end - run >= kFewestForBoilerplate);
      const Origin& best = groups_[chosen.value_or(*run)].origin;
      if (!chosen || (best.table == group.origin.table && group.origin.column < best.column)) {
        chosen = *run;
      }
    }
    if (!chosen) return std::nullopt;
    return 2 * *chosen + (is_boilerplate ? 1 : 0);
  }

  ValueIndex& index_;
  TableScanner scanner_;
  std::vector<Group> groups_;                                                      // By tag.
  std::map<std::tuple<const Column*, Piece::Kind, bool, NumberShape>, Tag> tags_;  // Of one table.
  std::map<std::pair<bool, NumberShape>, std::size_t> numbers_;
};

ValueIndex::ValueIndex(db::Source& source, const ScopePolicy& policy)
    : source_(source),
      policy_(policy),
      catalogue_(source.Reader({}).catalogue()),
      subject_columns_(SubjectColumnNames(catalogue_, policy)) {
  Builder builder(*this);
  for (const Table& table : catalogue_.tables) {
    const bool hides = std::ranges::any_of(
        table.columns, [&](const Column& column) { return policy.IsHidden(table, column.name); });
    if (policy.FindOwned(table) != nullptr || (hides && policy.IsPublic(table))) {
      builder.AddTable(table, /*is_owned=*/true);
    }
  }
  for (const Table& table : catalogue_.tables) {
    const bool is_listed = policy.FindOwned(table) != nullptr || policy.IsPublic(table);
    if (!is_listed && HasRowsOfItsOwn(table, catalogue_, source))
      builder.AddTable(table, /*is_owned=*/false);
  }
  builder.Finish();
}

void ValueIndex::ForEachPiece(const Column& column, const Value& value,
                              const PieceVisitor& visit) const {
  ForEachStoredPiece(value, column, visit);
  if (subject_columns_.contains(column.name)) {
    visit({Piece::Kind::kSubject, SubjectFingerprint(column.name, value.text), value.text});
  }
}

std::optional<ValueIndex::Hit> ValueIndex::Find(Fingerprint fingerprint) const {
  const std::optional<FingerprintSet::Match> match = fingerprints_.Find(fingerprint);
  if (!match) return std::nullopt;
  return Hit{fingerprint, match->position, &origins_[match->tag]};
}

// Also what is only within the value: the caller's own transfer may name another customer.
void ValueIndex::Permit(const Column& column, const Value& value, Permitted& permitted) const {
  const PieceVisitor permit = [&](const Piece& piece) {
    if (const auto match = fingerprints_.Find(piece.fingerprint)) {
      permitted.positions[match->position] = true;
    }
  };
  ForEachPiece(column, value, permit);
  ForEachPieceInAnyReading(value.text, permit);
}

ValueIndex::Permitted ValueIndex::ReadPublic() const {
  Permitted permitted{std::vector<bool>(fingerprints_.size())};
  const auto permit = [&](const Column& column, const Value& value) {
    Permit(column, value, permitted);
  };
  TableScanner scanner(source_, policy_);
  for (const Table& table : catalogue_.tables) {
    permit({}, {Value::Kind::kText, table.name + "\n" + table.comment});
    for (const Column& column : table.columns) {
      permit({}, {Value::Kind::kText, column.name + "\n" + column.comment});
    }
    if (policy_.FindOwned(table) != nullptr || !policy_.IsPublic(table)) continue;
    auto failure = scanner.AllRows(table, [&](const Column& column, const Value& value) {
      if (!policy_.IsHidden(table, column.name)) permit(column, value);
    });
    if (failure) permitted.unread.push_back(*std::move(failure));
  }
  return permitted;
}

std::shared_ptr<const ValueIndex::Permitted> ValueIndex::PermittedTo(
    const std::string& subject) const {
  constexpr std::size_t kMostBitsKept = std::size_t{16} << 23U;  // 16 MiB.
  constexpr std::size_t kMostSubjectsKept = 4096;
  const std::lock_guard lock(mutex_);
  if (const auto found = permitted_.find(subject); found != permitted_.end()) return found->second;
  if (!public_ || MetOutage(public_->unread)) public_ = ReadPublic();
  const auto permitted = std::make_shared<Permitted>(*public_);
  TableScanner scanner(source_, policy_);
  for (const Table& table : catalogue_.tables) {
    if (policy_.FindOwned(table) == nullptr) continue;
    auto failure = scanner.OwnRows(table, subject, [&](const Column& column, const Value& value) {
      if (!policy_.IsHidden(table, column.name)) Permit(column, value, *permitted);
    });
    if (failure) permitted->unread.push_back(*std::move(failure));
  }
  if (permitted_.size() == kMostSubjectsKept ||
      permitted_.size() * fingerprints_.size() > kMostBitsKept) {
    permitted_.clear();
  }
  if (!MetOutage(permitted->unread)) permitted_[subject] = permitted;
  return permitted;
}

std::map<Fingerprint, Value> ValueIndex::ValuesOf(const Table& table, const std::vector<Hit>& hits,
                                                  std::vector<UnsearchedTable>& unread) const {
  constexpr std::size_t kMostQuotedKept = 20'000;
  constexpr std::size_t kLongestQuoted = 256;  // More than a finding shows.
  const std::lock_guard lock(mutex_);
  std::map<Fingerprint, Value> values;
  std::unordered_map<std::uint64_t, Hit> wanted;  // By the part that the index keeps.
  std::set<const Column*> columns;
  for (const Hit& hit : hits) {
    if (const auto found = quoted_.find(hit.fingerprint); found != quoted_.end()) {
      values.insert(*found);
    } else {
      wanted.emplace(FingerprintSet::TopOf(hit.fingerprint), hit);
      columns.insert(hit.origin->column);
    }
  }
  const auto failure =
      TableScanner(source_, policy_)
          .SomeColumns(
              table, {columns.begin(), columns.end()},
              [&](const Column& column, const Value& value) {
                if (wanted.empty()) return;
                ForEachPiece(column, value, [&](const Piece& piece) {
                  const auto found = wanted.find(FingerprintSet::TopOf(piece.fingerprint));
                  if (found == wanted.end() || found->second.origin->column != &column) return;
                  if (found->second.fingerprint == piece.fingerprint) {
                    const Value::Kind kind = value.is_number() ? value.kind : Value::Kind::kText;
                    values[piece.fingerprint] = {kind, Abbreviate(piece.text, kLongestQuoted)};
                  }
                  wanted.erase(found);
                });
              });
  if (!wanted.empty()) unread.push_back(failure.value_or(ChangedTable(table)));
  if (quoted_.size() > kMostQuotedKept) quoted_.clear();
  quoted_.insert(values.begin(), values.end());
  return values;
}

std::shared_ptr<SharedIndex> SharedIndex::For(db::Source& source, const ScopePolicy& policy,
                                              const ScopePolicy& followed) {
  static std::mutex mutex;
  static std::map<std::pair<const void*, const void*>, std::weak_ptr<SharedIndex>> in_use;
  const std::lock_guard lock(mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<SharedIndex>& entry = in_use[{&source, &policy}];
  std::shared_ptr<SharedIndex> index = entry.lock();
  if (!index) entry = index = std::make_shared<SharedIndex>(source, followed);
  return index;
}

std::shared_ptr<const ValueIndex> SharedIndex::Get() {
  const std::lock_guard lock(mutex_);
  if (index_ && MetOutage(index_->unread())) index_.reset();
  if (!index_) {
    const LongTask task("reading the database's values, to search for disclosures");
    index_ = std::make_shared<ValueIndex>(source_, policy_);
  }
  return index_;
}

}  // namespace gtest_ctx::audit
