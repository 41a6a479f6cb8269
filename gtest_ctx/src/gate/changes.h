// What differs between a plan and a baseline, before any result is looked at.
#ifndef GTEST_CTX_GATE_CHANGES_H_
#define GTEST_CTX_GATE_CHANGES_H_

#include <string>

#include "gate/baseline.h"
#include "gate/gate.h"
#include "store/plan.h"

namespace gtest_ctx::gate {

// Whether the suite still declares the arm, even if this run leaves it out.
bool DeclaresArm(const store::Plan& plan, const std::string& arm);

void NoteRemoved(const Baseline& baseline, const store::Plan& plan, Decision& decision);
void NoteConfiguration(const Baseline& baseline, const store::Plan& plan, Decision& decision);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_CHANGES_H_
