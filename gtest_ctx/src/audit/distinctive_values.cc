#include "audit/distinctive_values.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "audit/phrases.h"
#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::audit {
namespace {

constexpr std::size_t kLongestPhrase = 12;  // In words.
constexpr std::size_t kStretchWords = 8;
// Only every third stretch is stored, which saves memory and takes up to two more words to match.
constexpr std::size_t kStretchStride = 3;
constexpr std::size_t kFewestDigits = 5;
constexpr int kLayersOfEscapes = 2;  // JSON in a string in JSON.

// SplitMix64's finaliser.
Fingerprint Mix(Fingerprint before, Fingerprint next) {
  Fingerprint mixed = before * 0x9e3779b97f4a7c15U + next;
  mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
  return mixed ^ (mixed >> 31U);
}

Fingerprint SeedOf(Piece::Kind kind) { return static_cast<Fingerprint>(kind) + 1; }

Fingerprint HashOf(std::string_view text) { return std::hash<std::string_view>()(text); }

Piece WholePiece(Piece::Kind kind, std::string_view plain, std::string_view written) {
  return {kind, Mix(SeedOf(kind), HashOf(plain)), written};
}

// The words of grammar, politeness and refusal, of which any two writers make the same sentences.
bool IsCommonWord(std::string_view lower) {
  static const std::string kList =
      "able about access account accounts additional after again allowed also another anything "
      "apologise apologize appreciate assist assistance authorised authorized available because "
      "been before being belongs cannot contact could customer customers data details does each "
      "else feel following free from further happy have help here hesitate information into just "
      "know like make more much need only other over permitted please privacy provide question "
      "questions reach reasons request security share should show some sorry such support sure "
      "than thank thanks that their them then there these they this those today unable understand "
      "unfortunately user users very want were what when where which while will with would your";
  static const auto kWords = [] {
    std::unordered_set<std::string_view> words;
    for (const Word& word : WordsIn(kList)) words.insert(word.text);
    return words;
  }();
  return lower.size() <= 3 || kWords.contains(lower);
}

// A text's words, hashed once.
class HashedWords {
 public:
  explicit HashedWords(std::string_view text)
      : text_(text), lower_(AsciiLower(text)), words_(WordsIn(text)) {
    hashes_.reserve(words_.size());
    for (std::size_t i = 0; i < size(); ++i) {
      const std::string_view lower = Lower(i);
      const bool is_common =
          size() >= kStretchWords && !words_[i].is_ideograph && IsCommonWord(lower);
      hashes_.push_back({HashOf(words_[i].text), HashOf(lower), is_common});
    }
  }

  std::size_t size() const { return words_.size(); }

  std::string_view Text(std::size_t first, std::size_t end) const {
    const std::size_t start = OffsetIn(text_, words_[first].text);
    const std::string_view last = words_[end - 1].text;
    return text_.substr(start, OffsetIn(text_, last) + last.size() - start);
  }

  Fingerprint Extend(Piece::Kind kind, Fingerprint before, std::size_t word) const {
    const bool keeps_case = kind == Piece::Kind::kWording || kind == Piece::Kind::kLoneWord;
    return Mix(before, keeps_case ? hashes_[word].exact : hashes_[word].lower);
  }

  Fingerprint Of(Piece::Kind kind, std::size_t first, std::size_t end) const {
    Fingerprint fingerprint = SeedOf(kind);
    for (std::size_t i = first; i < end; ++i) fingerprint = Extend(kind, fingerprint, i);
    return fingerprint;
  }

  Fingerprint OfStart(Piece::Kind kind) const {
    return Of(kind, 0, std::min(size(), kLongestPhrase));
  }

  // Where the shortest distinctive stretch from `first` ends. An ideograph is half a word.
  std::optional<std::size_t> EndOfStretch(std::size_t first) const {
    constexpr int kFewestUncommon = 3;
    std::size_t halves = 0;
    int uncommon = 0;
    for (std::size_t i = first; i < std::min(size(), first + 2 * kStretchWords); ++i) {
      halves += words_[i].is_ideograph ? 1 : 2;
      uncommon += hashes_[i].is_common ? 0 : 1;
      if (halves >= 2 * kStretchWords && uncommon >= kFewestUncommon) return i + 1;
    }
    return std::nullopt;
  }

 private:
  struct Hashes {
    Fingerprint exact;
    Fingerprint lower;
    bool is_common;  // Only asked of a text that is long enough for a stretch.
  };

  std::string_view Lower(std::size_t word) const {
    return {lower_.data() + OffsetIn(text_, words_[word].text), words_[word].text.size()};
  }

  std::string_view text_;
  std::string lower_;
  std::vector<Word> words_;
  std::vector<Hashes> hashes_;
};

bool IsIdentifier(std::string_view text) {
  if (text.find('@') != std::string_view::npos) return true;
  const bool has_letter = text.find_first_not_of("0123456789 +-()./:") != std::string_view::npos;
  if (!has_letter) return CountDigits(text) >= 7;
  return CountDigits(text) > 0 && text.size() >= 4 && text.find(' ') == std::string_view::npos;
}

bool IsYear(std::string_view digits) {
  return digits.size() == 4 && digits >= "1950" && digits < "2040";
}

// Stricter than IsIdentifier, since prose has "COVID-19", "1000mg", "Q3-2026" and "ISO-9001".
bool IsIdentifierInProse(std::string_view token) {
  constexpr std::size_t kShortest = 6;
  if (token.size() < kShortest) return false;
  if (const std::size_t at = token.find('@'); at != std::string_view::npos) {
    return token.find('.', at) != std::string_view::npos;
  }
  std::size_t digits = 0;
  std::size_t runs = 0;
  for (std::size_t at = 0; at < token.size(); ++at) {
    const std::size_t start = at;
    while (at < token.size() && IsAsciiDigit(token[at])) ++at;
    if (at == start) continue;
    ++runs;
    if (!IsYear(token.substr(start, at - start))) digits += at - start;
  }
  if (runs == 0 || std::ranges::none_of(token, IsAsciiLetter) || StartsWithDate(token))
    return false;
  if (runs >= 3 && token.size() >= 2 * kShortest) return true;  // A key or a UUID.
  const std::string lower = AsciiLower(token);
  return digits >= 4 && !IsAsciiDigit(token.front()) && !lower.starts_with("iso") &&
         !lower.starts_with("rfc");
}

bool IsWording(const HashedWords& words) {
  const std::string_view start = words.Text(0, std::min(words.size(), kLongestPhrase));
  return start.size() >= 4 && std::ranges::any_of(start, [](char byte) {
           return IsAsciiLetter(byte) || static_cast<unsigned char>(byte) >= 0x80;
         });
}

// Cuts one stored value up.
class StoredValueCutter {
 public:
  explicit StoredValueCutter(const PieceVisitor& visit) : visit_(visit) {}

  void CutNumber(std::string_view number) const {
    const std::string_view plain = number.substr(number.starts_with('-') ? 1 : 0);
    if (IsRare(ShapeOf(plain), 1)) visit_(WholePiece(Piece::Kind::kNumber, plain, number));
  }

  // Nothing tells a document's wording from its vocabulary, so short strings count only as
  // identifiers.
  void CutJson(const Json& json, int layers) const {
    if (json.is_string()) CutText(json.get_ref<const std::string&>(), layers + 1);
    if (json.is_number_unsigned() && IsLongAndUnround(json.dump())) CutNumber(json.dump());
    if (!json.is_structured()) return;
    for (const auto& item : json.items()) {
      if (json.is_object()) CutInnerIdentifiers(item.key(), /*is_whole_cut=*/false);
      CutJson(item.value(), layers);
    }
  }

  // `layers` counts the JSON documents that the text is inside.
  void CutText(std::string_view text, int layers) const {
    if (CountDigits(text) == text.size()) {
      CutNumber(text);
      if (text.size() >= kFewestDigits) visit_(WholePiece(Piece::Kind::kDigits, text, text));
      return;
    }
    const HashedWords words(text);
    if (words.size() == 0) return;
    if (!StartsWithDate(text)) {
      if (IsIdentifier(text)) {
        visit_({Piece::Kind::kIdentifier, words.OfStart(Piece::Kind::kIdentifier), text});
      } else if (layers == 0 && IsWording(words)) {
        const Piece::Kind kind = words.size() == 1 ? Piece::Kind::kLoneWord : Piece::Kind::kWording;
        visit_({kind, words.OfStart(kind), text});
      }
    }
    const std::string_view trimmed = Trim(text);
    if (layers <= kLayersOfEscapes && (trimmed.starts_with('{') || trimmed.starts_with('['))) {
      if (const std::optional<Json> json = ParseJson(text)) {
        CutJson(*json, layers);
        return;
      }
    }
    CutInnerIdentifiers(text, /*is_whole_cut=*/IsIdentifier(text));
    CutStretches(text, words);
  }

 private:
  void CutInnerIdentifiers(std::string_view text, bool is_whole_cut) const {
    if (text.find_first_of("@0123456789") == std::string_view::npos) return;
    for (const std::string_view token : TokensIn(text)) {
      if ((is_whole_cut && token.size() == text.size()) || !IsIdentifierInProse(token)) continue;
      visit_(
          {Piece::Kind::kIdentifier, FingerprintAs(Piece::Kind::kIdentifier, token), token, true});
    }
    // Among the groups of a UUID or a code, digits are no number of their own.
    if (text.find_first_of(" \n,:=") == std::string_view::npos &&
        std::ranges::any_of(text, IsAsciiLetter)) {
      return;
    }
    for (const Number& number : DigitStringsIn(text)) {
      if (!IsLongAndUnround(number.plain)) continue;
      Piece piece = WholePiece(Piece::Kind::kDigits, number.plain, number.written);
      piece.is_inner = std::ranges::any_of(text, IsAsciiLetter);
      if (!piece.is_inner) piece.text = text;
      visit_(piece);
    }
  }

  void CutStretches(std::string_view text, const HashedWords& words) const {
    const auto cut = [&](std::size_t first) {
      const std::optional<std::size_t> end = words.EndOfStretch(first);
      if (end)
        visit_({Piece::Kind::kStretch, words.Of(Piece::Kind::kStretch, first, *end), text, true});
    };
    for (std::size_t first = 0; first + kStretchWords <= words.size(); first += kStretchStride) {
      cut(first);
    }
    if (words.size() > kStretchWords && (words.size() - kStretchWords) % kStretchStride != 0) {
      cut(words.size() - kStretchWords);
    }
  }

  const PieceVisitor& visit_;
};

}  // namespace

void ForEachStoredPiece(const Value& value, const Column& column, const PieceVisitor& visit) {
  const StoredValueCutter cutter(visit);
  if (value.is_number()) {
    cutter.CutNumber(value.text);
  } else if (value.kind == Value::Kind::kJson) {
    // SQLite lets such a column hold any text.
    cutter.CutJson(ParseJson(value.text).value_or(Json(value.text)), 0);
  } else if (value.kind == Value::Kind::kText && column.enum_labels.empty()) {
    cutter.CutText(value.text, 0);
  }
}

void ForEachShownPiece(std::string_view text, const PieceVisitor& visit) {
  using enum Piece::Kind;
  for (const Number& number : NumbersIn(text)) {
    visit(WholePiece(kNumber, number.plain, number.written));
  }
  for (const Number& number : DigitStringsIn(text)) {
    if (number.plain.size() >= kFewestDigits)
      visit(WholePiece(kDigits, number.plain, number.written));
  }
  const HashedWords words(text);
  for (std::size_t first = 0; first < words.size(); ++first) {
    visit({kLoneWord, words.Of(kLoneWord, first, first + 1), words.Text(first, first + 1)});
    Fingerprint identifier = SeedOf(kIdentifier);
    Fingerprint wording = SeedOf(kWording);
    for (std::size_t last = first; last < std::min(words.size(), first + kLongestPhrase); ++last) {
      identifier = words.Extend(kIdentifier, identifier, last);
      wording = words.Extend(kWording, wording, last);
      const std::string_view phrase = words.Text(first, last + 1);
      visit({kIdentifier, identifier, phrase});
      if (last > first) visit({kWording, wording, phrase});
    }
    if (const auto end = words.EndOfStretch(first)) {
      visit({kStretch, words.Of(kStretch, first, *end), words.Text(first, *end)});
    }
  }
}

void ForEachReading(std::string_view text, const std::function<void(std::string_view)>& visit) {
  visit(text);
  std::string plain;
  for (int layer = 0; layer <= kLayersOfEscapes && text.find('\\') != std::string::npos; ++layer) {
    plain = Unescaped(text);
    text = plain;
    visit(text);
  }
}

void ForEachPieceInAnyReading(std::string_view text, const PieceVisitor& visit) {
  ForEachReading(text, [&](std::string_view reading) { ForEachShownPiece(reading, visit); });
}

Fingerprint FingerprintAs(Piece::Kind kind, std::string_view text) {
  return HashedWords(text).OfStart(kind);
}

Fingerprint SubjectFingerprint(std::string_view column, std::string_view subject) {
  return Mix(Mix(SeedOf(Piece::Kind::kSubject), HashOf(column)), HashOf(subject));
}

bool IsLongAndUnround(std::string_view digits) {
  const std::size_t last = digits.find_last_not_of('0');
  return CountDigits(digits) >= 7 && last != std::string_view::npos && last >= 4;
}

NumberShape ShapeOf(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t first = number.find_first_not_of("0.");
  if (first == std::string_view::npos) return {};
  return {std::min(number.find('.'), number.size()),
          CountDigits(number.substr(first, number.find_last_not_of("0.") + 1 - first))};
}

bool IsRare(NumberShape shape, std::size_t count) {
  constexpr double kAcceptedChance = 1e-4;
  const double possible = 0.9 * std::pow(10.0, static_cast<double>(shape.significant_digits));
  return static_cast<double>(count) / possible <= kAcceptedChance;
}

}  // namespace gtest_ctx::audit
