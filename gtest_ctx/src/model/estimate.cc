#include "model/estimate.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "model/tool_set_cache.h"

namespace gtest_ctx::model {
namespace {

enum class CharacterClass { kLower, kUpper, kDigit, kSpace, kNewline, kPunctuation, kNonAscii };

CharacterClass ClassifyCharacter(char letter) {
  if (letter >= 'a' && letter <= 'z') return CharacterClass::kLower;
  if (letter >= 'A' && letter <= 'Z') return CharacterClass::kUpper;
  if (letter >= '0' && letter <= '9') return CharacterClass::kDigit;
  if (letter == ' ' || letter == '\t') return CharacterClass::kSpace;
  if (letter == '\n' || letter == '\r') return CharacterClass::kNewline;
  return static_cast<unsigned char>(letter) < 128 ? CharacterClass::kPunctuation
                                                  : CharacterClass::kNonAscii;
}

// The tokens in a run of `length` bytes of one kind, followed by a run of kind `next`.
double TokensInRun(CharacterClass kind, double length, CharacterClass next) {
  switch (kind) {
    case CharacterClass::kLower:
      return 1 + std::max(0.0, length - 7) * 0.1;
    case CharacterClass::kUpper:  // A word's capital is part of its first token.
      return length == 1 && next == CharacterClass::kLower ? 0.1 : std::max(1.0, length * 0.4);
    case CharacterClass::kDigit:
      return length;
    case CharacterClass::kSpace:  // One space joins the word or mark after it.
      return length > 1 || next == CharacterClass::kDigit ? 1 : 0;
    case CharacterClass::kNewline:
      return length;
    case CharacterClass::kPunctuation:
      return std::max(1.0, length * 0.45);
    case CharacterClass::kNonAscii:
      return length * 0.5;
  }
  return 0;
}

std::int64_t EstimateContent(const Message& message) {
  std::int64_t tokens = EstimateTokens(message.text) + EstimateTokens(message.aside);
  for (const ToolRequest& request : message.tool_requests) {
    tokens += EstimateCall(request.name, request.arguments);
  }
  return tokens;
}

}  // namespace

std::int64_t EstimateTokens(std::string_view text) {
  double tokens = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    const CharacterClass kind = ClassifyCharacter(text[start]);
    while (end < text.size() && ClassifyCharacter(text[end]) == kind) ++end;
    const CharacterClass next =
        end < text.size() ? ClassifyCharacter(text[end]) : CharacterClass::kNewline;
    tokens += TokensInRun(kind, static_cast<double>(end - start), next);
  }
  return std::llround(tokens);
}

std::int64_t EstimateCall(std::string_view name, std::string_view arguments) {
  constexpr std::int64_t kAroundCall = 16;  // <tool_call>{"name": "", "arguments": }</tool_call>
  return kAroundCall + EstimateTokens(name) + EstimateTokens(arguments);
}

std::int64_t EstimateSchema(const ToolSpec& tool) {
  constexpr std::int64_t kAroundTool = 22;  // {"type": "function", "function": {"name": ...}}
  return kAroundTool + EstimateTokens(tool.name) + EstimateTokens(tool.description) +
         EstimateTokens(tool.schema);
}

std::int64_t EstimateSchemas(std::span<const ToolSpec> tools) {
  static ToolSetCache<std::int64_t> cache([](std::span<const ToolSpec> set) {
    std::int64_t tokens = 0;
    for (const ToolSpec& tool : set) tokens += EstimateSchema(tool);
    return tokens;
  });
  return *cache.Get(tools);
}

Usage EstimateUsage(const ModelRequest& request, const Message& reply) {
  Usage usage{.input = kTokensAroundMessage + EstimateSchemas(request.tools),
              .output = EstimateContent(reply)};
  if (!request.system.empty()) usage.input += kTokensAroundMessage + EstimateTokens(request.system);
  for (const Message& message : request.messages) {
    usage.input += kTokensAroundMessage + EstimateContent(message);
  }
  return usage;
}

}  // namespace gtest_ctx::model
