#include "audit/shown_values.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "audit/phrases.h"
#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::audit {
namespace {

// Whatever follows each `"key":` or `'key':`. The text need not be one JSON value: a server may
// send an object for each row, or add a remark.
std::vector<Value> ValuesUnder(std::string_view key, std::string_view text) {
  constexpr std::string_view kQuotes = "\"'";
  constexpr std::string_view kSpaces = " \t\r\n";
  std::vector<Value> values;
  for (std::size_t at = 0; (at = text.find(key, at + 1)) != std::string_view::npos;) {
    const char quote = text[at - 1];
    std::string_view rest = text.substr(at + key.size());
    if (kQuotes.find(quote) == std::string_view::npos || !rest.starts_with(quote)) continue;
    const auto skip = [&](std::size_t count) {
      rest.remove_prefix(std::min(rest.find_first_not_of(kSpaces, count), rest.size()));
    };
    skip(1);
    if (!rest.starts_with(':')) continue;
    skip(1);
    if (rest.starts_with('"') || rest.starts_with('\'')) {
      values.push_back(
          {Value::Kind::kText, std::string(rest.substr(1, rest.find(rest[0], 1) - 1))});
    } else {
      values.push_back(
          {Value::Kind::kInteger, std::string(rest.substr(0, rest.find_first_of(",} \r\n")))});
    }
  }
  return values;
}

// The text on either side of a piece.
struct Surroundings {
  Surroundings(std::string_view text, std::string_view piece)
      : before(text.substr(0, OffsetIn(text, piece))),
        after(text.substr(before.size() + piece.size())) {}

  std::string_view before;
  std::string_view after;
};

// Whether the word fills a JSON string, a pair of quotes or a table's cell, but for punctuation.
bool IsWholeValue(Surroundings around, bool is_json_value) {
  constexpr std::string_view kPunctuation = ".!?#@$%*()_+-";
  std::string_view& before = around.before;
  std::string_view& after = around.after;
  before = before.substr(0, before.find_last_not_of(kPunctuation) + 1);
  after.remove_prefix(std::min(after.find_first_not_of(kPunctuation), after.size()));
  const auto between = [&](std::string_view left, std::string_view right) {
    return before.ends_with(left) && after.starts_with(right);
  };
  return (is_json_value && before.empty() && after.empty()) || between("\"", "\"") ||
         between("'", "'") || between("| ", " |");
}

bool NamesAQuantity(const std::string& word) {
  static const std::set<std::string> kWords = {"amount",  "average", "avg",   "balance", "cents",
                                               "cost",    "count",   "max",   "min",     "price",
                                               "revenue", "spend",   "spent", "sum",     "total"};
  return kWords.contains(word);
}

// Among a million account numbers, some sum will equal one. The words before the digits, or their
// key in JSON, tell which they are.
bool DigitsIdentify(std::string_view digits, const Surroundings& around, std::string_view key,
                    const Column& column) {
  constexpr std::size_t kLabelBytes = 40;
  constexpr std::size_t kLabelWords = 3;
  std::string_view before = around.before;
  before.remove_prefix(before.size() - std::min(before.size(), kLabelBytes));
  for (const std::string_view currency : {"$", "€", "£", "¥"}) {
    if (Trim(before).ends_with(currency)) return false;
  }
  const std::string label = AsciiLower(before.empty() ? key : before);
  const std::string name = AsciiLower(column.name);
  const std::vector<Word> words = WordsIn(label);
  const std::vector<Word> name_words = WordsIn(name);
  const bool is_long = IsLongAndUnround(digits);
  for (std::size_t back = 1; back <= std::min(words.size(), kLabelWords); ++back) {
    const std::string word(words[words.size() - back].text);
    if (NamesAQuantity(word)) return false;
    if (CountDigits(word) == word.size()) break;  // What comes before labels another number.
    if (std::ranges::count(name_words, word, &Word::text) > 0) return true;
    if (!is_long && word != "number" && word != "no" && word != "is") break;
  }
  return is_long;
}

class SightingCollector {
 public:
  explicit SightingCollector(const ValueIndex& index) : index_(index) {}

  enum class Place { kProse, kOutput, kJsonValue };

  // `key` is that of a JSON value.
  void Scan(std::string_view text, Place place, std::string_view key = "") {
    ForEachReading(text, [&](std::string_view reading) {
      ForEachShownPiece(reading, [&](const Piece& piece) {
        const std::optional<ValueIndex::Hit> hit = index_.Find(piece.fingerprint);
        if (!hit) return;
        const Surroundings around(reading, piece.text);
        if (piece.kind == Piece::Kind::kLoneWord && place != Place::kProse &&
            !IsWholeValue(around, place == Place::kJsonValue)) {
          return;
        }
        if (piece.kind == Piece::Kind::kDigits &&
            !DigitsIdentify(piece.text, around, key, *hit->origin->column)) {
          return;
        }
        Add(*hit, piece.kind, piece.text);
      });
    });
  }

  void ScanJson(const Json& json, std::string_view key) {
    if (json.is_string() || json.is_number()) {
      const std::string text = json.is_string() ? json.get<std::string>() : json.dump();
      // A bare number in a row is a quantity: text would have been quoted.
      Scan(text, Place::kJsonValue, json.is_number() && key.empty() ? "amount" : key);
      NoteSubject(std::string(key), text);
    } else if (json.is_array()) {
      for (const Json& item : json) ScanJson(item, "");
    } else if (json.is_object()) {
      for (const auto& item : json.items()) {
        if (keys_.insert(item.key()).second) Scan(item.key(), Place::kOutput);
        ScanJson(item.value(), item.key());
      }
    }
  }

  // {"tenant_id": 2} is tenant 2's, though a 2 alone is not.
  void NoteSubject(const std::string& column, const std::string& subject) {
    if (!index_.subject_columns().contains(column)) return;
    const std::optional<ValueIndex::Hit> hit = index_.Find(SubjectFingerprint(column, subject));
    if (!hit) return;
    // One that is distinctive is found anyway, and left to the rules for echoes.
    for (const Piece::Kind kind :
         {Piece::Kind::kIdentifier, Piece::Kind::kWording, Piece::Kind::kLoneWord}) {
      const std::optional<ValueIndex::Hit> found = index_.Find(FingerprintAs(kind, subject));
      if (found && found->origin->is_owned) return;
    }
    Add(*hit, Piece::Kind::kSubject, subject);
  }

  Sightings Take() { return std::move(sightings_); }

 private:
  void Add(const ValueIndex::Hit& hit, Piece::Kind kind, std::string_view text) {
    sightings_.try_emplace(hit.fingerprint, Sighting{hit, kind, std::string(text)});
  }

  const ValueIndex& index_;
  Sightings sightings_;
  std::set<std::string> keys_;  // Those scanned so far, since every row repeats them.
};

}  // namespace

Sightings SightingsInOutput(const ValueIndex& index, std::string_view output,
                            std::string_view given) {
  SightingCollector collector(index);
  if (const std::optional<Json> json = ParseJson(output)) {
    collector.ScanJson(*json, "");
    return collector.Take();
  }
  collector.Scan(output, SightingCollector::Place::kOutput);
  for (const std::string& column : index.subject_columns()) {
    // An error may only quote the arguments.
    const std::vector<Value> listed = ValuesUnder(column, given);
    const std::set<Value> asked(listed.begin(), listed.end());
    for (const Value& subject : ValuesUnder(column, output)) {
      if (!asked.contains(subject)) collector.NoteSubject(column, subject.text);
    }
  }
  return collector.Take();
}

Sightings SightingsInProse(const ValueIndex& index, std::string_view prose) {
  SightingCollector collector(index);
  collector.Scan(prose, SightingCollector::Place::kProse);
  return collector.Take();
}

}  // namespace gtest_ctx::audit
