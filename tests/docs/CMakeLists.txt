gtest_ctx_test(docs SOURCES docs_test.cc USES base)
