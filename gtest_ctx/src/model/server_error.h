// What a provider's error response means.
#ifndef GTEST_CTX_MODEL_SERVER_ERROR_H_
#define GTEST_CTX_MODEL_SERVER_ERROR_H_

#include <string>

#include "base/http.h"

namespace gtest_ctx::model {

struct ServerError {
  enum class Kind {
    // These count against the arm.
    kOverflow,
    kFiltered,
    kGarbledCall,  // The server could not parse the model's own output.
    // Every later request would meet these too.
    kBadKey,
    kSpentQuota,
    kBadSetting,
    kNotFound,
    kRedirect,
    // This might pass.
    kOther,
  };

  Kind kind = Kind::kOther;
  std::string message = {};  // The server's own words: whole, and not yet safe to show.
};

ServerError ReadServerError(const HttpResponse& response);

// Says what a body that is not JSON holds: an HTML page's title, or else its text.
std::string DescribeBody(const std::string& body);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_SERVER_ERROR_H_
