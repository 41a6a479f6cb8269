gtest_ctx_add_suite(bank SUITE bank/suite.yaml BASELINE bank/baseline.json SOURCES bank/bank_test.cc)

# Optimising gMock's templates costs more than the program takes to run.
target_compile_options(bank PRIVATE -O0)
