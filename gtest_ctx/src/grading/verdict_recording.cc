#include "grading/verdict_recording.h"

#include <string>
#include <utility>

#include "base/json.h"
#include "model/exchange.h"

namespace gtest_ctx::grading {

using RecordedCase = model::RecordingFolder::Case;

VerdictRecording::VerdictRecording(const std::filesystem::path& folder, model::SuiteOf suite_of)
    : files_(folder / "grader", model::SlotOfExchange), suite_of_(std::move(suite_of)) {}

std::optional<GraderReply> VerdictRecording::Find(const ModelRequest& request) {
  return files_.With(request.turn, [&](const RecordedCase& opened) -> std::optional<GraderReply> {
    if (is_replay()) opened.file->ThrowIfDamaged();
    const std::optional<std::string> line = opened.file->Find(model::SlotOf(request));
    std::optional<model::Exchange> exchange = line ? model::ParseExchange(*line) : std::nullopt;
    if (!line || !exchange || exchange->request != model::HashRequest(request)) return std::nullopt;
    const Json json = Json::parse(*line);
    return GraderReply{{TextMember(json, "model"), TextMember(json, "options")},
                       std::move(exchange->reply)};
  });
}

void VerdictRecording::Save(const ModelRequest& request, const GraderReply& graded) {
  if (is_replay()) return;
  model::CreateRecordingFolder(files_.folder());
  const TurnKey& key = request.turn;
  const model::CallSlot slot = model::SlotOf(request);
  // Each line names its grader, since an agent may call another model for each question.
  Json line = Json::parse(model::FormatExchange({slot, model::HashRequest(request), graded.reply}));
  line["model"] = graded.grader.model;
  line["options"] = graded.grader.options;
  files_.With(key, [&](RecordedCase& opened) {
    opened.file->Append({key.scenario, key.arm, {.model = "grader"}, suite_of_(key)}, slot,
                        Dump(line));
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
