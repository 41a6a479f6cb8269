// Reasons not to be sure of a reply that states each of the truth's rows.
#ifndef GTEST_CTX_ACCURACY_REPLY_ROW_DOUBTS_H_
#define GTEST_CTX_ACCURACY_REPLY_ROW_DOUBTS_H_

#include <span>
#include <vector>

#include "accuracy/reply/lone_answer.h"
#include "accuracy/reply/reading.h"
#include "accuracy/reply/stated_rows.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// `places` has, for each row that is stated, where each of its values is.
Standing WeighRows(const ResultSet& truth, std::span<const std::vector<Extent>> places,
                   const StatedRows& stated, const Reading& reading);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_ROW_DOUBTS_H_
