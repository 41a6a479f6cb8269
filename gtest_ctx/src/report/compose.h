// Puts a summary into words, once for all formats.
#ifndef GTEST_CTX_REPORT_COMPOSE_H_
#define GTEST_CTX_REPORT_COMPOSE_H_

#include <cstddef>

#include "report/document.h"
#include "report/summary.h"

namespace gtest_ctx::report {

// All seven parts, in their order. No table or list has more than `max_rows` rows; one that was
// cut says so.
Document Compose(const Summary& summary, std::size_t max_rows);

// Only the start of the session: the verdict, its causes and what to do.
Document ComposeOverview(const Summary& summary, std::size_t max_rows);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_COMPOSE_H_
