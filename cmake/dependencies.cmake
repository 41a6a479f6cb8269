# The system libraries that gtest_ctx links. The installed package includes this file too.

if(NOT TARGET GTest::gmock)
  find_package(GTest 1.12 CONFIG REQUIRED GLOBAL)
endif()
find_package(CURL REQUIRED GLOBAL)
find_package(fmt 9 REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(OpenSSL REQUIRED GLOBAL)
find_package(PostgreSQL REQUIRED GLOBAL)
find_package(SQLite3 REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)
find_package(yaml-cpp REQUIRED GLOBAL)

if(NOT TARGET yaml-cpp::yaml-cpp)  # Version 0.7 has no namespace.
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED GLOBAL)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()

# For libraries that ship no CMake package.
function(_gtest_ctx_import target header library debian_package)
  if(TARGET ${target})
    return()
  endif()
  find_path(${library}_INCLUDE_DIR ${header})
  find_library(${library}_LIBRARY ${library})
  mark_as_advanced(${library}_INCLUDE_DIR ${library}_LIBRARY)
  if(NOT ${library}_INCLUDE_DIR OR NOT ${library}_LIBRARY)
    message(FATAL_ERROR "gtest_ctx needs lib${library}. On Debian, install ${debian_package}.")
  endif()
  add_library(${target} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${${library}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${${library}_INCLUDE_DIR}")
endfunction()

_gtest_ctx_import(PgQuery::PgQuery pg_query.h pg_query libpg-query-dev)
# The header of libpg_query's scanner includes this one. Its library has the code built in.
find_path(protobuf-c_INCLUDE_DIR protobuf-c/protobuf-c.h)
mark_as_advanced(protobuf-c_INCLUDE_DIR)
if(NOT protobuf-c_INCLUDE_DIR)
  message(FATAL_ERROR "gtest_ctx needs protobuf-c.h. On Debian, install libprotobuf-c-dev.")
endif()
set_property(TARGET PgQuery::PgQuery APPEND PROPERTY
  INTERFACE_INCLUDE_DIRECTORIES "${protobuf-c_INCLUDE_DIR}")
_gtest_ctx_import(Utf8proc::Utf8proc utf8proc.h utf8proc libutf8proc-dev)
