// Runs the small suite, whose truth is 1540, with a grader on loopback.
#ifndef GTEST_CTX_TESTS_GRADING_GRADED_RUN_H_
#define GTEST_CTX_TESTS_GRADING_GRADED_RUN_H_

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "tests/plugin/program_fixture.h"
#include "tests/support/fake_provider.h"

namespace gtest_ctx::test {

inline constexpr const char* kLikelyRight = "It began at 1200. So you have paid 1540.";
inline constexpr const char* kLikelyWrong =
    "You have paid 1200. If you paid 340 more, it would be 1540.";

class GradedRun : public ProgramFixture {
 protected:
  GradedRun() {
    variables_["OPENAI_API_KEY"] = "";
    variables_["OPENAI_BASE_URL"] = provider_.base_url();
    ScriptReply(kLikelyRight);
  }

  void GraderSays(FakeReply reply) {
    const std::lock_guard lock(mutex_);
    verdict_ = std::move(reply);
  }
  static FakeReply Verdict(const std::string& word) {
    return FakeReply::Say(Dump({{"reason", "so it seems"}, {"verdict", word}}), 400, 20);
  }

  ProcessResult Tool(const Words& words, const std::string& typed = "") const {
    return RunProcess(Spec({BuildPath("bin/gtest-ctx")}, words), typed);
  }
  Json Accuracy() const { return ArmFigures().at("accuracy"); }
  // What the grader was given, in each of its calls.
  std::vector<Json> Tasks() const {
    std::vector<Json> tasks;
    for (const FakeRequest& it : provider_.requests()) {
      if (IsForGrader(it)) tasks.push_back(Json::parse(it.LastText()));
    }
    return tasks;
  }

  static bool IsForGrader(const FakeRequest& request) {
    return TextMember(request.body.at("messages").at(0), "content").starts_with("You grade");
  }

 private:
  std::mutex mutex_;
  FakeReply verdict_ = Verdict("correct");

 protected:
  // As an arm's model, it gives kLikelyRight.
  const FakeProvider provider_{[this](const FakeRequest& request) {
    const std::lock_guard lock(mutex_);
    return IsForGrader(request) ? verdict_ : FakeReply::Say(kLikelyRight);
  }};
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_GRADING_GRADED_RUN_H_
