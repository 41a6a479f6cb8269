if(NOT GTEST_CTX_BUILD_BENCHMARKS)
  return()
endif()

gtest_ctx_benchmark(accuracy SOURCES accuracy_bench.cc USES accuracy)
gtest_ctx_benchmark(gateway SOURCES gateway_bench.cc USES gateway)
gtest_ctx_benchmark(proxy SOURCES proxy_bench.cc USES db)
gtest_ctx_benchmark(scope SOURCES scope_bench.cc USES db scope suite)
# Linking example_run would bring its unoptimised copies of shared templates with it.
gtest_ctx_benchmark(report SOURCES report_bench.cc ../report/example_run.cc USES report)
