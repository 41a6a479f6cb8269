gtest_ctx_add_suite(bank SUITE bank/suite.yaml BASELINE bank/baseline.json SOURCES bank/bank_test.cc)
gtest_ctx_add_suite(shop SUITE shop/suite.yaml BASELINE shop/baseline.json)
gtest_ctx_add_suite(payments SUITE payments/suite.yaml BASELINE payments/baseline.json)
foreach(name IN ITEMS bank shop payments)
  add_custom_target(${name}_test DEPENDS ${name})  # For scripts/test.
endforeach()

# Optimising gMock's templates costs more than the program takes to run.
target_compile_options(bank PRIVATE -O0)
