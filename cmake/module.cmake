# Builds a source folder as the static library gtest_ctx_NAME.
#
#   USES       the folders whose headers it may include, along with those that they use
#   LIBRARIES  system libraries; only a folder that links GoogleTest may include it
#   FORBIDS    a regular expression for public headers that it may not include
function(gtest_ctx_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FORBIDS" "SOURCES;USES;LIBRARIES")
  set(target gtest_ctx_${name})
  list(TRANSFORM arg_USES PREPEND gtest_ctx_)
  add_library(${target} STATIC ${arg_SOURCES})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_LIBRARIES})
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/gtest_ctx/include>"
    PRIVATE "${PROJECT_SOURCE_DIR}/gtest_ctx/src" "${PROJECT_SOURCE_DIR}")
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(${target} PUBLIC
      "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME internal_${name} POSITION_INDEPENDENT_CODE ON)
  _gtest_ctx_check_includes(${name})
endfunction()

# Runs whenever the module is built again. Reads its caller's arguments.
function(_gtest_ctx_check_includes name)
  set(may_use ${name} ${arg_LIBRARIES})
  foreach(used IN LISTS arg_USES)
    get_target_property(inherited ${used} GTEST_CTX_MAY_USE)
    list(APPEND may_use ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES may_use)

  set(forbidden ${arg_FORBIDS})
  if(NOT may_use MATCHES "GTest::")
    list(APPEND forbidden "^g(test|mock)/")
  endif()
  if(NOT "arms" IN_LIST may_use)
    list(APPEND forbidden "^(arms|cli|main)/|^gtest_ctx/arms[.]h")
  endif()
  list(JOIN forbidden "|" forbidden)
  set_target_properties(gtest_ctx_${name} PROPERTIES
    GTEST_CTX_MAY_USE "${may_use}" GTEST_CTX_FORBIDDEN "${forbidden}")
  list(JOIN may_use "$<SEMICOLON>" may_use)
  add_custom_command(TARGET gtest_ctx_${name} PRE_LINK VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}"
            "-DMAY_USE=${may_use}" "-DFORBIDDEN=${forbidden}"
            -P "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake")
endfunction()
