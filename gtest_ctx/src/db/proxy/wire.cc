#include "db/proxy/wire.h"

#include <algorithm>

namespace gtest_ctx::db::proxy {

void Framer::Add(std::string_view bytes) {
  buffer_.erase(0, start_);
  start_ = 0;
  buffer_ += bytes;
}

std::optional<Message> Framer::Next() {
  constexpr std::size_t kLengthBytes = 4;
  const std::size_t skipped = std::min(to_skip_, buffer_.size() - start_);
  start_ += skipped;
  to_skip_ -= skipped;

  const std::string_view unread = std::string_view(buffer_).substr(start_);
  if (unread.size() < 1 + kLengthBytes) return std::nullopt;
  Fields header(unread);
  const char type = header.Byte();
  const std::size_t length = header.Int32();
  if (length < kLengthBytes) throw ProtocolError("a message has an impossible length");
  if (length > limit_) {
    to_skip_ = 1 + length;
    return Message{.type = type, .is_too_large = true};
  }
  if (unread.size() < 1 + length) return std::nullopt;
  start_ += 1 + length;
  return Message{type, header.rest().substr(0, length - kLengthBytes)};
}

std::string_view Fields::Bytes(std::size_t count) {
  if (count > rest_.size()) throw ProtocolError("a message ends too soon");
  const std::string_view bytes = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return bytes;
}

std::uint32_t Fields::Unsigned(std::size_t size) {
  std::uint32_t number = 0;
  for (const char byte : Bytes(size)) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

std::string_view Fields::Text() {
  const std::string_view text = Bytes(rest_.find('\0'));
  Byte();
  return text;
}

std::optional<std::string_view> Fields::Value() {
  const std::uint32_t length = Int32();
  if (length == UINT32_MAX) return std::nullopt;
  return Bytes(length);
}

std::string Int32Field(std::uint32_t number) {
  std::string bytes;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string TextField(std::string_view text) { return std::string(text) + '\0'; }

void AppendMessage(std::string& stream, char type, std::string_view body) {
  stream += type;
  stream += Int32Field(static_cast<std::uint32_t>(body.size() + 4));
  stream += body;
}

}  // namespace gtest_ctx::db::proxy
