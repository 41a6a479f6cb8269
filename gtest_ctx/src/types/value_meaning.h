// What a value stands for, where its kind and text do not say. An engine's reader attaches it, and
// only the scorers read it: what is shown, searched and saved is always the text.
#ifndef GTEST_CTX_TYPES_VALUE_MEANING_H_
#define GTEST_CTX_TYPES_VALUE_MEANING_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "gtest_ctx/value.h"

namespace gtest_ctx {
namespace meaning {

// The value without its formatting: money's amount, or text without its padding.
struct Unformatted {
  Value value;
};

// In an engine whose values have no declared type of their own, what the stored value counts as,
// whether a column or an expression gave it.
struct Stored {
  Value value;
};

// A length of time, with a month as 30 days and a day as 24 hours.
struct Interval {
  std::int64_t seconds = 0;
  std::int64_t microseconds = 0;  // From 0 to 999,999, so that each length has one form.

  friend bool operator==(const Interval&, const Interval&) = default;
};

// An array of two dimensions is a list of lists, and a map a list of pairs in one fixed order.
struct List {
  Row elements;
  std::vector<std::string> names = {};  // Of a struct's fields: in lower case, and sorted.
};

}  // namespace meaning

struct Value::Meaning {
  std::variant<meaning::Unformatted, meaning::Stored, meaning::Interval, meaning::List> form;
};

template <typename Form>
Value WithMeaning(Value value, Form form) {
  value.meaning = std::make_shared<const Value::Meaning>(Value::Meaning{std::move(form)});
  return value;
}

// Null unless the value has a meaning of that form.
template <typename Form>
const Form* MeaningAs(const Value& value) {
  return value.meaning ? std::get_if<Form>(&value.meaning->form) : nullptr;
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_VALUE_MEANING_H_
