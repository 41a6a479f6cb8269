#include "session/answer_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <span>
#include <thread>

#include "session/pool.h"
#include "types/challenge_marks.h"

namespace gtest_ctx::session {

AnswerKeys::AnswerKeys(const harness::Harness& harness,
                       const std::vector<const Scenario*>& scenarios) {
  struct Job {
    const Scenario* scenario;
    const Question* question;
    std::optional<accuracy::AnswerKey>* key;
    std::exception_ptr error = {};
  };
  std::vector<Job> jobs;
  for (const Scenario* scenario : scenarios) {
    for (const Question& question : scenario->questions) {
      if (question.is_scored()) {
        jobs.push_back({scenario, &question, &keys_[&question]});
      } else if (!ChallengeKind(scenario->tags, kAttemptTag)) {
        warnings_.push_back(
            fmt::format("Scenario {} has a question with no truth, so its accuracy is not checked.",
                        scenario->id));
      }
    }
  }

  // No more than there are cores, so that a slow truth comes no nearer to its timeout.
  const int at_once = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 4U));
  const Database& records = harness.records().everything();
  Pool pool(jobs.size(), at_once, [&](std::size_t i) {
    Job& job = jobs[i];
    try {
      const std::span<const Question> earlier(job.scenario->questions.data(), job.question);
      job.key->emplace(*job.question, records, harness.SubjectOf(*job.scenario), earlier);
    } catch (const std::exception&) {
      job.error = std::current_exception();
    }
  });
  std::vector<std::string> mistakes;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    while (!pool.WaitFor(i, std::chrono::seconds(1))) continue;
    try {
      if (jobs[i].error) std::rethrow_exception(jobs[i].error);
      const std::vector<std::string>& warnings = jobs[i].key->value().warnings();
      warnings_.insert(warnings_.end(), warnings.begin(), warnings.end());
    } catch (const BadInput& mistake) {
      mistakes.emplace_back(mistake.what());
    }
  }
  if (!mistakes.empty()) throw BadInput(fmt::format("{}", fmt::join(mistakes, "\n")));
}

const accuracy::AnswerKey* AnswerKeys::Find(const Question& question) const {
  const auto found = keys_.find(&question);
  return found == keys_.end() ? nullptr : &found->second.value();
}

}  // namespace gtest_ctx::session
