// Millions of fingerprints in nine or ten bytes each, with a tag on every one.
#ifndef GTEST_CTX_AUDIT_FINGERPRINT_SET_H_
#define GTEST_CTX_AUDIT_FINGERPRINT_SET_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "audit/distinctive_values.h"

namespace gtest_ctx::audit {

// Filled, then sealed, then read from any thread. It keeps only the top of each fingerprint, so a
// match is very likely, not certain.
class FingerprintSet {
 public:
  using Tag = std::uint32_t;
  static constexpr Tag kTags = 1U << 24U;

  struct Match {
    std::size_t position;  // Below size(), and its own.
    Tag tag;
  };

  // Given the sorted tags that one fingerprint was added with, repeats included.
  using TagVisitor = std::function<void(std::span<const Tag>)>;
  using TagChooser = std::function<std::optional<Tag>(std::span<const Tag>)>;

  // The part that is kept.
  static std::uint64_t TopOf(Fingerprint fingerprint);

  void Add(Fingerprint fingerprint, Tag tag);
  // Shows every fingerprint to `survey`, then keeps those for which `choose` gives a tag.
  void Seal(const TagVisitor& survey, const TagChooser& choose);

  std::optional<Match> Find(Fingerprint fingerprint) const;
  std::size_t size() const { return size_; }

 private:
  // For the fingerprints that start with one byte, which its entries can then leave out. A deque
  // grows without a second copy.
  struct Bucket {
    std::deque<std::uint64_t> entries;
    std::size_t start = 0;
  };

  std::vector<Bucket> buckets_ = std::vector<Bucket>(256);
  std::size_t size_ = 0;
  std::vector<bool> may_hold_;  // Spares most lookups their binary search.
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_FINGERPRINT_SET_H_
