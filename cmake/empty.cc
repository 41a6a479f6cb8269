namespace gtest_ctx {}
