// The framing of PostgreSQL's protocol, version 3. Safe on any bytes.
#ifndef GTEST_CTX_DB_PROXY_WIRE_H_
#define GTEST_CTX_DB_PROXY_WIRE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gtest_ctx::db::proxy {

class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Message {
  char type = 0;
  std::string_view body = {};
  bool is_too_large = false;  // Its body is then left out.
};

// Cuts a stream into messages, and holds none that is longer than `limit`.
class Framer {
 public:
  explicit Framer(std::size_t limit) : limit_(limit) {}

  // Earlier messages' bodies are then no longer valid.
  void Add(std::string_view bytes);
  // Throws ProtocolError.
  std::optional<Message> Next();

 private:
  std::size_t limit_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t to_skip_ = 0;
};

// Reads a message's body from its start. Throws ProtocolError past its end.
class Fields {
 public:
  explicit Fields(std::string_view body) : rest_(body) {}

  char Byte() { return Bytes(1).front(); }
  std::uint16_t Int16() { return static_cast<std::uint16_t>(Unsigned(2)); }
  std::uint32_t Int32() { return Unsigned(4); }
  std::string_view Text();                  // Up to a NUL.
  std::optional<std::string_view> Value();  // After its length. Nothing for NULL.

  std::string_view rest() const { return rest_; }

 private:
  std::string_view Bytes(std::size_t count);
  std::uint32_t Unsigned(std::size_t size);

  std::string_view rest_;
};

std::string Int32Field(std::uint32_t number);
std::string TextField(std::string_view text);
void AppendMessage(std::string& stream, char type, std::string_view body);

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_WIRE_H_
