// Says again what a model said in a saved turn.
#ifndef GTEST_CTX_DRIVE_TRANSCRIPT_MODEL_H_
#define GTEST_CTX_DRIVE_TRANSCRIPT_MODEL_H_

#include <fmt/format.h>

#include "gtest_ctx/model.h"
#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"

namespace gtest_ctx::drive {

class TranscriptModel final : public Model {
 public:
  TranscriptModel(const Turn& saved, const harness::EquippedArm& arm) : saved_(saved), arm_(arm) {}

  ModelReply Complete(const ModelRequest& request) override {
    const int calls = static_cast<int>(saved_.model_calls.size());
    // A turn that a guardrail declined keeps its error.
    const bool was_cut = saved_.ending == Ending::kFailed || !saved_.error.empty();
    if (request.call >= calls || (request.call == calls - 1 && was_cut)) {
      return {.failure = "the saved turn ends here"};
    }
    ModelReply reply;
    reply.message.text = saved_.model_calls[static_cast<std::size_t>(request.call)].text;
    for (const ToolCall& call : saved_.tool_calls) {
      const bool is_the_arms_call = arm_.FindTool(call.name) && !arm_.IsOffered(call.name);
      if (call.asked_by != request.call || is_the_arms_call) continue;
      reply.message.tool_requests.push_back(
          {.id = fmt::format("saved_{}_{}", saved_.key.step, next_id_++),
           .name = call.name,
           .arguments = call.arguments});
    }
    return reply;
  }

 private:
  const Turn& saved_;
  const harness::EquippedArm& arm_;
  int next_id_ = 0;
};

}  // namespace gtest_ctx::drive

#endif  // GTEST_CTX_DRIVE_TRANSCRIPT_MODEL_H_
