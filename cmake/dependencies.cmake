# The system libraries that gtest_ctx links. The installed package includes this file too.

# Defines each target that the project lacks, and sets `problem` to what is missing, or to "".
# TO_BUILD also looks for what only gtest_ctx's own sources include.
function(_gtest_ctx_find_dependencies problem)
  set(missing "")
  # A build has room for one GoogleTest: a second, added later, is then an error.
  if(NOT TARGET GTest::gtest)
    find_package(GTest 1.12 CONFIG QUIET GLOBAL)
  endif()
  if(TARGET GTest::gtest AND NOT TARGET GTest::gmock)
    string(CONCAT text "gtest_ctx needs gMock beside this project's GoogleTest. "
                       "Set BUILD_GMOCK=ON or, on Debian, install libgmock-dev.")
    set(${problem} "${text}" PARENT_SCOPE)
    return()
  elseif(NOT TARGET GTest::gtest)
    list(APPEND missing libgmock-dev)
  endif()

  _gtest_ctx_find_package(CURL::libcurl libcurl4-openssl-dev CURL)
  _gtest_ctx_find_package(fmt::fmt libfmt-dev fmt 9)
  _gtest_ctx_find_package(nlohmann_json::nlohmann_json nlohmann-json3-dev nlohmann_json 3.11)
  _gtest_ctx_find_package(OpenSSL::SSL libssl-dev OpenSSL)
  _gtest_ctx_find_package(PostgreSQL::PostgreSQL libpq-dev PostgreSQL)
  _gtest_ctx_find_package(SQLite::SQLite3 libsqlite3-dev SQLite3)
  _gtest_ctx_find_package(Threads::Threads libc6-dev Threads)
  _gtest_ctx_find_library(PgQuery::PgQuery libpg-query-dev pg_query)
  _gtest_ctx_find_library(Utf8proc::Utf8proc libutf8proc-dev utf8proc)

  if(NOT TARGET yaml-cpp::yaml-cpp)
    _gtest_ctx_find_package(yaml-cpp libyaml-cpp-dev yaml-cpp)
  endif()
  if(TARGET yaml-cpp AND NOT TARGET yaml-cpp::yaml-cpp)  # Version 0.7 has no namespace.
    add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
    target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
  endif()

  # The header of libpg_query's scanner includes this one. Its library has the code built in.
  if("TO_BUILD" IN_LIST ARGN AND TARGET PgQuery::PgQuery)
    find_path(protobuf-c_INCLUDE_DIR protobuf-c/protobuf-c.h)
    mark_as_advanced(protobuf-c_INCLUDE_DIR)
    if(protobuf-c_INCLUDE_DIR)
      target_include_directories(PgQuery::PgQuery INTERFACE "${protobuf-c_INCLUDE_DIR}")
    else()
      list(APPEND missing libprotobuf-c-dev)
    endif()
  endif()

  set(${problem} "" PARENT_SCOPE)
  if(missing)
    list(JOIN missing " " missing)
    set(${problem} "gtest_ctx lacks libraries. On Debian: apt-get install ${missing}" PARENT_SCOPE)
  endif()
endfunction()

# The other arguments are find_package's. This and the next add to their caller's `missing`.
function(_gtest_ctx_find_package target debian_package package)
  if(TARGET ${target})
    return()
  endif()
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    set(missing ${missing} ${debian_package} PARENT_SCOPE)
  endif()
endfunction()

# For a library that ships no CMake package.
function(_gtest_ctx_find_library target debian_package name)
  if(TARGET ${target})
    return()
  endif()
  find_path(${name}_INCLUDE_DIR ${name}.h)
  find_library(${name}_LIBRARY ${name})
  mark_as_advanced(${name}_INCLUDE_DIR ${name}_LIBRARY)
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    set(missing ${missing} ${debian_package} PARENT_SCOPE)
    return()
  endif()
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${${name}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()

# Sets `version` to that of the GoogleTest in use, built from source or found; "" when unknown.
function(_gtest_ctx_googletest_version version)
  get_target_property(found GTest::gtest VERSION)
  if(NOT found)
    set(found "")
    find_file(version_file GTestConfigVersion.cmake PATHS "${GTest_DIR}" NO_DEFAULT_PATH NO_CACHE)
    if(version_file)
      include("${version_file}")
      set(found "${PACKAGE_VERSION}")
    endif()
  endif()
  set(${version} "${found}" PARENT_SCOPE)
endfunction()
