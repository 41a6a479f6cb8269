# Fails the build when a source folder includes what it may not. Run with cmake -P and:
#
#   ROOT       the checkout
#   FOLDER     the folder to check
#   MAY_USE    the folders of gtest_ctx/src whose headers it may include
#   FORBIDDEN  a regular expression for any other headers that it may not include
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE sources "${FOLDER}/*.h" "${FOLDER}/*.cc")
foreach(source IN LISTS sources)
  file(STRINGS "${source}" lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
    string(REGEX REPLACE "^gtest_ctx/src/" "" header "${header}")
    string(REGEX MATCH "^[^/]+" top "${header}")
    if(header MATCHES "(^|/)\\.\\./" OR (FORBIDDEN AND header MATCHES "${FORBIDDEN}") OR
       (EXISTS "${ROOT}/gtest_ctx/src/${top}/CMakeLists.txt" AND header MATCHES "/" AND
        NOT top IN_LIST MAY_USE))
      message(SEND_ERROR "${source} may not include ${header}. See docs/architecture.md.")
    endif()
  endforeach()
endforeach()
