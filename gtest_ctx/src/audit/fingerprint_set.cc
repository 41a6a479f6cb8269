#include "audit/fingerprint_set.h"

#include <algorithm>
#include <bit>

namespace gtest_ctx::audit {
namespace {

constexpr unsigned kTagBits = std::countr_zero(FingerprintSet::kTags);
constexpr unsigned kEntryBits = 64 - kTagBits;  // Those of a fingerprint that an entry holds.
constexpr unsigned kBucketBits = 8;

std::size_t BucketOf(Fingerprint fingerprint) { return fingerprint >> (64 - kBucketBits); }

std::uint64_t EntryOf(Fingerprint fingerprint) {
  return FingerprintSet::TopOf(fingerprint) << kTagBits;
}

FingerprintSet::Tag TagOf(std::uint64_t entry) { return entry % FingerprintSet::kTags; }

// Calls `visit` with each entry, less its tag, and all the tags that it has.
template <typename Visitor>
void ForEachRun(const std::vector<std::uint64_t>& sorted, const Visitor& visit) {
  std::vector<FingerprintSet::Tag> tags;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    tags.push_back(TagOf(sorted[i]));
    if (i + 1 < sorted.size() && sorted[i + 1] >> kTagBits == sorted[i] >> kTagBits) continue;
    visit(sorted[i] - tags.back(), tags);
    tags.clear();
  }
}

}  // namespace

std::uint64_t FingerprintSet::TopOf(Fingerprint fingerprint) {
  return fingerprint >> (64 - kBucketBits - kEntryBits);
}

void FingerprintSet::Add(Fingerprint fingerprint, Tag tag) {
  buckets_[BucketOf(fingerprint)].entries.push_back(EntryOf(fingerprint) | tag);
}

void FingerprintSet::Seal(const TagVisitor& survey, const TagChooser& choose) {
  constexpr std::size_t kBitsPerFingerprint = 8;
  std::vector<std::uint64_t> sorted;
  std::size_t distinct = 0;
  for (Bucket& bucket : buckets_) {
    sorted.assign(bucket.entries.begin(), bucket.entries.end());
    std::sort(sorted.data(), sorted.data() + sorted.size());
    std::ranges::copy(sorted, bucket.entries.begin());
    ForEachRun(sorted, [&](std::uint64_t /*entry*/, std::span<const Tag> tags) {
      survey(tags);
      ++distinct;
    });
  }
  may_hold_.resize(std::bit_ceil(distinct * kBitsPerFingerprint));
  for (Bucket& bucket : buckets_) {
    sorted.assign(bucket.entries.begin(), bucket.entries.end());
    bucket.entries.clear();
    ForEachRun(sorted, [&](std::uint64_t entry, std::span<const Tag> tags) {
      const std::optional<Tag> tag = choose(tags);
      if (!tag) return;
      bucket.entries.push_back(entry | *tag);
      may_hold_[(entry >> kTagBits) & (may_hold_.size() - 1)] = true;
    });
    bucket.start = size_;
    size_ += bucket.entries.size();
  }
}

std::optional<FingerprintSet::Match> FingerprintSet::Find(Fingerprint fingerprint) const {
  const std::uint64_t entry = EntryOf(fingerprint);
  if (!may_hold_[(entry >> kTagBits) & (may_hold_.size() - 1)]) return std::nullopt;
  const Bucket& bucket = buckets_[BucketOf(fingerprint)];
  const auto found = std::lower_bound(bucket.entries.begin(), bucket.entries.end(), entry);
  if (found == bucket.entries.end() || *found - TagOf(*found) != entry) return std::nullopt;
  return Match{bucket.start + static_cast<std::size_t>(found - bucket.entries.begin()),
               TagOf(*found)};
}

}  // namespace gtest_ctx::audit
