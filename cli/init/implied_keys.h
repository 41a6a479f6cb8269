// Foreign keys that a schema's names imply and that it does not declare.
#ifndef GTEST_CTX_CLI_INIT_IMPLIED_KEYS_H_
#define GTEST_CTX_CLI_INIT_IMPLIED_KEYS_H_

#include "gtest_ctx/database.h"

namespace gtest_ctx::init {

// The catalogue, with a key for each column such as `invoice_id` or `voided_invoice_id` that has a
// table `invoices` of its name, a primary key of its type, and no rows that say otherwise.
Catalogue WithImpliedKeys(const Database& data);

bool IsImplied(const Table& table, const ForeignKey& key, const Catalogue& declared);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_IMPLIED_KEYS_H_
