#include "accuracy/reply/attribution.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "accuracy/reply/asides.h"

namespace gtest_ctx::accuracy {
namespace {

using Extents = std::span<const Extent>;

Extents Within(Extents all, Extent unit) {
  return {std::ranges::lower_bound(all, unit.begin, {}, &Extent::begin),
          std::ranges::lower_bound(all, std::max(unit.begin, unit.end), {}, &Extent::begin)};
}

// The series "a, b and c" that `member`, an element of `all`, belongs to.
Extents SeriesOf(const Extent& member, Extents all, const Tokens& t) {
  const auto adjoin = [&](const Extent& left, const Extent& right) {
    for (int i = left.end; i < right.begin; ++i) {
      if (!t[i].In(", and \" '")) return false;
    }
    return left.end < right.begin;
  };
  auto first = std::ranges::lower_bound(all, member);
  if (first == all.end()) return {};
  auto last = first + 1;
  while (first != all.begin() && adjoin(first[-1], *first)) --first;
  while (last != all.end() && adjoin(last[-1], *last)) ++last;
  return {first, last};
}

// The label that goes with `value` among those of one clause, sentence or line.
std::optional<Extent> Choose(Extent value, Extents labels, Extents candidates) {
  if (const Extents inside = Within(labels, value); !inside.empty()) return inside.front();  // "£5"
  const bool labels_lead = labels.front().begin < candidates.front().begin ||
                           labels.back().begin < candidates.back().begin;
  const auto after = std::ranges::upper_bound(labels, value);
  if (labels_lead) return after == labels.begin() ? std::nullopt : std::optional(after[-1]);
  return after == labels.end() ? std::nullopt : std::optional(*after);
}

}  // namespace

std::span<const Extent> Attribution::CandidatesLike(Extent value) {
  const Figure* own = reply_.place(value.begin).figure;
  if (own == nullptr) return values_;
  for (const auto& [example, candidates] : candidates_) {
    if (AreAlike(*example, *own)) return candidates;
  }
  std::set<Extent> found(values_.begin(), values_.end());
  for (const Figure& other : reply_.figures()) {
    const Extent extent{other.begin, other.end};
    const bool is_date =
        IsYear(reply_, other.begin) && reply_.tokens()[other.begin - 1].In("in for of since");
    if (AreAlike(*own, other) && !is_date && !std::ranges::binary_search(labels_, extent))
      found.insert(extent);
  }
  return candidates_.emplace_back(own, std::vector(found.begin(), found.end())).second;
}

std::vector<Extent> Attribution::LabelsOf(Extent value) {
  const Tokens& t = reply_.tokens();
  const Place& place = reply_.place(value.begin);
  const Line& line = reply_.line(value.begin);
  if (line.kind == Line::Kind::kRow) {
    for (const Extent unit : {place.sentence, line.extent, reply_.HeaderOf(value.begin)}) {
      const Extents found = Within(labels_, unit);
      if (!found.empty()) return {found.begin(), found.end()};
    }
  }

  const Extents candidates = CandidatesLike(value);
  // "Leeds and Porto have 3 and 2".
  const Extents series =
      SeriesOf(value, Within(candidates, {place.sentence.begin, place.sentence.end + 1}), t);
  for (Extents rest = Within(labels_, place.sentence); !rest.empty();) {
    const Extents names = SeriesOf(rest.front(), rest, t);
    rest = rest.subspan(names.size());
    if (series.size() > 1 && names.size() == series.size()) {
      return {names.begin()[std::ranges::find(series, value) - series.begin()]};
    }
  }

  const auto near_enough = [&](Extent label) {
    const Extent between{std::min(label.end, value.end), std::max(label.begin, value.begin)};
    return place.figure == nullptr || std::ssize(Within(candidates, between)) < figures_per_label_;
  };
  for (const Extent unit : {place.clause, place.sentence, line.extent}) {
    const Extents near = Within(labels_, unit);
    if (near.empty()) continue;
    const std::optional<Extent> label =
        Choose(value, near, Within(candidates, {unit.begin, unit.end + 1}));
    if (!label || (unit != place.clause && !near_enough(*label))) return {};
    std::vector<Extent> sharers;
    for (const Extent name :
         SeriesOf(*label, Within(labels_, reply_.place(label->begin).sentence), t)) {
      const bool beyond = (name.begin < label->begin) == (label->begin < value.begin);
      const bool has_own = !Within(candidates, reply_.place(name.begin).clause).empty();
      if (name == *label || (beyond && !has_own)) sharers.push_back(name);
    }
    return sharers;
  }

  // Under a heading, or else above the only name there is.
  const auto after = std::ranges::upper_bound(labels_, value);
  if (after != labels_.begin())
    return near_enough(after[-1]) ? std::vector{after[-1]} : std::vector<Extent>();
  if (labels_.size() == 1 && near_enough(labels_.front()) &&
      Within(candidates, reply_.line(labels_.front().begin).extent).empty()) {
    return {labels_.front()};
  }
  return {};
}

}  // namespace gtest_ctx::accuracy
