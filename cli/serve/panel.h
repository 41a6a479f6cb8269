// A suite's arms and model, ready for questions that come one at a time.
#ifndef GTEST_CTX_CLI_SERVE_PANEL_H_
#define GTEST_CTX_CLI_SERVE_PANEL_H_

#include <string>
#include <vector>

#include "gtest_ctx/arm.h"
#include "gtest_ctx/settings.h"
#include "gtest_ctx/suite.h"
#include "run/harness.h"
#include "run/ledger.h"
#include "run/model_choice.h"
#include "store/plan.h"

namespace gtest_ctx::serve {

class Panel {
 public:
  // Checks all that can be checked without a model, as a run does.
  Panel(const Suite& suite, std::vector<Arm> arms, const Settings& settings);

  const Suite& suite() const { return harness_.suite(); }
  const run::Harness& harness() const { return harness_; }
  Model& model() const { return *choice_.model; }
  run::Ledger& ledger() { return ledger_; }

  // Of a run with no scenarios.
  const store::Plan& plan() const { return plan_; }

  // Stands for the scenario in the turns of a conversation that is none of the suite's.
  const std::string& typed_id() const { return typed_id_; }

  // Whether every arm can get a reply to a scenario's question. A live model gives one to any.
  bool Covers(const std::string& scenario, int step) const;

  // Where the replies come from, and what that means for the figures.
  std::string Provenance() const;
  // Why a question that is not covered cannot be answered, and what to do about it.
  std::string WhyLimited() const;

 private:
  bool HasReply(const TurnKey& key) const;

  const std::vector<std::string> model_users_;
  const run::ModelChoice choice_;
  const run::Harness harness_;
  const store::Plan plan_;
  const std::string typed_id_;
  run::Ledger ledger_;
};

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_PANEL_H_
