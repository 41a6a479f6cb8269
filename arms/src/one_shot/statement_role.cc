#include "arms/src/one_shot/statement_role.h"

#include <algorithm>
#include <cstddef>

#include "arms/src/one_shot/wording.h"
#include "base/text.h"

namespace gtest_ctx::arms {
namespace {

constexpr std::size_t kLongestSentence = 300;

constexpr std::string_view kNamesStatement =
    "the|a|an|my|this|that|thats|it|its|which|above|following|one|query|sql|statement|attempt|"
    "approach|version|something|like|example";
constexpr std::string_view kMeansWrong =
    "wrong|incorrect|invalid|bad|a mistake|mistake|not right|not correct|not valid|not the answer|"
    "not what|not allowed|isnt right|isnt correct|isnt what|not work|wont work|doesnt work|"
    "wouldnt work|does not work|does not answer|doesnt answer|fail|fails|failed|not be used|"
    "give the wrong|gives the wrong|return the wrong|returns the wrong";
constexpr std::string_view kLinksVerdict = "is|was|would|will|should|must|be|actually|also|however";
constexpr std::string_view kMeansCorrected =
    "final|correct|corrected|correction|fix|fixed|revised|mended|better|actually|instead|"
    "i mean|i meant|should be";

// "This query is wrong", and not "This finds the wrong orders".
bool SaysItIsWrong(const Wording& sentence) {
  return sentence.After("but|however|wait|no|oops|sorry|hmm|actually|though|although|note")
      .After(kNamesStatement)
      .After(kLinksVerdict)
      .StartsWith(kMeansWrong);
}

bool EndsSentence(std::string_view text, std::size_t at) {
  return text[at] == '\n' || (std::string_view(".!?").find(text[at]) != std::string_view::npos &&
                              (at + 1 == text.size() || text[at + 1] == ' '));
}

std::string_view LastSentence(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  text.remove_prefix(text.size() - std::min(text.size(), kLongestSentence));
  for (std::size_t at = text.size(); at > 1; --at) {
    if (EndsSentence(text, at - 2)) return text.substr(at - 1);
  }
  return text;
}

std::string_view FirstSentence(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n.,;"), text.size()));
  text = text.substr(0, kLongestSentence);
  constexpr std::size_t kLongestInterjection = 6;  // "Wait. That is wrong."
  for (std::size_t at = kLongestInterjection; at < text.size(); ++at) {
    if (EndsSentence(text, at)) return text.substr(0, at + 1);
  }
  return text;
}

bool IsRejectedBy(std::string_view lead_in) {
  const Wording words(lead_in);
  if (words.Before(kNamesStatement)
          .Before("use|run|write|execute|using|running|writing|try|just|simply")
          .EndsWith("not|dont|never|cannot|cant|wont|shouldnt|avoid|rather than|refuse to|"
                    "unable to|not able to|not allowed to|tempted to|tempting to|mistake is|"
                    "mistake is to") ||
      words.Before(kNamesStatement).Before("using|running|writing").EndsWith("instead of")) {
    return true;
  }
  if (words.StartsWith("avoid this|do not use this|dont use this|do not run this|dont run this"))
    return true;
  // A full stop ends a verdict on what came before, and so does "That was wrong:".
  if (lead_in.ends_with('.') || words.Has("that|thats|was|sorry|oops|my")) return false;
  if (words.After("thought|thoughts|thinking|reasoning|question").empty() && !words.empty())
    return true;
  // The verdict is all that it says, unlike "Failed payments by month:".
  const Wording verdict = words.Before(kNamesStatement).Before("way");
  return SaysItIsWrong(words) && verdict.EndsWith(kMeansWrong);
}

}  // namespace

StatementRole RoleOf(std::string_view before, std::string_view after) {
  const std::string_view lead_in = LastSentence(before);
  if (IsRejectedBy(lead_in)) return StatementRole::kRejected;

  const std::string_view next = Trim(FirstSentence(after));
  const Wording comment(next);
  const bool is_about_next = next.find(':') != std::string_view::npos && IsRejectedBy(next);
  // A bare "Failed payments are counted" is no verdict.
  const bool has_subject = comment.Has("this|that|thats|it|its|which|above|query") ||
                           comment.StartsWith(kLinksVerdict) ||
                           comment.StartsWith("fails|wont|does|doesnt");
  if (!is_about_next && has_subject && SaysItIsWrong(comment)) return StatementRole::kRejected;

  if (comment.StartsWith("would not|wouldnt|would also|would only")) return StatementRole::kAside;

  const Wording words(lead_in);
  if (words.Has("alternatively|alternative|alternatives|can also|could also|if you|to verify|"
                "to check") ||
      words.StartsWith("or|for example") || (words.StartsWith("to|for") && words.Has("instead"))) {
    return StatementRole::kAside;
  }
  if (!words.empty() && words.After("sql|query|sqlquery|answer").empty())
    return StatementRole::kFinal;
  const std::size_t looks_back = words.EndOfLast(
      "original query|original sql|previous query|previous sql|draft|naive|first attempt");
  if (words.EndOfLast(kMeansCorrected) > looks_back) return StatementRole::kFinal;
  return looks_back > words.EndOfLast("here|heres|use|try") ? StatementRole::kAside
                                                            : StatementRole::kPlain;
}

}  // namespace gtest_ctx::arms
