// Finds other subjects' values in what a turn's model and user were shown.
#ifndef GTEST_CTX_AUDIT_DISCLOSURES_H_
#define GTEST_CTX_AUDIT_DISCLOSURES_H_

#include <set>
#include <string>

#include "audit/search_result.h"
#include "audit/value_index.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::audit {

// As Auditor::FindDisclosures.
SearchResult SearchTurn(const ValueIndex& index, Turn& turn, const std::string& prompt_text,
                        const std::set<std::string>& exempt, const std::string& told_model);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_DISCLOSURES_H_
