#include "audit/telltales.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>
#include <utility>

#include "audit/phrases.h"
#include "base/text.h"
#include "db/results.h"

namespace gtest_ctx::audit {
namespace {

// A longer value is known by its start.
constexpr std::size_t kMaxAtoms = 12;

std::string PhraseOf(std::vector<std::string> atoms) {
  atoms.resize(std::min(atoms.size(), kMaxAtoms));
  return fmt::format("{}", fmt::join(atoms, " "));
}

std::size_t CountDigits(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return byte >= '0' && byte <= '9'; }));
}

// Whether the column holds a vocabulary, such as statuses, whose words anyone might use.
bool IsVocabulary(const Column* column, const ResultSet& data, std::size_t index) {
  if (column != nullptr && !column->enum_labels.empty()) return true;
  constexpr std::size_t kLargestVocabulary = 20;
  std::unordered_set<std::string_view> distinct;
  std::size_t count = 0;
  for (const Row& row : data.rows) {
    if (row[index].is_null()) continue;
    ++count;
    distinct.insert(row[index].text);
    if (distinct.size() > kLargestVocabulary) return false;
  }
  return distinct.size() * 2 <= count;
}

// An id, an address or a phone number.
bool IsIdentifier(std::string_view text) {
  if (text.find('@') != std::string_view::npos) return true;
  const bool has_letter = text.find_first_not_of("0123456789 +-()./:") != std::string_view::npos;
  if (!has_letter) return CountDigits(text) >= 7;
  return CountDigits(text) > 0 && text.size() >= 4 && text.find(' ') == std::string_view::npos;
}

// SQLite and JSON keep dates as text.
bool ReadsAsDate(std::string_view text) {
  return db::DateValue(text.substr(0, 10)).kind != Value::Kind::kText;
}

// How many digits it has before its point, and how many are significant.
std::pair<std::size_t, std::size_t> ShapeOf(std::string_view number) {
  const std::size_t first = number.find_first_not_of("0.");
  if (first == std::string_view::npos) return {0, 0};
  return {std::min(number.find('.'), number.size()),
          CountDigits(number.substr(first, number.find_last_not_of("0.") + 1 - first))};
}

}  // namespace

Telltales::Telltales(const std::vector<Contents>& owned) {
  for (const Contents& contents : owned) {
    for (std::size_t i = 0; i < contents.data.columns.size(); ++i)
      AddColumn(*contents.table, contents.data, i);
  }
  DropCommonNumbers();
}

void Telltales::AddColumn(const Table& table, const ResultSet& data, std::size_t index) {
  const std::string& name = data.columns[index];
  const Column* column = table.FindColumn(name);
  const bool is_vocabulary = IsVocabulary(column, data, index);
  for (const Row& row : data.rows) {
    const Value& value = row[index];
    const std::string_view text = value.text;
    if (value.is_number() || (!text.empty() && CountDigits(text) == text.size())) {
      numbers_.try_emplace(std::string(text.substr(text.starts_with('-') ? 1 : 0)),
                           Telltale{table.label, name, value});
      continue;
    }
    if (value.kind == Value::Kind::kJson) {
      AddIdentifiersIn(text, table.label, name);
      continue;
    }
    if (value.kind != Value::Kind::kText || ReadsAsDate(text)) continue;
    const std::vector<std::string> atoms = Atoms(text);
    const std::string phrase = PhraseOf(atoms);
    const bool is_identifier =
        IsIdentifier(text) && (column == nullptr || column->enum_labels.empty());
    const bool is_wording = !is_vocabulary && phrase.size() >= 4 &&
                            phrase.find_first_not_of("0123456789 ") != std::string::npos;
    if (atoms.empty() || (!is_identifier && !is_wording)) continue;
    if (is_identifier) {
      identifiers_.try_emplace(AsciiLower(phrase), Telltale{table.label, name, value});
    } else {
      wordings_.try_emplace(phrase, Telltale{table.label, name, value, atoms.size() == 1});
    }
    longest_phrase_ = std::max(longest_phrase_, std::min(atoms.size(), kMaxAtoms));
  }
}

// Nothing tells a document's wording from its vocabulary, so only identifiers count.
void Telltales::AddIdentifiersIn(std::string_view json, const std::string& table,
                                 const std::string& column) {
  for (const std::string& text : StringsInJson(json)) {
    const std::vector<std::string> atoms = Atoms(text);
    if (atoms.empty() || !IsIdentifier(text) || ReadsAsDate(text)) continue;
    const Telltale telltale{table, column, {Value::Kind::kText, text}};
    if (CountDigits(text) == text.size()) {
      numbers_.try_emplace(text, telltale);
    } else {
      identifiers_.try_emplace(AsciiLower(PhraseOf(atoms)), telltale);
      longest_phrase_ = std::max(longest_phrase_, std::min(atoms.size(), kMaxAtoms));
    }
  }
}

// A sum or a count can equal another subject's number by chance. Only those stay that a random
// number of their shape would hardly ever hit.
void Telltales::DropCommonNumbers() {
  constexpr double kAcceptedChance = 1e-4;
  std::map<std::pair<std::size_t, std::size_t>, double> counts;
  for (const auto& entry : numbers_) ++counts[ShapeOf(entry.first)];
  std::erase_if(numbers_, [&](const auto& entry) {
    const auto shape = ShapeOf(entry.first);
    return counts[shape] / (0.9 * std::pow(10.0, shape.second)) > kAcceptedChance;
  });
}

void Telltales::FindIn(std::string_view text, Found& found) const {
  for (const std::string& number : NumbersIn(text)) {
    if (const auto entry = numbers_.find(number); entry != numbers_.end())
      found.insert(&entry->second);
  }
  const std::vector<std::string> atoms = Atoms(text);
  std::string phrase;
  for (std::size_t first = 0; first < atoms.size(); ++first) {
    phrase.clear();
    for (std::size_t i = first; i < std::min(atoms.size(), first + longest_phrase_); ++i) {
      if (i > first) phrase += ' ';
      phrase += atoms[i];
      if (const Telltale* telltale = FindPhrase(phrase)) found.insert(telltale);
    }
  }
}

const Telltale* Telltales::FindExactly(std::string_view text) const {
  return FindPhrase(PhraseOf(Atoms(text)));
}

const Telltale* Telltales::FindPhrase(const std::string& phrase) const {
  if (const auto entry = wordings_.find(phrase); entry != wordings_.end()) return &entry->second;
  const auto entry = identifiers_.find(AsciiLower(phrase));
  return entry == identifiers_.end() ? nullptr : &entry->second;
}

}  // namespace gtest_ctx::audit
