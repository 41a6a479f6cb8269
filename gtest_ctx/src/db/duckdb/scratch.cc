#include "db/duckdb/scratch.h"

#include <cstddef>

#include "db/duckdb/catalogue.h"
#include "db/duckdb/connection.h"
#include "db/duckdb/definition.h"

namespace gtest_ctx::db::duckdb {
namespace {

class DuckDbScratch final : public Scratch {
 public:
  explicit DuckDbScratch(const std::filesystem::path& file)
      : copy_(Instance(file, Instance::Mode::kWrite)), definitions_(ReadDefinitions(copy_)) {}

  // DuckDB cannot switch its foreign keys off.
  std::string Preamble() const override { return ""; }

  std::vector<std::string> WritableColumns(const Table& table) override {
    std::vector<std::string> names;
    if (table.kind != Table::Kind::kTable) return names;
    const TableDefinition definition(definitions_.at(table.Sql()), table.columns.size());
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (!definition.IsGenerated(i)) names.push_back(table.columns[i].name);
    }
    return names;
  }

  std::string ValuesKeyword() const override { return "VALUES"; }

  std::optional<Refusal> Try(const std::string& sql) override {
    const std::optional<std::string> error = copy_.Try(sql);
    if (!error) return std::nullopt;
    const std::string message = sql::duckdb::FirstLineOf(*error);
    const std::size_t check = message.find("CHECK(");
    return Refusal{message, check == std::string::npos ? "" : message.substr(check)};
  }

 private:
  Connection copy_;
  std::map<std::string, std::string> definitions_;
};

}  // namespace

std::unique_ptr<Scratch> ScratchCopyOf(const std::filesystem::path& original,
                                       const std::filesystem::path& copy) {
  std::filesystem::copy_file(original, copy);
  return std::make_unique<DuckDbScratch>(copy);
}

}  // namespace gtest_ctx::db::duckdb
