#include "accuracy/reply/nothing.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace gtest_ctx::accuracy {

bool ReportsFailure(const Reading& reading) {
  const Passage& reply = reading.reply;
  const Tokens& t = reply.tokens();
  for (int i = 0; i < t.size(); ++i) {
    const bool fails =
        t[i].In(
            "error errors exception timeout timed failed denied unavailable unreachable connect") ||
        t.Has(i, "went wrong");
    if (fails && !reading.question.keywords().contains(Stem(t[i].text)) &&
        !t.AnyIn(reply.place(i).clause.begin, i, "if no without"))
      return true;
  }
  return false;
}

Weighing WeighAfterFailure(const Reading& reading) {
  return {reading.reply.HasAny("fixed retried reran"), "its query may have failed"};
}

Weighing WeighNothing(const Reading& reading) {
  const Passage& reply = reading.reply;
  std::vector<Extent> nones = reading.mentions.Of({Value::Kind::kInteger, "0"});
  for (const std::string_view word : {"null", "empty"}) {
    for (const int i : reply.PlacesOf(word)) nones.push_back({i, i + 1});
  }
  std::ranges::sort(nones);
  const bool lists = std::ranges::any_of(reply.lines(), &Line::is_record);
  const auto is_off_topic = [&](Extent none) { return reading.claims.At(none).topic.empty(); };
  if (lists &&
      reply.lines().front().extent.end <
          (nones.empty() ? reply.tokens().size() : nones.front().begin) &&
      std::ranges::all_of(nones, is_off_topic) &&
      !reply.tokens().AnyIn(0, reply.lines().front().extent.end, "not all every"))
    return {false};
  if (nones.empty()) {
    if (!reply.HasAny("not never all every everyone everything")) return {false};
    return {false, "it may say so in other words"};
  }
  Weighing weighing = WeighAgainstRivals(nones, reading, Names(reply, reading.question, nones));
  if (ReportsFailure(reading)) {
    weighing = WeighAfterFailure(reading);
  } else if (lists) {
    weighing = {weighing.doubt.empty() && nones.front().begin < reply.lines().front().extent.end &&
                    !reply.HasAny("however but"),
                "it lists something"};
  } else if (weighing.doubt.empty() && reply.HasAny("however though except besides apart")) {
    weighing.doubt = "it may make an exception";
  }
  return weighing;
}

}  // namespace gtest_ctx::accuracy
