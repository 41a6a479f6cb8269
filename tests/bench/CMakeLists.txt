if(NOT GTEST_CTX_BUILD_BENCHMARKS)
  return()
endif()

gtest_ctx_benchmark(accuracy SOURCES accuracy_bench.cc USES accuracy)
