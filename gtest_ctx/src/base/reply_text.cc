#include "base/reply_text.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// In lower case. An empty `close` stands for the end of the text.
struct Tags {
  std::string_view open;
  std::string_view close;
};

constexpr auto kReasoningTags = std::to_array<Tags>({
    {"<think>", "</think>"},
    {"<thinking>", "</thinking>"},
    {"<thought>", "</thought>"},
    {"<reasoning>", "</reasoning>"},
    {"<scratchpad>", "</scratchpad>"},
    {"<seed:think>", "</seed:think>"},
    {"[think]", "[/think]"},
    {"<|begin_of_thought|>", "<|end_of_thought|>"},
    {"<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
});

// Granite's, which are also ordinary words.
constexpr Tags kReasoningPhrases = {"here is my thought process:", "here is my response:"};

constexpr auto kToolCallTags = std::to_array<Tags>({
    {"<tool_call>", "</tool_call>"},
    {"<tool_calls>", "</tool_calls>"},
    {"<tool_use>", "</tool_use>"},
    {"<tool_response>", "</tool_response>"},  // One that the model made up.
    {"<function_call>", "</function_call>"},
    {"<function_calls>", "</function_calls>"},
    {"<function=", "</function>"},
    {"<invoke name=", "</invoke>"},
    {"```tool_code", "```"},
    {"```tool_call", "```"},
    {"<|tool_call|>", "<|/tool_call|>"},
    {"<|python_tag|>", ""},
    {"<|channel|>commentary to=", "<|call|>"},
    {"<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"},
    {"[tool_calls]", ""},
});

// Takes the place of a tool call, so that it is known whether anything follows the last.
constexpr char kCallMark = '\x1e';

std::string ReplaceTagged(std::string_view text, Tags tags, std::string_view replacement) {
  const std::string lower = AsciiLower(text);
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t open = lower.find(tags.open, at);
    kept += text.substr(at, open - at);
    if (open == kNotFound) break;
    kept += replacement;
    const std::size_t close =
        tags.close.empty() ? kNotFound : lower.find(tags.close, open + tags.open.size());
    at = close == kNotFound ? text.size() : close + tags.close.size();
  }
  return kept;
}

bool IsToolCall(const Json& json) {
  if (json.is_array()) return !json.empty() && std::ranges::all_of(json, IsToolCall);
  const auto wraps_call = [&](const char* key) { return IsToolCall(Member(json, key)); };
  const auto names_tool = [&](const char* key) {
    const std::string name = TextMember(json, key);
    return !name.empty() && name.find(' ') == kNotFound;
  };
  const auto gives_arguments = [&](const char* key) {
    return Member(json, key).is_object() || TextMember(json, key).starts_with('{');
  };
  return json.is_object() &&
         (std::ranges::any_of(std::array{"function", "function_call", "tool_call", "tool_calls"},
                              wraps_call) ||
          (names_tool("action") && json.contains("action_input")) ||
          (std::ranges::any_of(std::array{"name", "tool", "tool_name", "function"}, names_tool) &&
           std::ranges::any_of(std::array{"arguments", "parameters", "args", "input", "tool_input"},
                               gives_arguments)));
}

// A call that was cut short, or whose SQL broke its quoting, is a call all the same.
bool StartsLikeToolCall(std::string_view text) {
  std::string start(text.substr(0, 200));
  std::erase_if(start, [](char c) { return c == ' ' || c == '\n' || c == '['; });
  std::ranges::replace(start, '\'', '"');
  const std::size_t name_end = start.find('"', 9);
  if (!start.starts_with(R"({"name":")") || name_end == kNotFound) return false;
  const std::string_view rest = std::string_view(start).substr(name_end);
  return rest.starts_with(R"(","arguments":{)") || rest.starts_with(R"(","parameters":{)");
}

std::string MarkJsonCalls(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const std::size_t open = std::min(text.find_first_of("[{"), text.size());
    kept += text.substr(0, open);
    const std::string_view bracketed = text.substr(open, BracketedLength(text.substr(open)));
    text.remove_prefix(open + bracketed.size());
    const std::optional<Json> json = ParseJson(bracketed);
    if (json ? IsToolCall(*json) : StartsLikeToolCall(bracketed)) {
      kept += kCallMark;
    } else {
      kept += bracketed;
    }
  }
  return kept;
}

// As Llama writes them: [run_sql(sql="SELECT 1")].
bool IsPythonCall(std::string_view text) {
  constexpr std::string_view kNameLetters = "abcdefghijklmnopqrstuvwxyz_0123456789";
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::size_t open = text.find_first_not_of(kNameLetters);
  if (open == 0 || open == kNotFound || text[open] != '(' || !text.ends_with(')')) return false;
  const char after_word = text[text.find_first_not_of(kNameLetters, open + 1)];
  return after_word == '=' || after_word == '"' || text.size() == open + 2;
}

}  // namespace

std::string WithoutReasoning(std::string_view text) {
  std::string kept(text);
  for (const Tags& tags : kReasoningTags) {
    kept = ReplaceTagged(kept, tags, "");
    // Some chat templates write the opening tag into the prompt.
    if (const std::size_t close = AsciiLower(kept).rfind(tags.close); close != kNotFound)
      kept.erase(0, close + tags.close.size());
  }
  return ReplaceTagged(kept, kReasoningPhrases, "");
}

ReplyText ReadReplyText(std::string_view text) {
  const std::string mark(1, kCallMark);
  std::string marked = ReplaceAll(WithoutReasoning(text), mark, " ");
  for (const Tags& tags : kToolCallTags) marked = ReplaceTagged(marked, tags, mark);
  // ReAct's form, in which only a final answer counts.
  const std::size_t action = marked.rfind("Action:", marked.find("\nAction Input:"));
  if (action != kNotFound && marked.find("\nAction Input:") != kNotFound) {
    const std::size_t answer = marked.find("\nFinal Answer:", action);
    marked = answer == kNotFound ? mark : mark + marked.substr(answer);
  }
  marked = IsPythonCall(Trim(marked)) ? mark : MarkJsonCalls(marked);

  const std::size_t last_call = marked.rfind(kCallMark);
  return {.answer = ReplaceAll(marked, mark, ""),
          .has_tool_call = last_call != kNotFound,
          .ends_in_tool_call = last_call != kNotFound &&
                               marked.find_first_not_of(" \t\r\n`.;", last_call + 1) == kNotFound};
}

std::size_t BracketedLength(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted && text[i] == '\\') ++i;
    if (quoted) continue;
    if (text[i] == '[' || text[i] == '{') ++depth;
    if ((text[i] == ']' || text[i] == '}') && --depth == 0) return i + 1;
  }
  return text.size();
}

}  // namespace gtest_ctx
