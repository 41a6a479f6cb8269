// Ways in which a reply that lacks a value may be giving it all the same.
#ifndef GTEST_CTX_ACCURACY_REPLY_NEAR_MISSES_H_
#define GTEST_CTX_ACCURACY_REPLY_NEAR_MISSES_H_

#include <string_view>

#include "accuracy/reply/passage.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// Such as "it may be abbreviated". Empty when the value is plainly absent.
std::string_view NearMiss(const Value& value, const Passage& reply, const Passage& question);

// Such as past_due or DE, which a reply may put in any words.
bool IsCode(const Value& value);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_NEAR_MISSES_H_
