#include "db/postgres/row_copy.h"

#include <fmt/format.h>

#include <cstddef>
#include <memory>

#include "gtest_ctx/database.h"

namespace gtest_ctx::db::postgres {

void CopyRows(Connection& source, Connection& target, const std::string& table,
              const std::string& filter) {
  const TextRows shape = target.Execute(fmt::format(R"(
      SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum), bool_or(relkind = 'p')
      FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
      WHERE attrelid = {}::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '')",
                                                    QuoteLiteral(table)));
  const std::string& columns = shape[0][0];
  if (columns.empty()) return;
  const auto expect_success = [](const Reply& reply) {
    if (IsError(reply)) throw ServerError(reply);
  };
  expect_success(source.Try(
      fmt::format("COPY (SELECT {} FROM {} {} AS kept WHERE {} ORDER BY kept.ctid) TO STDOUT",
                  columns, shape[0][1] == "t" ? "" : "ONLY", table, filter)));
  expect_success(target.Try(fmt::format("COPY {} ({}) FROM STDIN", table, columns)));
  char* row = nullptr;
  for (int size = 0; (size = PQgetCopyData(source.get(), &row, /*async=*/0)) > 0;) {
    const std::unique_ptr<char, decltype(&PQfreemem)> owned(row, PQfreemem);
    target.PutCopyData({row, static_cast<std::size_t>(size)});
  }
  expect_success(source.Finish());
  expect_success(target.EndCopy());
}

}  // namespace gtest_ctx::db::postgres
