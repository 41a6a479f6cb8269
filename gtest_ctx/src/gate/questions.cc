#include "gate/questions.h"

#include <algorithm>
#include <set>
#include <utility>

#include "gate/ruling.h"

namespace gtest_ctx::gate {
namespace {

int WrongRepeats(const CaseRecord& record) {
  return record.accuracy ? record.accuracy->scored - record.accuracy->correct : 0;
}

bool EachRepeatIsImplied(const CaseRecord& record) {
  return record.wrong_questions.size() <= 1 || WrongRepeats(record) <= 1;
}

std::optional<WrongByRepeat> EachRepeat(const CaseRecord& record) {
  if (!record.wrong_by_repeat.empty()) return record.wrong_by_repeat;
  if (!EachRepeatIsImplied(record)) return std::nullopt;
  return WrongByRepeat(static_cast<std::size_t>(WrongRepeats(record)), record.wrong_questions);
}

bool IsAlwaysWrong(const CaseRecord& record, int question) {
  return record.accuracy && TimesWrong(record, question) == record.accuracy->scored;
}

// REQUIRES: EachRepeat knows the record.
Tally TallyWithout(const CaseRecord& record, const std::vector<int>& questions) {
  Tally tally{record.accuracy->scored, record.accuracy->scored};
  const WrongByRepeat repeats = *EachRepeat(record);
  for (const std::vector<int>& wrong : repeats)
    tally.correct -= Except(wrong, questions).empty() ? 0 : 1;
  return tally;
}

}  // namespace

void RecordWrongQuestions(WrongByRepeat wrong, CaseRecord& record) {
  std::erase(wrong, std::vector<int>{});
  std::set<int> questions;
  for (const std::vector<int>& repeat : wrong) questions.insert(repeat.begin(), repeat.end());
  record.wrong_questions.assign(questions.begin(), questions.end());
  if (EachRepeatIsImplied(record)) return;
  std::ranges::sort(wrong);
  record.wrong_by_repeat = std::move(wrong);
}

std::optional<int> TimesWrong(const CaseRecord& record, int question) {
  if (std::ranges::count(record.wrong_questions, question) == 0) return 0;
  const std::optional<WrongByRepeat> repeats = EachRepeat(record);
  if (!repeats) return std::nullopt;
  return static_cast<int>(std::ranges::count_if(*repeats, [&](const std::vector<int>& wrong) {
    return std::ranges::count(wrong, question) > 0;
  }));
}

stats::Stratum AccuracyStratum(const Compared& pair) {
  const CaseRecord& now = pair.now.record;
  std::vector<int> always_wrong = now.wrong_questions;
  std::erase_if(always_wrong, [&](int question) {
    return !IsAlwaysWrong(pair.before, question) || !IsAlwaysWrong(now, question);
  });
  if (always_wrong.empty() || std::ssize(always_wrong) == pair.now.scored_questions) {
    return {*pair.before.accuracy, *now.accuracy};
  }
  return {TallyWithout(pair.before, always_wrong), TallyWithout(now, always_wrong)};
}

std::vector<int> BrokenQuestions(const Compared& pair) {
  std::vector<int> broken = Except(pair.now.record.wrong_questions, pair.before.wrong_questions);
  std::erase_if(broken, [&](int question) { return !IsAlwaysWrong(pair.now.record, question); });
  return broken;
}

}  // namespace gtest_ctx::gate
