#include "model/estimate.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "model/tool_set_cache.h"

namespace gtest_ctx::model {
namespace {

enum class Glyph { kLower, kUpper, kDigit, kSpace, kNewline, kMark, kForeign };

Glyph GlyphOf(char letter) {
  if (letter >= 'a' && letter <= 'z') return Glyph::kLower;
  if (letter >= 'A' && letter <= 'Z') return Glyph::kUpper;
  if (letter >= '0' && letter <= '9') return Glyph::kDigit;
  if (letter == ' ' || letter == '\t') return Glyph::kSpace;
  if (letter == '\n' || letter == '\r') return Glyph::kNewline;
  return static_cast<unsigned char>(letter) < 128 ? Glyph::kMark : Glyph::kForeign;
}

// The tokens in a run of `length` bytes of one kind, followed by a run of kind `next`.
double PriceOfRun(Glyph glyph, double length, Glyph next) {
  switch (glyph) {
    case Glyph::kLower:
      return 1 + std::max(0.0, length - 7) * 0.1;
    case Glyph::kUpper:  // A word's capital is part of its first token.
      return length == 1 && next == Glyph::kLower ? 0.1 : std::max(1.0, length * 0.4);
    case Glyph::kDigit:
      return length;
    case Glyph::kSpace:  // One space joins the word or mark after it.
      return length > 1 || next == Glyph::kDigit ? 1 : 0;
    case Glyph::kNewline:
      return length;
    case Glyph::kMark:
      return std::max(1.0, length * 0.45);
    case Glyph::kForeign:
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
    const Glyph glyph = GlyphOf(text[start]);
    while (end < text.size() && GlyphOf(text[end]) == glyph) ++end;
    const Glyph next = end < text.size() ? GlyphOf(text[end]) : Glyph::kNewline;
    tokens += PriceOfRun(glyph, static_cast<double>(end - start), next);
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
