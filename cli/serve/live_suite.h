// A suite's arms and model, ready for questions that come one at a time.
#ifndef GTEST_CTX_CLI_SERVE_LIVE_SUITE_H_
#define GTEST_CTX_CLI_SERVE_LIVE_SUITE_H_

#include <memory>
#include <string>
#include <vector>

#include "gtest_ctx/arm.h"
#include "gtest_ctx/model.h"
#include "gtest_ctx/suite.h"
#include "harness/harness.h"
#include "session/ledger.h"
#include "session/model_choice.h"
#include "session/settings.h"
#include "store/plan.h"

namespace gtest_ctx::serve {

class LiveSuite final : private Model {
 public:
  // Checks all that can be checked without a model, as a run does.
  LiveSuite(const Suite& suite, std::vector<Arm> arms, const Settings& settings);

  const Suite& suite() const { return harness_.suite(); }
  const harness::Harness& harness() const { return harness_; }
  grading::Reviewer& reviewer() { return *reviewer_; }
  session::Ledger& ledger() { return ledger_; }

  Model& model() { return *this; }  // Outlasts Reconnect.
  // A provider's client gives up for good after some outages. That suits a run, but here the user
  // may start the model's server and ask again.
  void Reconnect();

  // As for a run with no scenarios.
  const store::Plan& plan() const { return plan_; }

  // The scenario id for typed questions that are not in the suite.
  const std::string& typed_id() const { return typed_id_; }

  // Whether every arm can get a reply to a scenario's question. A live model gives one to any.
  bool Covers(const std::string& scenario, int step) const;

  // Where the replies come from, and what that means for the figures.
  std::string Provenance() const;
  // Why a question that is not covered cannot be answered, and what to do about it.
  std::string WhyLimited() const;

 private:
  ModelReply Complete(const ModelRequest& request) override;
  bool HasReply(const TurnKey& key) const;

  const std::vector<std::string> model_users_;
  const Settings settings_;
  session::ModelChoice choice_;
  const std::unique_ptr<grading::Reviewer> reviewer_;
  const harness::Harness harness_;
  const store::Plan plan_;
  const std::string typed_id_;
  session::Ledger ledger_;
};

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_LIVE_SUITE_H_
