#include "gateway/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::gateway {
namespace {

using RecordedCase = model::RecordingFolder::Case;

// Also the heading's model, since an agent may call several.
constexpr const char* kGatewayFolder = "gateway";

model::CallSlot FirstCallOf(const TurnKey& key) { return {key.purpose, key.repeat, key.step}; }

std::optional<model::CallSlot> SlotOfLine(std::string_view line) {
  try {
    const Json json = ParseJson(line).value();
    if (!ReadReply(ExchangeFromJson(json))) return std::nullopt;
    return model::SlotFromJson(json);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

Recording::Recording(const std::filesystem::path& folder, model::SuiteOf suite_of)
    : files_(folder / kGatewayFolder, SlotOfLine), suite_of_(std::move(suite_of)) {}

std::unique_ptr<Recording> Recording::Replay(const std::filesystem::path& folder) {
  if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
    throw BadInput({folder.string()}, fmt::format("holds no recording; make one with --record {}",
                                                  ShellQuoted(folder.string())));
  }
  return std::unique_ptr<Recording>(new Recording(folder, nullptr));
}

std::unique_ptr<Recording> Recording::Record(const std::filesystem::path& folder,
                                             model::SuiteOf suite_of) {
  model::CreateRecordingFolder(folder / kGatewayFolder);
  CheckWritable(folder / kGatewayFolder / model::CaseFileName("any", "case"));
  return std::unique_ptr<Recording>(new Recording(folder, std::move(suite_of)));
}

Terms Recording::TermsFor(const TurnKey& key) {
  Terms terms{.on_miss = is_replay() ? Terms::OnMiss::kRefuse : Terms::OnMiss::kCallProvider};
  files_.With(key, [&](const RecordedCase& opened) {
    if (is_replay()) opened.file->ThrowIfDamaged();
    for (const model::CallSlot& slot : opened.file->CallsOf(FirstCallOf(key))) {
      terms.known.push_back(ExchangeFromJson(ParseJson(*opened.file->Find(slot)).value()));
      terms.known.back().number = slot.call;
      // The provider may no longer refuse it, and a refusal costs nothing.
      if (!is_replay() && terms.known.back().status / 100 != 2) terms.known.pop_back();
    }
  });
  if (!is_replay()) terms.record = [this, key](const Exchange& it) { return Save(key, it); };
  return terms;
}

int Recording::Save(const TurnKey& key, const Exchange& exchange) {
  return files_.With(key, [&](RecordedCase& opened) {
    model::CallSlot slot = FirstCallOf(key);
    if (const auto saved = opened.file->CallsOf(slot); !saved.empty())
      slot.call = saved.back().call + 1;
    Json line = model::SlotToJson(slot);
    line.update(ToJson(exchange));
    opened.file->Append({key.scenario, key.arm, {kGatewayFolder}, suite_of_(key)}, slot,
                        Dump(line));
    return slot.call;
  });
}

void Recording::Reserve(const std::vector<TurnKey>& turns) {
  if (!is_replay()) files_.Reserve(turns);
}

void Recording::KeepOnly(const TurnKey& key, const std::vector<Exchange>& used) {
  if (is_replay()) return;
  files_.With(key, [&](RecordedCase& opened) {
    opened.file->ForgetIf([&](const model::CallSlot& slot) {
      return model::TurnOf(slot) == FirstCallOf(key) &&
             std::ranges::count(used, slot.call, &Exchange::number) == 0;
    });
    opened.file->Compact();
  });
}

void Recording::Prune(const model::IsObsolete& is_obsolete) {
  if (!is_replay()) files_.Prune(suite_of_, is_obsolete);
}

}  // namespace gtest_ctx::gateway
