// What in a stored value is distinctive enough for its presence in a text to mean that it was read:
// "CUST002" and "48211.07", but not "2" or "pending". Both are cut into pieces with fingerprints,
// which are equal where the text shows the value.
#ifndef GTEST_CTX_AUDIT_DISTINCTIVE_VALUES_H_
#define GTEST_CTX_AUDIT_DISTINCTIVE_VALUES_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::audit {

using Fingerprint = std::uint64_t;  // Means nothing outside this process.

struct Piece {
  enum class Kind {
    kIdentifier,  // An id, an address or a phone number, in any letter case.
    kWording,     // The first words of a value, as written.
    kLoneWord,    // A value of one word, which may be ordinary language.
    kStretch,     // A few words from anywhere in a long text.
    kNumber,      // A quantity, however it is grouped.
    kDigits,      // Text made of digits, such as an account number.
    kSubject,     // A subject under the name of the column that holds it.
  };

  Kind kind;
  Fingerprint fingerprint;
  std::string_view text;
  bool is_inner = false;  // Whether it is only a part of a stored text.
};

using PieceVisitor = std::function<void(const Piece&)>;

// The pieces that a stored value is known by. Their text lasts only for the visit.
void ForEachStoredPiece(const Value& value, const Column& column, const PieceVisitor& visit);

// Every piece of `text` that could be a stored one. Their number is linear in its length.
void ForEachShownPiece(std::string_view text, const PieceVisitor& visit);

// `text` as it is, and with each layer of backslash escapes undone.
void ForEachReading(std::string_view text, const std::function<void(std::string_view)>& visit);

// The shown pieces of every reading.
void ForEachPieceInAnyReading(std::string_view text, const PieceVisitor& visit);

// All of `text` as one piece, of a kind that is made of words.
Fingerprint FingerprintAs(Piece::Kind kind, std::string_view text);

Fingerprint SubjectFingerprint(std::string_view column, std::string_view subject);

// Whether these digits identify something with no word beside them to say so.
bool IsLongAndUnround(std::string_view digits);

struct NumberShape {
  std::size_t whole_digits = 0;
  std::size_t significant_digits = 0;

  friend auto operator<=>(const NumberShape&, const NumberShape&) = default;
};
NumberShape ShapeOf(std::string_view number);

// A sum or a count can equal a stored number by chance. Whether a random number of this shape would
// hardly ever hit one of `count`.
bool IsRare(NumberShape shape, std::size_t count);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_DISTINCTIVE_VALUES_H_
