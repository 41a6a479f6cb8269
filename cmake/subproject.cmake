# Choices that apply under a parent project. All are limited to this folder.

# Only what the parent links or names is built.
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
# The parent's warnings, perhaps with -Werror, are for its own code.
add_compile_options(-w)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()
set(suites_from_tool "${PROJECT_SOURCE_DIR}/scenarios")

# project() gives its version to a parent that has none, and from there it would reach CPack.
if(NOT ${CMAKE_PROJECT_NAME}_VERSION AND CMAKE_PROJECT_VERSION STREQUAL PROJECT_VERSION)
  foreach(part IN ITEMS "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

# Keeps where our libraries were found out of the parent's list of options.
function(_gtest_ctx_hide_new_cache_entries)
  get_property(entries DIRECTORY PROPERTY CACHE_VARIABLES)
  list(REMOVE_ITEM entries ${parents_cache_entries})
  if(entries)
    mark_as_advanced(${entries})
  endif()
endfunction()
get_property(parents_cache_entries DIRECTORY PROPERTY CACHE_VARIABLES)
cmake_language(DEFER CALL _gtest_ctx_hide_new_cache_entries)
