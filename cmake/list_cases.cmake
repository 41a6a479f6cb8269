# Runs each time ctest starts, so that the entries follow the suite's file with no rebuild.
function(_gtest_ctx_list_cases name program folder)
  execute_process(COMMAND "${program}" ${ARGN} --gtest_list_tests --gtest_filter=*
    WORKING_DIRECTORY "${folder}" RESULT_VARIABLE status OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX REPLACE " *#[^\n]*" "" listing "${listing}")
  string(REGEX MATCHALL "[^\n]+" lines "${listing}")
  if(NOT status EQUAL 0 OR NOT lines)
    # One entry, which fails with the program's own message.
    add_test(${name} "${program}" ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS gtest_ctx WORKING_DIRECTORY "${folder}")
    return()
  endif()

  foreach(line IN LISTS lines)
    if(NOT line MATCHES "^  (.+)$")
      set(suite "${line}")
      continue()
    endif()
    set(test "${suite}${CMAKE_MATCH_1}")
    if(test MATCHES "(^|[./])DISABLED_")
      continue()
    endif()
    # No skip pattern: it would outrank a failure.
    add_test("${test}" "${program}" ${ARGN} "--gtest_filter=${test}"
      "--ctx_out=gtest_ctx_out/${name}-cases/${test}")
    set_tests_properties("${test}" PROPERTIES LABELS gtest_ctx WORKING_DIRECTORY "${folder}")
  endforeach()
endfunction()
