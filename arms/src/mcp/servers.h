// The servers behind an MCP arm: one for each subject, since a server is told its subject once.
#ifndef GTEST_CTX_ARMS_MCP_SERVERS_H_
#define GTEST_CTX_ARMS_MCP_SERVERS_H_

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "arms/src/common/external_program.h"
#include "gtest_ctx/arm.h"
#include "mcp/client.h"

namespace gtest_ctx::arms {

// Thread-safe. A server takes one call at a time.
class McpServers {
 public:
  struct Surface {
    std::vector<Json> tools;
    std::string instructions;
  };

  explicit McpServers(const ArmContext& context);

  const ExternalProgram& program() const { return program_; }

  // As the server of the scope's subject gives it.
  Surface Discover();
  void Start(const std::string& subject);  // Unless it is running.
  Json Call(const std::string& subject, const Json& tool, const Json& arguments);

 private:
  struct Connection {
    Connection(std::string whose, mcp::ClientOptions options)
        : subject(std::move(whose)), client(std::move(options)) {}

    const std::string subject;
    std::mutex mutex;
    mcp::Client client;
  };

  std::shared_ptr<Connection> For(const std::string& subject);
  std::unique_ptr<mcp::Transport> Connect(const std::string& subject) const;

  const ArmContext& context_;
  const ExternalProgram program_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Connection>> connections_;  // The last used first.
};

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_MCP_SERVERS_H_
