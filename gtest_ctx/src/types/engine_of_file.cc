#include "types/engine_of_file.h"

#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

#include "types/dialect.h"

namespace gtest_ctx {

std::optional<Engine> EngineOfFile(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  std::string start(32, ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.find('\0') == std::string::npos) return std::nullopt;  // Text, whatever it says.
  for (const Engine engine : AllEngines()) {
    const Dialect& dialect = DialectOf(engine);
    const std::string_view found = std::string_view(start).substr(dialect.file_signature_offset);
    if (dialect.opens_files && found.starts_with(dialect.file_signature)) return engine;
  }
  return std::nullopt;
}

}  // namespace gtest_ctx
