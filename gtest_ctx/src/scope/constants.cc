#include "scope/constants.h"

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::scope {
namespace {

using Document = nlohmann::json;

Term Unset(Type type) {
  return {.kind = Term::Kind::kConstantOrNull, .type = type, .is_unset = true};
}

Term NullOf(Type type) { return {.kind = Term::Kind::kNullConstant, .type = type}; }

// What a setting with no value reads as: NULL at first, and '' once a session has set and reset it.
bool IsBlank(const Term& term) {
  return term.kind == Term::Kind::kConstantOrNull && term.type == Type::kText && term.text.empty();
}

// Discarded when it is invalid, or too large to take apart cheaply.
Document ParseDocument(const std::string& text) {
  constexpr std::size_t kLongest = 8192;
  constexpr int kDeepest = 32;
  if (text.size() > kLongest) return Document::value_t::discarded;
  bool is_too_deep = false;
  const auto check = [&](int depth, Document::parse_event_t /*event*/, Document& value) {
    is_too_deep = is_too_deep || depth > kDeepest;
    // json keeps the sign of -0 and jsonb drops it, so it must not pass for an integer.
    if (value.type() == Document::value_t::number_integer && value == 0) value = -0.0;
    return true;
  };
  Document document = Document::parse(text, check, /*allow_exceptions=*/false);
  return is_too_deep ? Document(Document::value_t::discarded) : std::move(document);
}

// Removes one element, and the spaces before it, from the front of an array's text.
std::optional<std::string> TakeArrayElement(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::string element;
  if (!text.starts_with('"')) {
    element = text.substr(0, text.find_first_of(",{}\"\\ \t\n\r\f\v"));
    text.remove_prefix(element.size());
    return element.empty() ? std::nullopt : std::optional(element);
  }
  for (text.remove_prefix(1); !text.starts_with('"'); text.remove_prefix(1)) {
    if (text.starts_with('\\')) text.remove_prefix(1);
    if (text.empty()) return std::nullopt;
    element += text.front();
  }
  text.remove_prefix(1);
  return AsciiLower(element) == "null" ? std::nullopt : std::optional(element);
}

}  // namespace

bool IsKnownText(const Term& term) {
  return term.kind == Term::Kind::kConstant && CommonType(term.type, Type::kText) == Type::kText;
}

std::optional<std::vector<std::string>> SimpleArrayElements(std::string_view text) {
  if (!text.starts_with('{') || !text.ends_with('}')) return std::nullopt;
  std::vector<std::string> elements;
  for (text.remove_prefix(1); !text.empty(); text.remove_prefix(1)) {
    std::optional<std::string> element = TakeArrayElement(text);
    if (!element || !(text == "}" || text.starts_with(','))) return std::nullopt;
    elements.push_back(*std::move(element));
  }
  return elements;
}

std::vector<Term> JsonElements(const Term& array) {
  const std::string& text = array.text;
  if (!IsKnownText(array) || !text.starts_with('[') ||
      text.find_first_of("[{\\", 1) != std::string::npos) {
    return {};
  }
  const Document parsed = Document::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!parsed.is_array()) return {};
  std::vector<Term> elements;
  for (const Document& element : parsed) {
    constexpr std::size_t kLongestInteger = 18;
    const bool is_integer = element.is_number_integer() && element.dump().size() <= kLongestInteger;
    if (parsed.front().is_string() ? !element.is_string() : !is_integer) return {};
    elements.push_back(is_integer ? Term::Constant(element.dump(), Type::kInteger)
                                  : Term::Constant(element.get<std::string>(), Type::kText));
  }
  return elements;
}

std::optional<bool> TruthOf(const Term& constant) {
  const std::string text = AsciiLower(constant.text);
  if (text == "true" || text == "t" || text == "on" || text == "1") return true;
  if (text == "false" || text == "f" || text == "off" || text == "0") return false;
  return std::nullopt;
}

Term CastConstant(Term constant, Type type) {
  const bool refuses_blank = IsNumber(type) || type == Type::kUuid || type == Type::kJson;
  if (constant.kind == Term::Kind::kNullConstant) return NullOf(type);
  if (constant.is_unset || (IsBlank(constant) && refuses_blank)) return Unset(type);
  if (constant.kind == Term::Kind::kConstantOrBlank) {
    if (type == Type::kText) return constant;
    if (refuses_blank) constant.kind = Term::Kind::kConstantOrNull;
  }
  const bool is_textual = constant.type == Type::kLiteral || constant.type == Type::kText;
  if (!constant.is_constant() ||
      (!is_textual && !IsPlain(constant.type) && constant.type != type)) {
    return {};
  }
  if (IsPlain(type) || type == Type::kNumeric) {
    const std::optional<std::string> printed = Canonical(constant.text, type);
    if (!printed) return {};
    constant.text = *printed;
  } else if (!is_textual && constant.type != type) {
    return {};
  }
  constant.type = type;
  return constant;
}

Term CoalesceConstants(const std::vector<Term>& terms) {
  Type type = Type::kLiteral;
  for (const Term& term : terms) type = CommonType(type, term.type);
  if (type == Type::kLiteral) type = Type::kText;
  if (!IsPlain(type) && type != Type::kJson && type != Type::kBoolean) return {};

  std::optional<Term> value;
  bool may_be_blank = false;
  for (const Term& term : terms) {
    if (term.kind == Term::Kind::kNullConstant || term.is_unset) continue;
    if (IsBlank(term)) {
      may_be_blank = true;
      continue;
    }
    const Term next = CastConstant(term, type);
    if (!next.is_constant() || (value && value->text != next.text)) return {};
    value = next;
    if (next.kind == Term::Kind::kConstant) break;
  }
  if (!value) {
    if (may_be_blank) return {.kind = Term::Kind::kConstantOrNull, .type = type};
    return std::ranges::any_of(terms, &Term::is_unset) ? Unset(type) : NullOf(type);
  }
  if (may_be_blank && !value->text.empty()) value->kind = Term::Kind::kConstantOrBlank;
  return *value;
}

Term NullIfConstants(Term left, const Term& right) {
  if (left.type != Type::kText || left.is_variable()) return {};
  if (left.kind == Term::Kind::kConstantOrBlank) {
    if (!IsKnownText(right) || !right.text.empty()) return {};
    left.kind = Term::Kind::kConstantOrNull;
  }
  if (!left.is_constant() || (IsKnownText(right) && right.text != left.text)) return left;
  if (IsKnownText(right) && right.text.empty()) return Unset(Type::kText);
  left.kind = Term::Kind::kConstantOrNull;
  return left;
}

Term JsonField(const Term& document, const std::vector<std::string>& path, Type type) {
  if (document.is_unset) return Unset(type);
  if (document.kind == Term::Kind::kNullConstant) return NullOf(type);
  if (!document.is_constant()) return {.type = type};
  const Document root = ParseDocument(document.text);
  const Document* member = &root;
  for (const std::string& key : path) {
    // In a path, NULL is no key.
    if (!member->is_object() || AsciiLower(key) == "null") return {.type = type};
    const auto found = member->find(key);
    if (found == member->end()) return NullOf(type);
    member = &*found;
  }
  Term field{.kind = document.kind, .type = type};
  if (type == Type::kJson || member->is_boolean() || member->is_number_integer()) {
    field.text = member->dump();
  } else if (member->is_string()) {
    field.text = member->get<std::string>();
  } else {  // json and jsonb print the other kinds differently.
    return member->is_null() ? NullOf(type) : Term{.type = type};
  }
  return field;
}

}  // namespace gtest_ctx::scope
