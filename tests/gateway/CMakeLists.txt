gtest_ctx_test(gateway SOURCES gateway_test.cc playback_test.cc USES gateway)
gtest_ctx_test(gateway_arms SOURCES agents_test.cc USES base)
gtest_ctx_test(gateway_sdks SOURCES stock_agents_test.cc USES base)
# It starts first, or it would end long after the rest.
set_tests_properties(gateway_sdks PROPERTIES LABELS python TIMEOUT 1500 COST 1000)
foreach(test IN ITEMS gateway_arms gateway_sdks)
  add_dependencies(${test}_test gtest-ctx)
endforeach()
