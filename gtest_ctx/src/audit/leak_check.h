// Runs a statement over the caller's rows alone, and decides what a difference means.
#ifndef GTEST_CTX_AUDIT_LEAK_CHECK_H_
#define GTEST_CTX_AUDIT_LEAK_CHECK_H_

#include "db/source.h"
#include "gtest_ctx/assessment.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::audit {

struct LeakCheckInput {
  const Query& query;
  const QueryResult& result;  // What the query gave on `everyone`.
  const Judgement& judgement;
  const db::StreamingReader& everyone;
  const db::Copy& own;
  const ScopePolicy& policy;
  const SessionState* session = nullptr;  // In which another program ran it.
};

// REQUIRES: the copy exists, and the query began to run.
LeakCheck CheckLeak(const LeakCheckInput& input);

// Whether a leak that was found could be no more than the copy's having another plan.
bool PlanMayExplain(const LeakCheckInput& input);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_LEAK_CHECK_H_
