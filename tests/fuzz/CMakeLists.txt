if(NOT GTEST_CTX_BUILD_FUZZERS)
  return()
endif()

gtest_ctx_fuzzer(input SOURCES input_fuzzer.cc USES input)
gtest_ctx_fuzzer(suite SOURCES suite_fuzzer.cc USES arms suite)
gtest_ctx_fuzzer(reply SOURCES reply_fuzzer.cc USES accuracy)
gtest_ctx_fuzzer(scope SOURCES scope_fuzzer.cc USES db scope suite)
gtest_ctx_fuzzer(proxy SOURCES proxy_fuzzer.cc USES db)
