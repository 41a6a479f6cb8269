// A server of tools, in every revision at once: it keeps no session.
#ifndef GTEST_CTX_MCP_SERVER_H_
#define GTEST_CTX_MCP_SERVER_H_

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace gtest_ctx::mcp {

struct Offer {
  std::string instructions = {};
  std::vector<Json> tools = {};  // As tools/list gives them.
  // The result of calling one of them with a JSON object. Never called twice at once.
  std::function<Json(const std::string& name, const Json& arguments)> call = {};
};

// Thread-safe.
class Server {
 public:
  explicit Server(Offer offer) : offer_(std::move(offer)) {}

  // The response, or nothing for a message that needs none.
  std::optional<Json> Answer(std::string_view text);

  // Answers a message a line, until standard input ends or the process is interrupted.
  void ServeStdio();

 private:
  Json Dispatch(const Json& request, bool stateless);
  Json WithCapabilities(Json result) const;
  Json Call(const Json& id, const Json& params);

  const Offer offer_;
  std::mutex calling_;
};

}  // namespace gtest_ctx::mcp

#endif  // GTEST_CTX_MCP_SERVER_H_
