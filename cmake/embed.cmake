# Compiles text files into a target, so that the tool needs no files beside it. After
#
#   gtest_ctx_embed(gtest_ctx_report page/report.css)
#
# `#include "embedded/report.css.inc"` gives the file's bytes as a string literal.
function(gtest_ctx_embed target)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
    file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "\"@escaped@\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()
