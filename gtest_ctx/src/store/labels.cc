#include "store/labels.h"

#include <fmt/format.h>

#include <system_error>
#include <tuple>

#include "base/file.h"
#include "input/json_lines.h"
#include "store/codec.h"

namespace gtest_ctx::store {

constexpr auto Fields(Of<Label> /*tag*/) {
  using T = Label;
  return std::tuple{Required("correct", &T::correct), Field("scenario", &T::scenario),
                    Field("question", &T::question), Required("reply", &T::reply),
                    Required("truth_id", &T::truth_id)};
}

namespace {

Label ReadLabel(const input::JsonLine& line) {
  try {
    CheckFormat(line.value, line.where);
    return Decode<Label>(line.value);
  } catch (const Malformed& problem) {
    throw BadInput(line.where, fmt::format("{}. Mend the line, or delete it", problem.what()));
  }
}

// As it is after being saved, which replaces bytes that are not UTF-8.
std::string AsSaved(const std::string& text) { return Json::parse(Dump(text)); }

}  // namespace

std::filesystem::path LabelsFileOf(const std::filesystem::path& suite) {
  return std::filesystem::path(suite).replace_extension(".labels.jsonl");
}

Labels::Labels(std::filesystem::path file) : file_(std::move(file)) { Load(); }

void Labels::Load() {
  labels_.clear();
  places_.clear();
  if (std::error_code ignored; !std::filesystem::exists(file_, ignored)) return;
  input::JsonLines lines(file_);
  while (const std::optional<input::JsonLine> line = lines.Next()) {
    const Label label = ReadLabel(*line);
    if (EntryFor(label).correct != label.correct) {
      throw BadInput(line->where,
                     "an earlier line gives this reply the opposite verdict; delete one of them");
    }
  }
}

Label& Labels::EntryFor(const Label& label) {
  const auto [place, is_new] = places_.try_emplace({label.truth_id, label.reply}, labels_.size());
  if (is_new) labels_.push_back(label);
  return labels_[place->second];
}

std::optional<bool> Labels::Find(const Turn& turn) const {
  if (labels_.empty() || !turn.score) return std::nullopt;
  const auto place = places_.find({turn.score->truth_id, AsSaved(turn.reply)});
  return place == places_.end() ? std::nullopt : std::optional(labels_[place->second].correct);
}

void Labels::Set(const Turn& turn, bool correct) {
  Load();  // It may have been edited while the person was reading.
  EntryFor({turn.key.scenario, turn.question, turn.score.value().truth_id, AsSaved(turn.reply)})
      .correct = correct;
  std::string text;
  for (const Label& label : labels_) {
    Json json = {{"format", kFormat}};
    EncodeInto(json, label);
    text += Dump(json) + '\n';
  }
  WriteFileAtomically(file_, text);
}

}  // namespace gtest_ctx::store
