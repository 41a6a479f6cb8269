gtest_ctx_test(matchers SOURCES matchers_test.cc USES matchers)
