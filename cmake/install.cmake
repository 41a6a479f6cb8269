# What cmake --install copies. Nothing in it names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gtest_ctx")
set(data_dir "${CMAKE_INSTALL_DATADIR}/gtest_ctx")

# The modules behind gtest_ctx::gtest_ctx. Those that only the tool uses are already in the tool.
get_target_property(modules gtest_ctx_program GTEST_CTX_MAY_USE)
list(FILTER modules EXCLUDE REGEX "::")
list(TRANSFORM modules PREPEND gtest_ctx_)
# The component "tool" is all that the wheel takes.
install(TARGETS ${modules} gtest_ctx gtest_ctx_main gtest-ctx EXPORT gtest_ctx
  RUNTIME COMPONENT tool
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY gtest_ctx/include/ arms/include/ matchers/include/ main/include/ TYPE INCLUDE)
# So that the tool finds libraries from outside the system's folders, such as conda's GoogleTest.
set_target_properties(gtest-ctx PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

_gtest_ctx_googletest_version(googletest_version)
configure_file(cmake/config.cmake.in package/gtest_ctx-config.cmake @ONLY)
write_basic_package_version_file(package/gtest_ctx-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT gtest_ctx NAMESPACE gtest_ctx:: FILE gtest_ctx-targets.cmake
  DESTINATION "${package_dir}")
install(FILES
    "${PROJECT_BINARY_DIR}/package/gtest_ctx-config.cmake"
    "${PROJECT_BINARY_DIR}/package/gtest_ctx-config-version.cmake"
    cmake/add_suite.cmake
    cmake/dependencies.cmake
    cmake/list_cases.cmake
  DESTINATION "${package_dir}")

# Side by side as in the checkout, since the suites name their schema, and the manual its examples,
# by a relative path.
install(DIRECTORY docs examples scenarios DESTINATION "${data_dir}" USE_SOURCE_PERMISSIONS
  COMPONENT tool
  PATTERN .* EXCLUDE
  PATTERN __pycache__ EXCLUDE
  PATTERN build EXCLUDE
  PATTERN gtest_ctx_out EXCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/gtest-ctx" RENAME copyright)
