// Declares Json without its compile time. Code that reads or builds one also includes
// <nlohmann/json.hpp>.
#ifndef GTEST_CTX_JSON_FWD_H_
#define GTEST_CTX_JSON_FWD_H_

#include <nlohmann/json_fwd.hpp>

namespace gtest_ctx {

// Keeps keys in the order written, so that models and readers see them that way.
using Json = nlohmann::ordered_json;

}  // namespace gtest_ctx

#endif  // GTEST_CTX_JSON_FWD_H_
