#include "arms/src/semantic/glossary.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/text.h"
#include "input/format.h"
#include "types/dialect.h"

namespace gtest_ctx::arms {
namespace {

std::string CaseFolded(std::string_view text) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(std::string(text).c_str())),
      std::free);
  return folded ? std::string(reinterpret_cast<const char*>(folded.get())) : std::string(text);
}

// "High-Risk merchants" and "high_risk merchant" are both "high risk merchant".
std::string PhraseKey(std::string_view phrase) {
  constexpr std::string_view kSeparators = "\t\r\n-_.,?!'\"`";
  std::string text = CaseFolded(phrase);
  std::ranges::replace_if(
      text, [&](char letter) { return kSeparators.find(letter) != std::string_view::npos; }, ' ');
  std::vector<std::string> words = Split(text, ' ');
  std::erase(words, "");
  for (std::string& word : words) {
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
  }
  return fmt::to_string(fmt::join(words, " "));
}

// From 0 to 1: the share of their words that two keys have in common, allowing for typos.
double Likeness(const std::string& asked, const std::string& known) {
  if (!Nearest(asked, {known}).empty()) return 1;
  const std::vector<std::string> asked_words = Split(asked, ' ');
  const std::vector<std::string> known_words = Split(known, ' ');
  const auto shared = std::ranges::count_if(known_words, [&](const std::string& word) {
    constexpr std::size_t kShortestMisspelt = 5;
    return word.size() < kShortestMisspelt ? std::ranges::count(asked_words, word) > 0
                                           : !Nearest(word, asked_words).empty();
  });
  return static_cast<double>(shared) /
         static_cast<double>(std::max(asked_words.size(), known_words.size()));
}

std::string FilledText(const Config& map, std::string_view key) {
  const Config value = map.Required(key);
  std::string text(Trim(value.Text()));
  if (value.is_scalar() && text.empty())
    value.Reject(fmt::format("'{}' is blank; give it a value", key));
  return text;
}

void CheckTableNotes(const Config& notes) {
  notes.AllowKeys({"grain", "notes", "columns"});
  notes["grain"].Text();
  notes["notes"].Text();
  for (const auto& [column, note] : notes["columns"].Entries()) note.Text();
}

void AddToComment(std::string& comment, const Config& note) {
  const std::string text(Trim(note.Text()));
  if (!text.empty()) comment += (comment.empty() ? "" : "; ") + text;
}

void AnnotateTable(Table& table, const Config& notes) {
  AddToComment(table.comment, notes["grain"]);
  AddToComment(table.comment, notes["notes"]);
  std::vector<std::string> names;
  for (Column& column : table.columns) {
    names.push_back(column.name);
    AddToComment(column.comment, notes["columns"][column.name]);
  }
  notes["columns"].AllowKeys({names.begin(), names.end()});
}

}  // namespace

Glossary::Glossary(const Config& file) : tables_(file["tables"]) {
  input::RefuseNewerFormat(file);
  file.AllowKeys({"format", "version", "terms", "tables"});
  version_ = FilledText(file, "version");
  for (const auto& [name, entry] : file["terms"].Entries()) ReadTerm(name, entry);
  for (const auto& [table, notes] : tables_.Entries()) CheckTableNotes(notes);
  if (terms_.empty() && !tables_) file.Reject("the glossary is empty; add 'terms' or 'tables'");
  file.ThrowIfMistaken();
}

void Glossary::ReadTerm(const std::string& name, const Config& entry) {
  entry.AllowKeys({"definition", "synonyms", "sql", "sql_on"});
  Term& term =
      terms_.emplace_back(Term{name, FilledText(entry, "definition"), entry["synonyms"].Texts(),
                               std::string(Trim(entry["sql"].Text()))});
  entry["sql_on"].AllowKeys(EngineKeys());
  for (const auto& [key, hint] : entry["sql_on"].Entries()) {
    if (const auto engine = FindEngine(key)) term.sql_on[*engine] = Trim(hint.Text());
  }
  std::vector<std::string> phrases = term.synonyms;
  phrases.push_back(name);
  for (const std::string& phrase : phrases) {
    const std::string key = PhraseKey(phrase);
    const Term& owner = terms_[term_by_phrase_.emplace(key, terms_.size() - 1).first->second];
    if (key.empty()) {
      entry.Reject("a term or synonym is blank; fill it in or remove it");
    } else if (&owner != &term) {
      entry.Reject(fmt::format("'{}' already names the term '{}'; give each phrase one meaning",
                               Excerpt(phrase), Excerpt(owner.name)));
    }
  }
}

const Glossary::Term* Glossary::Find(std::string_view phrase) const {
  const auto found = term_by_phrase_.find(PhraseKey(phrase));
  return found == term_by_phrase_.end() ? nullptr : &terms_[found->second];
}

std::vector<std::string> Glossary::Suggest(std::string_view phrase) const {
  constexpr std::size_t kMaxSuggestions = 3;
  constexpr std::size_t kMaxPhraseBytes = 200;
  const std::string asked = PhraseKey(Abbreviate(phrase, kMaxPhraseBytes));
  std::vector<double> likeness(terms_.size());
  for (const auto& [known, index] : term_by_phrase_) {
    likeness[index] = std::max(likeness[index], Likeness(asked, known));
  }
  std::vector<std::string> names;
  while (names.size() < kMaxSuggestions) {
    const auto best = std::ranges::max_element(likeness);
    if (best == likeness.end() || std::exchange(*best, 0) == 0) break;
    names.push_back(terms_[static_cast<std::size_t>(best - likeness.begin())].name);
  }
  return names;
}

Catalogue Glossary::Annotate(Catalogue catalogue) const {
  std::vector<std::string> without_notes;
  for (Table& table : catalogue.tables) {
    const Config by_label = tables_[table.label];
    const Config notes = by_label ? by_label : tables_[table.schema + "." + table.name];
    AnnotateTable(table, notes);
    if (!notes) without_notes.push_back(table.label);
  }
  for (const auto& [name, notes] : tables_.Entries()) {
    const std::string hint = catalogue.Find(name) == nullptr ? DidYouMean(name, without_notes) : "";
    if (!hint.empty()) notes.Reject(fmt::format("there is no table '{}'{}", Excerpt(name), hint));
  }
  tables_.ThrowIfMistaken();
  return catalogue;
}

}  // namespace gtest_ctx::arms
