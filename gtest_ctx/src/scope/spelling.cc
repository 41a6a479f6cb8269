#include "scope/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

using Spelling = std::optional<std::string>;

class Speller {
 public:
  Speller(const Schema& schema, const LeafSpeller& leaf) : schema_(schema), leaf_(leaf) {}

  Spelling MatchesAt(const Tree& tree) {
    if (++size_ > kLargest) return std::nullopt;
    if (!tree.is_structured()) return tree.dump();
    const std::string_view kind = KindOf(tree);
    const Tree& body = BodyOf(tree);
    if (kind == "ColumnRef" || kind == "ParamRef") return leaf_(tree);
    if (kind == "A_Const" && body.contains("sval")) {
      return QuoteLiteral(TextAt(At(body, "sval"), "sval"));
    }
    if (kind == "A_Const" && schema_.semantics().has_dynamic_types) {  // Where TRUE is 1.
      if (body.contains("boolval")) return FlagAt(At(body, "boolval"), "boolval") ? "1" : "0";
      if (const std::optional<int> integer = IntegerOf(tree)) return std::to_string(*integer);
    }
    if (kind == "SubLink" || (kind == "FuncCall" && !IsSameInAnySession(body))) return std::nullopt;
    if (kind == "SQLValueFunction" && TextAt(body, "op").find("TIME") == std::string_view::npos &&
        TextAt(body, "op") != "SVFOP_CURRENT_DATE") {
      return std::nullopt;
    }
    const bool is_equality =
        kind == "A_Expr" && WordsOf(At(body, "name")) == kEquals &&
        (TextAt(body, "kind") == "AEXPR_OP" || TextAt(body, "kind") == "AEXPR_OP_ANY");
    if (is_equality && !schema_.semantics().has_dynamic_types) return SpellEquality(body);

    std::string text = "(";
    for (const auto& item : tree.items()) {
      if (item.key() == "location") continue;
      const Spelling part = MatchesAt(item.value());
      if (!part) return std::nullopt;
      text += fmt::format("{} {},", item.key(), *part);
    }
    return text + ")";
  }

 private:
  static constexpr int kLargest = 200;
  inline static const std::vector<std::string> kEquals = {"="};

  // Its sides may change places, and `x = 7` means `x = '7'` if it means anything.
  Spelling SpellEquality(const Tree& body) {
    const auto side = [&](const char* key) {
      const std::optional<int> integer = IntegerOf(At(body, key));
      return integer ? QuoteLiteral(std::to_string(*integer)) : MatchesAt(At(body, key));
    };
    Spelling left = side("lexpr");
    Spelling right = side("rexpr");
    if (!left || !right) return std::nullopt;
    const auto is_constant = [](const std::string& text) {
      return text.starts_with('\'') || text == kSubjectSpelling;
    };
    if (is_constant(*left) && is_constant(*right)) return std::nullopt;
    if (TextAt(body, "kind") == "AEXPR_OP" && is_constant(*left)) std::swap(left, right);
    return fmt::format("({} {} {})", *left, TextAt(body, "kind"), *right);
  }

  // Whether a call gives the same in any session.
  bool IsSameInAnySession(const Tree& call) const {
    const QualifiedName name = Qualify(WordsOf(At(call, "funcname")), schema_);
    for (const char* word : {"random", "current_", "pg_", "clock", "has_"}) {
      if (name.name.find(word) != std::string::npos) return false;
    }
    bool is_known = false;
    for (const std::string& place :
         name.schema.empty() ? schema_.search_path : std::vector{name.schema}) {
      const auto overloads = schema_.functions.find({place, name.name});
      if (overloads == schema_.functions.end()) continue;
      is_known = true;
      for (const Function& function : overloads->second) {
        if (function.kind != Function::Kind::kPure || function.is_aggregate) return false;
      }
    }
    return is_known && !call.contains("over");
  }

  const Schema& schema_;
  const LeafSpeller& leaf_;
  int size_ = 0;
};

}  // namespace

std::optional<std::string> SpellTest(const Tree& node, bool outcome, const Schema& schema,
                                     const LeafSpeller& leaf) {
  const Spelling text = Speller(schema, leaf).MatchesAt(node);
  return text && !outcome ? "NOT " + *text : text;
}

}  // namespace gtest_ctx::scope
