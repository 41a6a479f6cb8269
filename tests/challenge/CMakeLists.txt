gtest_ctx_test(challenge
  SOURCES
    challenge_test.cc
    extends_test.cc
    inconclusive_test.cc
    plants_test.cc
    sources_test.cc
    twins_test.cc
  USES db suite)
add_dependencies(challenge_test gtest-ctx)
