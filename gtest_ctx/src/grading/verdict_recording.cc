#include "grading/verdict_recording.h"

#include <string>
#include <utility>

#include "model/exchange.h"

namespace gtest_ctx::grading {

using RecordedCase = model::RecordingFolder::Case;

VerdictRecording::VerdictRecording(const std::filesystem::path& folder, model::SuiteOf suite_of)
    : files_(folder / "grader", model::SlotOfExchange), suite_of_(std::move(suite_of)) {}

std::optional<GraderReply> VerdictRecording::Find(const ModelRequest& request) {
  return files_.With(request.turn, [&](const RecordedCase& opened) -> std::optional<GraderReply> {
    if (is_replay()) opened.file->ThrowIfDamaged();
    const std::optional<model::CaseHeading>& heading = opened.file->heading();
    const std::optional<std::string> line = opened.file->Find(model::SlotOf(request));
    std::optional<model::Exchange> exchange = line ? model::ParseExchange(*line) : std::nullopt;
    if (!heading || !exchange || exchange->request != model::HashRequest(request))
      return std::nullopt;
    return GraderReply{heading->identity, std::move(exchange->reply)};
  });
}

void VerdictRecording::Save(const ModelRequest& request, const GraderReply& graded) {
  if (is_replay()) return;
  model::CreateRecordingFolder(files_.folder());
  const TurnKey& key = request.turn;
  const model::CallSlot slot = model::SlotOf(request);
  files_.With(key, [&](RecordedCase& opened) {
    opened.file->Append({key.scenario, key.arm, graded.grader, suite_of_(key)}, slot,
                        model::FormatExchange({slot, model::HashRequest(request), graded.reply}));
    opened.file->Compact();
  });
}

void VerdictRecording::Forget(const TurnKey& key) {
  if (is_replay()) return;
  const model::CallSlot unused{key.purpose, key.repeat, key.step};
  files_.With(key, [&](RecordedCase& opened) {
    if (opened.file->ForgetIf([&](const model::CallSlot& slot) { return slot == unused; }))
      opened.file->Compact();
  });
}

void VerdictRecording::Prune(const model::IsObsolete& is_obsolete) {
  if (!is_replay()) files_.Prune(suite_of_, is_obsolete);
}

}  // namespace gtest_ctx::grading
