#include "scope/rule_sets.h"

#include <algorithm>
#include <utility>

namespace gtest_ctx::scope {
namespace {

std::vector<RowTest> Flattened(const std::vector<RowTest>& tests, RowTest::Kind kind) {
  std::vector<RowTest> flat;
  for (const RowTest& test : tests) {
    for (const RowTest* part : PartsOf(test, kind)) flat.push_back(*part);
  }
  return flat;
}

RowTest Connected(RowTest::Kind kind, std::vector<RowTest> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  return {.kind = kind, .parts = std::move(parts)};
}

// `x = 1 OR x IS NULL` is one test, since a mark allows NULL.
void AbsorbNullTests(std::vector<RowTest>& parts) {
  std::set<std::string> absorbed;
  for (RowTest& part : parts) {
    const auto is_null_test = [&](const RowTest& other) {
      return AreSameTest(other, ValueIsNull(part.column));
    };
    if (part.kind == RowTest::Kind::kValue && (part.marks & kNotNull) != 0 &&
        std::ranges::any_of(parts, is_null_test)) {
      part.marks &= ~kNotNull;
      absorbed.insert(part.column);
    }
  }
  std::erase_if(parts, [&](const RowTest& part) {
    return absorbed.contains(part.column) && AreSameTest(part, ValueIsNull(part.column));
  });
}

}  // namespace

std::vector<const RowTest*> PartsOf(const RowTest& test, RowTest::Kind kind) {
  if (test.kind != kind) return {&test};
  std::vector<const RowTest*> parts;
  for (const RowTest& part : test.parts) parts.push_back(&part);
  return parts;
}

RowTest ValueHas(std::string column, Marks marks) {
  return {.kind = RowTest::Kind::kValue, .column = std::move(column), .marks = marks};
}

RowTest ValueIn(std::string column, const KeySet& keys) {
  RowTest test = ValueHas(std::move(column), kNotNull);
  test.keys = keys;
  return test;
}

// Only NULL can have both.
RowTest ValueIsNull(std::string column) { return ValueHas(std::move(column), kCaller | kStranger); }

RowTest AllTests(std::vector<RowTest> parts) {
  parts = Flattened(parts, RowTest::Kind::kAll);
  return Connected(RowTest::Kind::kAll, std::move(parts));
}

bool AreSameTest(const RowTest& a, const RowTest& b) {
  return a.kind == b.kind && a.column == b.column && a.marks == b.marks && a.keys == b.keys &&
         a.constant == b.constant && a.spelled == b.spelled &&
         std::ranges::is_permutation(a.parts, b.parts, AreSameTest);
}

RowTest RuleSets::AnyTest(std::vector<RowTest> parts) {
  // Two sets for one column become one, whose mark survives a UNION of the two.
  const auto is_in_set = [](const RowTest& test) {
    return test.keys && test.keys->table != nullptr && test.marks == kNotNull;
  };
  std::vector<RowTest> flat = Flattened(parts, RowTest::Kind::kAny);
  parts.clear();
  for (RowTest& part : flat) {
    const auto earlier = std::ranges::find_if(parts, [&](const RowTest& other) {
      return is_in_set(part) && is_in_set(other) && other.column == part.column;
    });
    if (earlier == parts.end()) {
      parts.push_back(std::move(part));
    } else {
      earlier->keys = UnionOf(*earlier->keys, *part.keys);
    }
  }
  AbsorbNullTests(parts);
  return Connected(RowTest::Kind::kAny, std::move(parts));
}

RowTest RuleSets::Spelled(const Relation& table, SpelledTest test) {
  std::vector<SpelledTest>& known = rules_.spelled[&table];
  const auto same = std::ranges::find_if(known, [&](const SpelledTest& other) {
    return !test.spellings.empty() && other.spellings == test.spellings;
  });
  const auto index = static_cast<std::size_t>(same - known.begin());
  if (same == known.end()) known.push_back(std::move(test));
  return {.kind = RowTest::Kind::kSpelled, .spelled = index};
}

KeySet RuleSets::Select(const Relation& table, std::size_t column, RowTest test) {
  std::vector<Selection>& known = rules_.selections[&table];
  for (const Selection& selection : known) {
    if (selection.keys.column == column && AreSameTest(selection.test, test)) return selection.keys;
  }
  known.push_back({{&table, column, ++serials_}, std::move(test)});
  return known.back().keys;
}

KeySet RuleSets::UnionOf(const KeySet& a, const KeySet& b) {
  std::set<KeySet> members;
  for (const KeySet& side : {a, b}) {
    const auto inner =
        std::ranges::find_if(unions_, [&](const auto& it) { return it.second == side; });
    if (inner == unions_.end()) {
      members.insert(side);
    } else {
      members.insert(inner->first.begin(), inner->first.end());
    }
  }
  if (members.size() == 1) return a;
  return unions_.try_emplace(members, KeySet{a.table, a.column, ++serials_}).first->second;
}

void RuleSets::NoteUnionsIn(const RowTest& test) {
  for (const RowTest& part : test.parts) NoteUnionsIn(part);
  for (const auto& [members, whole] : unions_) {
    if (test.keys != whole) continue;
    for (const KeySet& member : members) rules_.unions[member].insert(whole);
  }
}

void RuleSets::Finish() {
  for (const auto& entry : rules_.conditions) NoteUnionsIn(entry.second);
  for (const auto& entry : rules_.selections) {
    for (const Selection& selection : entry.second) NoteUnionsIn(selection.test);
  }
}

}  // namespace gtest_ctx::scope
