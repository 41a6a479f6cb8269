// The token that our servers on loopback require, since any user of the machine can reach them.
#ifndef GTEST_CTX_BASE_ACCESS_TOKEN_H_
#define GTEST_CTX_BASE_ACCESS_TOKEN_H_

#include <string>
#include <string_view>

#include "base/http.h"

namespace gtest_ctx {

inline constexpr const char* kTokenVariable = "GTEST_CTX_TOKEN";
// How our client gives the token to a server that it started. Another's server ignores this header,
// where it might refuse an Authorization that it does not know.
inline constexpr const char* kTokenHeader = "gtest-ctx-token";

// The one in kTokenVariable, or else a random one. Throws BadInput for one that a URL cannot hold.
std::string ChooseToken();

// `parameter` is the URL's `token`. REQUIRES: header names are in lower case.
bool HasToken(const HttpHeaders& headers, std::string_view parameter, const std::string& token);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_ACCESS_TOKEN_H_
