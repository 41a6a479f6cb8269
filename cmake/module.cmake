include(GNUInstallDirs)

# Builds a source folder as the static library gtest_ctx_NAME. USES names the other folders whose
# headers it may include; LIBRARIES names system libraries.
function(gtest_ctx_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
  set(target gtest_ctx_${name})
  list(TRANSFORM arg_USES PREPEND gtest_ctx_)
  if(NOT arg_SOURCES)
    set(arg_SOURCES "${PROJECT_SOURCE_DIR}/cmake/empty.cc")
  endif()
  add_library(${target} STATIC ${arg_SOURCES})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_LIBRARIES})
  target_include_directories(${target}
    PUBLIC
      "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/gtest_ctx/include>"
      "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE "${PROJECT_SOURCE_DIR}/gtest_ctx/src" "${PROJECT_SOURCE_DIR}")
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(${target} PUBLIC
      "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  set_property(GLOBAL APPEND PROPERTY GTEST_CTX_MODULES ${target})
endfunction()
