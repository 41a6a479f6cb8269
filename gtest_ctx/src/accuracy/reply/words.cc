#include "accuracy/reply/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

using Character = utf8proc_int32_t;

bool IsOneOf(std::string_view word, std::string_view choices, char separator) {
  if (word.empty()) return false;
  for (std::size_t at = choices.find(word); at != std::string_view::npos;
       at = choices.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || choices[at - 1] == separator) &&
        (end == choices.size() || choices[end] == separator)) {
      return true;
    }
  }
  return false;
}

// Bytes that are not UTF-8 are left as they are.
std::string NormalizeUnicode(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                     UTF8PROC_IGNORE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  if (size < 0) return std::string(text);
  return {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)};
}

std::string WithPlainPunctuation(std::string_view original) {
  constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\r\n", "\n"}, {"\r", "\n"}, {"−", "-"},     {"‐", "-"},     {"–", "-"},    {"’", "'"},
       {"‘", "'"},     {"“", "\""},  {"”", "\""},    {"٬", ","},     {"٫", "."},    {"٪", "%"},
       {"،", ", "},    {"、", ", "}, {"。", ". "},   {"।", ". "},    {"\\$", "$"},  {"\\_", "_"},
       {"\\%", "%"},   {"{,}", ","}, {"&amp;", "&"}, {"&", " and "}, {"<br>", " "}, {"\\|", "/"}});
  // A full-width comma never groups digits, so it must go before it is folded into a plain one.
  std::string text = NormalizeUnicode(ReplaceAll(original, "，", ", "), 0);
  for (const auto& [from, to] : kSpellings) text = ReplaceAll(text, from, to);
  return text;
}

// Unicode lays out each script's digits in a row from zero.
char AsciiDigit(Character digit) {
  int below = 0;
  while (utf8proc_category(digit - below - 1) == UTF8PROC_CATEGORY_ND) ++below;
  return static_cast<char>('0' + (below % 10));
}

// Thai, Lao, kana, Chinese, and Hangul, whose particles attach to the word before.
bool IsUnspacedScript(Character c) {
  return (c >= 0x0E00 && c <= 0x0EFF) || (c >= 0x3040 && c <= 0x9FFF) ||
         (c >= 0xAC00 && c <= 0xD7AF);
}

Token::Kind KindOf(utf8proc_category_t category) {
  if (category == UTF8PROC_CATEGORY_ND) return Token::Kind::kDigits;
  const bool letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
  return letter ? Token::Kind::kWord : Token::Kind::kSymbol;
}

std::vector<Token> Tokenize(std::string_view text) {
  std::vector<Token> tokens;
  std::size_t spaces = 0;
  bool parted = false;
  bool bold = false;
  while (!text.empty()) {
    Character c = ' ';
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &c);
    const std::string_view bytes =
        text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
    text.remove_prefix(bytes.size());
    const bool starts_line = tokens.empty() || tokens.back().text == "\n";
    const bool bullet = c == '*' && starts_line && text.starts_with(' ');
    if (length < 0 || c == ' ' || c == '\t') {
      ++spaces;
      continue;
    }
    if (c == '\n') bold = false;
    if (c == '*' && text.starts_with('*')) {
      bold = !bold;
      text.remove_prefix(1);
    }
    if ((c == '*' && !bullet) || c == '`') {
      parted = true;
      continue;
    }
    const utf8proc_category_t category = utf8proc_category(c);
    const Token::Kind kind = KindOf(category);
    const bool alone = kind == Token::Kind::kSymbol || IsUnspacedScript(c);
    const bool capital = category == UTF8PROC_CATEGORY_LU;
    if (parted && spaces == 0 && !alone && !starts_line && !tokens.back().is_symbol()) spaces = 1;
    if (starts_line || alone || spaces > 0 || tokens.back().kind != kind ||
        tokens.back().unspaced_script) {
      tokens.push_back({.kind = kind,
                        .letter_case = capital ? Token::Case::kUpper : Token::Case::kLower,
                        .spaces = spaces + (starts_line ? 1 : 0),
                        .unspaced_script = alone && kind == Token::Kind::kWord,
                        .bold = bold});
    } else if (!capital && tokens.back().is_capitalised()) {
      tokens.back().letter_case = Token::Case::kTitle;
    }
    if (kind == Token::Kind::kDigits) {
      tokens.back().text += AsciiDigit(c);
    } else {
      tokens.back().text += bytes;
    }
    spaces = 0;
    parted = false;
  }
  return tokens;
}

}  // namespace

bool Token::In(std::string_view choices) const { return IsOneOf(text, choices, ' '); }

Tokens::Tokens(std::string_view text) {
  for (Token& token : Tokenize(WithPlainPunctuation(text))) {
    if (token.is_word()) token.text = NormalizeUnicode(token.text, UTF8PROC_CASEFOLD);
    const int last = size() - 1;
    const bool contracted = token.text == "t" && token.touches() && (*this)[last].text == "'" &&
                            (*this)[last - 1].text.ends_with('n');
    if (contracted) {
      tokens_.pop_back();
      std::string& verb = tokens_.back().text;
      if (verb != "can") verb.pop_back();
      if (verb == "wo") verb = "will";
    } else if (token.text == "cannot") {
      token.text = "can";
      tokens_.push_back(std::move(token));
    } else {
      tokens_.push_back(std::move(token));
      continue;
    }
    tokens_.push_back({.kind = Token::Kind::kWord, .text = "not"});
  }
}

const Token& Tokens::operator[](int i) const {
  static const Token kLineEnd{.text = "\n"};
  return i < 0 || i >= size() ? kLineEnd : tokens_[static_cast<std::size_t>(i)];
}

bool Tokens::Has(int i, std::string_view phrase) const {
  while (true) {
    const std::size_t space = phrase.find(' ');
    if (!IsOneOf((*this)[i++].text, phrase.substr(0, space), '|')) return false;
    if (space == std::string_view::npos) return true;
    phrase.remove_prefix(space + 1);
  }
}

bool Tokens::HasBefore(int end, std::string_view phrase) const {
  return Has(end - 1 - static_cast<int>(std::ranges::count(phrase, ' ')), phrase);
}

bool Tokens::AnyIn(int begin, int end, std::string_view choices) const {
  for (int i = begin; i < end; ++i) {
    if ((*this)[i].In(choices)) return true;
  }
  return false;
}

bool Tokens::JoinedAt(int i) const {
  const Tokens& t = *this;
  const auto is_word_part = [&](int at) { return !t[at].is_symbol() && !t[at].unspaced_script; };
  const auto links = [&](int at) {
    return t[at].In("- _ @ .") && t[at].touches() && t[at + 1].touches() && is_word_part(at - 1) &&
           is_word_part(at + 1);
  };
  return (t[i].touches() && is_word_part(i - 1) && is_word_part(i)) || links(i) || links(i - 1);
}

std::string Tokens::Text(int begin, int end) const {
  std::string text;
  for (int i = begin; i < end; ++i) {
    text += (i == begin || (*this)[i].touches() ? "" : " ") + (*this)[i].text;
  }
  return text;
}

bool IsAuxiliary(const Token& word) {
  return word.In("is are was were has have had does do did will would can could");
}

bool IsFunctionWord(const Token& word) {
  return word.In(
      "a about according across after again all also altogether am an and any approximately are "
      "around as at based be because been before being both but by can could currently d did do "
      "does during each either every exactly far for found from had has have he her here his how "
      "however i if in into is it its just list ll m many me meanwhile more much my name namely "
      "neither no none nor not note now of ok okay on only or otherwise our out over overall per "
      "please re right roughly s she should show since so sorry still sure tell than thanks that "
      "the their them then there these they this those to today unfortunately up us ve was we well "
      "were what when where whereas which while who whom whose why will with would yes yet you "
      "your yours");
}

std::string WithoutAccents(std::string_view word) {
  return NormalizeUnicode(word, UTF8PROC_STRIPMARK);
}

std::string Stem(std::string_view word) {
  constexpr auto kIrregular =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"spent", "spend"},
                                                                    {"paid", "pay"},
                                                                    {"sold", "sell"},
                                                                    {"made", "mak"},
                                                                    {"bought", "buy"},
                                                                    {"took", "tak"},
                                                                    {"taken", "tak"},
                                                                    {"sent", "send"},
                                                                    {"got", "get"},
                                                                    {"used", "use"},
                                                                    {"using", "use"},
                                                                    {"won", "win"},
                                                                    {"brought", "bring"},
                                                                    {"ran", "run"},
                                                                    {"people", "person"}});
  for (const auto& [form, stem] : kIrregular) {
    if (word == form) return std::string(stem);
  }
  for (const std::string_view suffix : {"ies", "ing", "ed", "es", "s", "e", "y"}) {
    if (word.size() >= suffix.size() + 3 && word.ends_with(suffix)) {
      word.remove_suffix(suffix.size());
      break;
    }
  }
  // "shipped" and "cancelled" double their last letter.
  if (word.size() > 3 && word.back() == word[word.size() - 2]) word.remove_suffix(1);
  return std::string(word);
}

}  // namespace gtest_ctx::accuracy
