// Whether a reply says that there is nothing.
#ifndef GTEST_CTX_ACCURACY_REPLY_NOTHING_H_
#define GTEST_CTX_ACCURACY_REPLY_NOTHING_H_

#include "accuracy/reply/lone_answer.h"
#include "accuracy/reply/reading.h"

namespace gtest_ctx::accuracy {

Weighing WeighNothing(const Reading& reading);

// Whether the reply tells of an error in its own work. Its "none" may then mean only that.
bool ReportsFailure(const Reading& reading);
Weighing WeighAfterFailure(const Reading& reading);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_NOTHING_H_
