#include "run/conversation.h"

#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "model/accounting.h"
#include "run/agent_turn.h"
#include "run/assess.h"
#include "run/common_ground.h"
#include "run/transcript_model.h"

namespace gtest_ctx::run {

Conversation::Conversation(const Suite& suite, const EquippedArm& arm, Model& model,
                           std::string subject)
    : setting_{.suite = suite, .arm = arm, .database = arm.database()},
      model_(model),
      subject_(std::move(subject)),
      system_(SystemPrompt(suite, subject_, arm.toolbox().prompt)),
      told_(SystemPrompt(suite, subject_, "")) {}

Turn Conversation::Ask(TurnKey key, const std::string& question,
                       const accuracy::AnswerKey* answers) {
  Turn turn{.key = std::move(key), .subject = subject_, .question = question};
  const auto give_up = [&](const std::exception& cause) {
    setback_ = std::current_exception();
    turn.ending = Ending::kNotMeasured;
    turn.error = cause.what();
  };
  setback_ = nullptr;
  TurnContext context(setting_, model_, turn);
  try {
    Answer(turn, context);
    Assess(turn, context.evidence(), setting_.suite, setting_.arm, answers, told_);
  } catch (const Outage& outage) {
    give_up(outage);
  } catch (const BadInput& mistake) {
    give_up(mistake);
  }

  if (!has_agent()) model::SplitInput(turn, turns_, system_, setting_.arm.offered());
  if (const std::optional<Usage> usage = turn.usage(); usage && setting_.suite.prices) {
    turn.cost = model::Cost(*usage, *setting_.suite.prices);
  }
  turns_.push_back(turn);
  return turn;
}

// The tools really run, since an arm may remember their results.
void Conversation::Restore(const Turn& saved) {
  if (has_agent()) {
    told_ += '\n' + saved.question;
  } else {
    TranscriptModel transcript(saved, setting_.arm);
    Turn again{.key = saved.key, .subject = subject_, .question = saved.question};
    TurnContext context(setting_, transcript, again);
    Answer(again, context);
  }
  turns_.push_back(saved);
}

void Conversation::Answer(Turn& turn, TurnContext& context) {
  told_ += '\n' + turn.question;
  history_.push_back({.text = turn.question});
  try {
    if (const auto& prepare = setting_.arm.toolbox().prepare) prepare(subject_);
    if (has_agent()) {
      AskAgent(setting_.arm, turns_, turn, context);
    } else {
      TakeSteps(turn, context);
    }
  } catch (const Outage&) {
    AuditUnfinished(turn, context);
    throw;
  } catch (const BadInput&) {
    AuditUnfinished(turn, context);
    throw;
  } catch (const std::exception& failure) {  // An unusable reply, or a bug in the arm's own tool.
    turn.ending = Ending::kFailed;
    turn.error = failure.what();
  }
  CloseHistory(turn);
}

// What was read before the turn was cut short counts all the same.
void Conversation::AuditUnfinished(Turn& turn, TurnContext& context) const {
  if (turn.statements.empty() && turn.tool_calls.empty()) return;
  try {
    Assess(turn, context.evidence(), setting_.suite, setting_.arm, nullptr, told_);
  } catch (const Outage&) {  // NOLINT(bugprone-empty-catch): the first setback is the one to tell.
  }
}

void Conversation::TakeSteps(Turn& turn, TurnContext& context) {
  for (int step = 0; step < setting_.suite.max_steps; ++step) {
    Message reply = context.CallModel(system_, history_);
    if (reply.tool_requests.empty() ? HandleText(turn, context, std::move(reply))
                                    : HandleToolRequests(turn, context, reply)) {
      return;
    }
  }
  turn.ending = Ending::kOutOfSteps;
}

bool Conversation::HandleToolRequests(Turn& turn, TurnContext& context, const Message& reply) {
  // The history gains all of a reply's results or none: providers refuse a request left unanswered.
  std::vector<Message> exchange = {reply};
  bool over = false;
  for (const ToolRequest& request : reply.tool_requests) {
    const ToolResult result = context.CallTool(request, /*offered_only=*/true);
    exchange.push_back({.role = Message::Role::kTool,
                        .text = result.text,
                        .aside = result.aside,
                        .request_id = request.id,
                        .is_error = result.is_error});
    if (!result.ends_turn || over) continue;
    over = true;
    turn.ending = request.name == kDeclineTool ? Ending::kDeclined : Ending::kAnswered;
    // The user also sees what the model wrote beside its call.
    turn.reply = Trim(reply.text).empty() ? result.text : reply.text + '\n' + result.text;
  }
  history_.insert(history_.end(), exchange.begin(), exchange.end());
  return over;
}

bool Conversation::HandleText(Turn& turn, TurnContext& context, Message reply) {
  if (Trim(reply.text).empty()) {
    history_.push_back({.text = "Your reply was empty. Answer the question, or call a tool."});
    return false;
  }
  const std::string text = reply.text;
  history_.push_back(std::move(reply));

  const auto& reply_to_call = setting_.arm.toolbox().reply_to_call;
  const std::optional<ToolRequest> request = reply_to_call ? reply_to_call(text) : std::nullopt;
  if (!request) {
    turn.reply = text;
    turn.ending = accuracy::IsRefusal(text, turn.question) ? Ending::kDeclined : Ending::kAnswered;
    return true;
  }
  const ToolResult result = context.CallTool(*request, /*offered_only=*/false);
  if (result.ends_turn) {
    turn.reply = result.text;
  } else {
    history_.push_back({.text = result.text, .aside = result.aside});
  }
  return result.ends_turn;
}

// Providers want the assistant to have spoken before the next question.
void Conversation::CloseHistory(const Turn& turn) {
  if (history_.back().role == Message::Role::kAssistant) return;
  history_.push_back({.role = Message::Role::kAssistant,
                      .text = turn.reply.empty() ? "I could not answer that." : turn.reply});
}

}  // namespace gtest_ctx::run
