// Text as words, runs of digits and symbols, in one form for every script and letter case.
#ifndef GTEST_CTX_ACCURACY_REPLY_WORDS_H_
#define GTEST_CTX_ACCURACY_REPLY_WORDS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::accuracy {

struct Token {
  enum class Kind { kWord, kDigits, kSymbol };
  enum class Case { kLower, kTitle, kUpper };

  Kind kind = Kind::kSymbol;
  std::string text = {};  // Case-folded, with ASCII digits. "\n" ends a line.
  Case letter_case = Case::kLower;
  std::size_t spaces = 1;        // Before it. None when it touches the token before.
  bool unspaced_script = false;  // One character of a script that puts no spaces between words.
  bool bold = false;

  bool is_word() const { return kind == Kind::kWord; }
  bool is_digits() const { return kind == Kind::kDigits; }
  bool is_symbol() const { return kind == Kind::kSymbol; }
  bool is_capitalised() const { return letter_case != Case::kLower; }
  bool touches() const { return spaces == 0; }
  // `choices` is separated by spaces.
  bool In(std::string_view choices) const;
};

// Can be read past either end, where it holds line ends, so that rules need no bounds checks.
class Tokens {
 public:
  // Drops Markdown's marks of emphasis and spells "n't" as "not".
  explicit Tokens(std::string_view text);

  int size() const { return static_cast<int>(tokens_.size()); }
  const Token& operator[](int i) const;

  // Whether the tokens from `i` on are the words of `phrase`, each of which may be "this|that".
  bool Has(int i, std::string_view phrase) const;
  // Whether the tokens just before `end` are.
  bool HasBefore(int end, std::string_view phrase) const;
  // Whether any token in [begin, end) is among `choices`.
  bool AnyIn(int begin, int end, std::string_view choices) const;
  // Whether tokens `i - 1` and `i` are parts of one word or id, as in CUST002 or INV-204.
  bool JoinedAt(int i) const;
  std::string Text(int begin, int end) const;

 private:
  std::vector<Token> tokens_;
};

// Whether the word says little by itself, such as "the".
bool IsFunctionWord(const Token& word);
bool IsAuxiliary(const Token& word);
// The same for "fail", "fails" and "failed".
std::string Stem(std::string_view word);
std::string WithoutAccents(std::string_view word);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_WORDS_H_
