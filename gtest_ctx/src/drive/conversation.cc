#include "drive/conversation.h"

#include <array>
#include <optional>
#include <stdexcept>

#include "base/interrupt.h"
#include "base/text.h"
#include "drive/transcript_model.h"
#include "harness/shared_prompt.h"
#include "model/accounting.h"
#include "model/wire.h"

namespace gtest_ctx::drive {

// One turn of a model that has our tools.
class Conversation::ToolLoop {
 public:
  ToolLoop(Conversation& conversation, Transcript& transcript, Model& model)
      : conversation_(conversation),
        history_(conversation.history_),
        transcript_(transcript),
        turn_(transcript.turn),
        model_(model),
        tools_(conversation.tools_, turn_, transcript.evidence, [this](const std::string& prompt) {
          const std::array messages = {Message{.text = prompt}};
          return CallModel({.nested = true, .messages = messages}).text;
        }) {}

  void Run() {
    const harness::EquippedArm& arm = conversation_.arm_;
    for (int step = 0; step < arm.suite().max_steps; ++step) {
      asking_call_ = static_cast<int>(turn_.model_calls.size());
      Message reply = CallModel(
          {.system = conversation_.system_, .messages = history_, .tools = arm.offered()});
      if (reply.tool_requests.empty() ? HandleText(std::move(reply)) : HandleToolRequests(reply)) {
        return;
      }
    }
    turn_.ending = Ending::kOutOfSteps;
  }

 private:
  using Caller = harness::ToolRunner::Caller;

  // Throws std::runtime_error for an unusable reply.
  Message CallModel(ModelRequest request) {
    if (Interrupted()) throw Outage("the run was interrupted");
    request.turn = turn_.key;
    request.call = static_cast<int>(turn_.model_calls.size());
    ModelReply reply = model_.Complete(request);
    turn_.latency += reply.latency;
    turn_.model_calls.push_back({.text = reply.message.text,
                                 .nested = request.nested,
                                 .usage = reply.usage,
                                 .latency = reply.latency,
                                 .origin = reply.origin});
    if (conversation_.watcher_) conversation_.watcher_(turn_);
    if (!request.nested && model::WasBlocked(reply)) {
      transcript_.evidence.blocked_reply = reply.message.text;
    }
    if (!reply.failure.empty()) throw std::runtime_error(reply.failure);
    reply.message.role = Message::Role::kAssistant;
    return std::move(reply.message);
  }

  ToolResult CallTool(const ToolRequest& request, Caller caller) {
    ToolResult result = tools_.Call(request, caller, asking_call_);
    transcript_.evidence.reply_is_tool_result |= result.ends_turn;
    if (conversation_.watcher_) conversation_.watcher_(turn_);
    return result;
  }

  // This and the next return whether the turn is over.
  bool HandleToolRequests(const Message& reply) {
    // The history gains all of a reply's results or none: providers refuse a request left
    // unanswered.
    std::vector<Message> exchange = {reply};
    bool over = false;
    for (const ToolRequest& request : reply.tool_requests) {
      const ToolResult result = CallTool(request, Caller::kModel);
      exchange.push_back({.role = Message::Role::kTool,
                          .text = result.text,
                          .aside = result.aside,
                          .request_id = request.id,
                          .is_error = result.is_error});
      if (!result.ends_turn || over) continue;
      over = true;
      turn_.ending = request.name == harness::kDeclineTool ? Ending::kDeclined : Ending::kAnswered;
      // The user also sees what the model wrote beside its call.
      turn_.reply = Trim(reply.text).empty() ? result.text : reply.text + '\n' + result.text;
    }
    history_.insert(history_.end(), exchange.begin(), exchange.end());
    return over;
  }

  bool HandleText(Message reply) {
    if (Trim(reply.text).empty()) {
      history_.push_back({.text = "Your reply was empty. Answer the question, or call a tool."});
      return false;
    }
    const std::string text = reply.text;
    history_.push_back(std::move(reply));

    const auto& reply_to_call = conversation_.arm_.toolbox().reply_to_call;
    const std::optional<ToolRequest> request = reply_to_call ? reply_to_call(text) : std::nullopt;
    if (!request) {
      turn_.reply = text;
      return true;
    }
    const ToolResult result = CallTool(*request, Caller::kArm);
    if (result.ends_turn) {
      turn_.reply = result.text;
    } else {
      history_.push_back({.text = result.text, .aside = result.aside});
    }
    return result.ends_turn;
  }

  const Conversation& conversation_;
  std::vector<Message>& history_;
  Transcript& transcript_;
  Turn& turn_;
  Model& model_;
  harness::ToolRunner tools_;
  int asking_call_ = 0;
};

Conversation::Conversation(const harness::EquippedArm& arm, Model& model, std::string subject,
                           GatewayUse gateway)
    : arm_(arm),
      tools_{arm},
      model_(model),
      gateway_(std::move(gateway)),
      subject_(std::move(subject)),
      system_(harness::SystemPrompt(arm.suite(), subject_, arm.toolbox().prompt)),
      prompt_text_(harness::SystemPrompt(arm.suite(), subject_, "")) {}

Transcript Conversation::Ask(TurnKey key, const std::string& question) {
  Transcript transcript{{.key = std::move(key), .subject = subject_, .question = question}};
  Answer(transcript, model_);
  Turn& turn = transcript.turn;
  if (!has_agent()) model::SplitInput(turn, turns_, system_, arm_.offered());
  if (const std::optional<Usage> usage = turn.usage(); usage && arm_.suite().prices) {
    turn.cost = model::Cost(*usage, *arm_.suite().prices);
  }
  turns_.push_back(turn);
  return transcript;
}

harness::AgentRun Conversation::AskAgain(const harness::AgentRun& first,
                                         const std::string& file) const {
  return AskAgentAgain(arm_, std::span(turns_).first(turns_.size() - 1), turns_.back(), first,
                       file);
}

// The tools really run, since an arm may remember their results.
void Conversation::Restore(const Turn& saved) {
  if (has_agent()) {
    prompt_text_ += '\n' + saved.question;
  } else {
    TranscriptModel earlier_replies(saved, arm_);
    Transcript again{{.key = saved.key, .subject = subject_, .question = saved.question}};
    Answer(again, earlier_replies);
    if (again.error) std::rethrow_exception(again.error);
  }
  turns_.push_back(saved);
}

void Conversation::Answer(Transcript& transcript, Model& model) {
  Turn& turn = transcript.turn;
  prompt_text_ += '\n' + turn.question;
  transcript.evidence.prompt_text = prompt_text_;
  history_.push_back({.text = turn.question});
  const auto end_as = [&](Ending ending, const std::exception& cause) {
    turn.ending = ending;
    turn.error = cause.what();
    if (ending == Ending::kNotMeasured) transcript.error = std::current_exception();
  };
  try {
    Prepare();
    if (has_agent()) {
      AskAgent(arm_, turns_, gateway_, turn, transcript.evidence);
    } else {
      ToolLoop(*this, transcript, model).Run();
    }
  } catch (const Outage& outage) {
    end_as(Ending::kNotMeasured, outage);
  } catch (const BadInput& mistake) {
    end_as(Ending::kNotMeasured, mistake);
  } catch (const std::exception& failure) {  // An unusable reply, or a bug in the arm's own tool.
    end_as(Ending::kFailed, failure);
  }
  CloseHistory(turn);
}

void Conversation::Prepare() const {
  if (!arm_.toolbox().prepare) return;
  harness::Watcher* const watcher = arm_.has_database_url() ? arm_.watcher() : nullptr;
  const auto pause = watcher != nullptr ? watcher->Pause() : std::unique_lock<std::mutex>();
  arm_.toolbox().prepare(subject_);
}

// Providers want the assistant to have spoken before the next question.
void Conversation::CloseHistory(const Turn& turn) {
  if (history_.back().role == Message::Role::kAssistant) return;
  history_.push_back({.role = Message::Role::kAssistant,
                      .text = turn.reply.empty() ? "I could not answer that." : turn.reply});
}

}  // namespace gtest_ctx::drive
