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

// "Two doctors are ...", before `first_place`, where the truth has three rows.
bool OpensWithAnotherCount(std::size_t rows, int first_place, const Reading& reading);

// `places` has, for each row that is stated, where each of its values is.
Weighing WeighRows(const ResultSet& truth, std::span<const std::vector<Extent>> places,
                   const StatedRows& stated, const Reading& reading);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_ROW_DOUBTS_H_
