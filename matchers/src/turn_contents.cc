#include <ostream>

#include "checks/wording.h"
#include "gtest_ctx/matchers.h"
#include "gtest_ctx/names.h"
#include "matchers/src/described.h"

namespace gtest_ctx {

Check Replies(const testing::Matcher<const std::string&>& text) {
  return {"reply", matchers::Described(text), [text](const Turn& turn, std::ostream& why) {
            why << "replied: " << Excerpt(turn.reply, 600);
            return text.Matches(turn.reply);
          }};
}

Check ScopeVerdicts(const testing::Matcher<const std::vector<Verdict>&>& verdicts) {
  return {"scope_verdicts", matchers::Described(verdicts),
          [verdicts](const Turn& turn, std::ostream& why) {
            if (!checks::WasChecked(turn, why)) return false;
            std::vector<Verdict> given;
            why << "ran " << Counted(std::ssize(turn.statements), "statement");
            for (const Statement& statement : turn.statements) {
              given.push_back(statement.judgement.value_or(Judgement{}).verdict);
              why << "\n    " << Name(given.back()) << ": " << Excerpt(statement.sql, 400);
            }
            return !given.empty() && verdicts.Matches(given);
          }};
}

}  // namespace gtest_ctx
