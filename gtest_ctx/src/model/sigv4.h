// AWS Signature Version 4. libcurl's own signer gets paths with escapes wrong, and nearly every
// Bedrock model id needs one.
#ifndef GTEST_CTX_MODEL_SIGV4_H_
#define GTEST_CTX_MODEL_SIGV4_H_

#include <chrono>
#include <string>

#include "base/http.h"

namespace gtest_ctx::model {

struct AwsCredentials {
  std::string key_id = {};
  std::string secret = {};
  std::string session_token = {};
  std::string region = {};
};

// Adds the headers that sign `request` for Bedrock.
// REQUIRES: `url` is the request's and has no query; header names are in lower case.
void SignForBedrock(HttpRequest& request, const Url& url, const AwsCredentials& credentials,
                    std::chrono::sys_seconds now);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_SIGV4_H_
