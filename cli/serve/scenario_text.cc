#include "cli/serve/scenario_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "input/yaml_scalar.h"

namespace gtest_ctx::serve {
namespace {

using input::YamlScalar;

// The question's first words: "how_much_have_i_paid".
std::string NewId(const Suite& suite, std::string_view question) {
  constexpr std::size_t kLongEnough = 32;
  std::string stem;
  for (const char letter : AsciiLower(question)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      if (stem.size() < 2 * kLongEnough) stem += letter;
    } else if (stem.size() >= kLongEnough) {
      break;
    } else if (!stem.empty() && stem.back() != '_') {
      stem += '_';
    }
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (stem.empty()) stem = "question";
  std::string id = stem;
  for (int n = 2; std::ranges::count(suite.scenarios, id, &Scenario::id) > 0; ++n) {
    id = fmt::format("{}_{}", stem, n);
  }
  return id;
}

// A query of several lines keeps them, unless it holds a character that YAML must have escaped.
void SuggestTruth(std::string_view sql, std::vector<std::string>& lines) {
  const std::string quoted = YamlScalar(sql);
  if (sql.find('\n') == std::string_view::npos || quoted.find("\\u") != std::string::npos ||
      Printable(sql) != sql) {
    lines.push_back("# truth: " + quoted);
    return;
  }
  lines.emplace_back("# truth: |-");
  for (const std::string& line : Split(sql, '\n')) lines.push_back("#   " + line);
}

std::vector<std::string> Suggestions(const Exchange& exchange) {
  std::vector<std::string> lines;
  for (const Turn& turn : exchange.turns) {
    const std::string arm = YamlScalar(turn.key.arm);
    const auto last = std::find_if(turn.statements.rbegin(), turn.statements.rend(),
                                   [](const Statement& it) { return it.error.empty(); });
    if (turn.ending == Ending::kDeclined) {
      lines.push_back(fmt::format("# If {} was right to decline:", arm));
      lines.emplace_back("# decline: true");
    } else if (last != turn.statements.rend()) {
      const bool in_scope = Violations(turn).empty();
      lines.push_back(fmt::format("# The last query of {}{}. Check it before you use it:", arm,
                                  in_scope ? "" : ", whose turn went out of scope"));
      SuggestTruth(Trim(last->sql), lines);
    }
  }
  if (lines.empty()) lines = {"# To score the answer, add the SQL that gives it:", "# truth:"};
  return lines;
}

}  // namespace

std::string ScenarioText(const LiveSuite& live_suite, const Chat& chat) {
  const std::vector<Exchange>& exchanges = chat.exchanges();
  std::string text = fmt::format(
      "  - id: {}\n", YamlScalar(NewId(live_suite.suite(), exchanges[0].prompt.question)));
  if (chat.subject() != live_suite.harness().SubjectOf({})) {
    text += fmt::format("    subject: {}\n", input::YamlWithoutVariables(chat.subject()));
  }
  const bool is_list = exchanges.size() > 1;
  if (is_list) text += "    conversation:\n";
  for (const Exchange& exchange : exchanges) {
    text +=
        fmt::format("    {}ask: {}\n", is_list ? "  - " : "", YamlScalar(exchange.prompt.question));
    for (const std::string& line : Suggestions(exchange)) {
      text += fmt::format("    {}{}\n", is_list ? "    " : "", line);
    }
  }
  return text;
}

}  // namespace gtest_ctx::serve
