gtest_ctx_module(entities
  SOURCES
    check.cc
    derive.cc
    hide.cc
    load.cc
    wide.cc
    write.cc
  USES input types
  LIBRARIES yaml-cpp::yaml-cpp)
