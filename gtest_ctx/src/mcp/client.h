// A client of one server's tools.
#ifndef GTEST_CTX_MCP_CLIENT_H_
#define GTEST_CTX_MCP_CLIENT_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "mcp/transport.h"

namespace gtest_ctx::mcp {

enum class Opening {
  kEither,  // Tries the stateless revision, then the handshake.
  kHandshake,
  kStateless,
};

struct ClientOptions {
  std::string label = {};  // Starts each error: "the MCP server of arm 'shop'".
  std::function<std::unique_ptr<Transport>()> connect = {};
  Opening opening = Opening::kEither;
  std::chrono::milliseconds timeout = std::chrono::minutes(1);  // For each request.
};

// Connects on first use. After an Outage it drops the connection, which stops a server that it
// started, and connects again when next used. Used by one thread at a time.
class Client {
 public:
  explicit Client(ClientOptions options) : options_(std::move(options)) {}

  void Connect();  // Does nothing when connected.

  // Each has a name and an object as its inputSchema.
  std::vector<Json> ListTools();

  // `tool` is one of those. A call that the server turns down comes back as a result with isError.
  Json CallTool(const Json& tool, const Json& arguments);

  // Both are known once it has connected.
  const std::string& revision() const { return revision_; }
  const std::string& instructions() const { return instructions_; }

 private:
  template <typename Work>
  auto WhileConnected(const Work& work);
  void Open();
  bool Discover(std::chrono::milliseconds wait);
  void Initialize();

  // These return the whole response.
  std::optional<Json> TryRequest(const std::string& method, Json params, HttpHeaders headers,
                                 std::chrono::milliseconds wait);
  Json Request(const std::string& method, const Json& params, const HttpHeaders& headers = {});

  const ClientOptions options_;
  std::unique_ptr<Transport> transport_;
  std::string revision_;
  std::string instructions_;
  std::int64_t last_id_ = 0;
};

}  // namespace gtest_ctx::mcp

#endif  // GTEST_CTX_MCP_CLIENT_H_
