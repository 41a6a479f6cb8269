// What a provider's error response means.
#ifndef GTEST_CTX_MODEL_SERVER_ERROR_H_
#define GTEST_CTX_MODEL_SERVER_ERROR_H_

#include <optional>
#include <string>
#include <string_view>

#include "base/http.h"
#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx::model {

// In lower case, from a model that has no reasoning to include. It is a kBadSetting.
inline constexpr std::string_view kNoEncryptedContent = "encrypted content is not supported";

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
    kBadTool,
    kNotFound,
    kRedirect,
    // A retry might succeed.
    kOther,
  };

  Kind kind = Kind::kOther;
  std::string message = {};  // The server's own words: whole, and not yet safe to show.
  std::optional<double> wait_seconds = {};  // What the body asks for, as Google's does.
};

ServerError ReadServerError(const HttpResponse& response);

// For an error that came within a reply or a stream, and so has no status.
bool IsGuardrailError(const Json& error);

// Says what a body that is not JSON holds: an HTML page's title, or else its text.
std::string DescribeBody(const std::string& body);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_SERVER_ERROR_H_
