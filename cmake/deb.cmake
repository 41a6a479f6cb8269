# The Debian package that `cpack` makes in the build folder.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gtest-ctx)
set(CPACK_PACKAGE_CONTACT "The gtest_ctx authors" CACHE STRING "The .deb's Maintainer field")
mark_as_advanced(CPACK_PACKAGE_CONTACT)
set(CPACK_PACKAGE_DESCRIPTION
  "The gtest-ctx tool, static libraries, headers, CMake package and bundled suites.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# dpkg-shlibdeps adds what the tool loads. The rest is what find_package(gtest_ctx) looks for, and
# the server behind private databases.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  "libcurl4-openssl-dev | libcurl-dev"
  "libfmt-dev (>= 9)"
  "libgmock-dev (>= ${googletest_version})"
  "libgmock-dev (<< ${googletest_version}.1)"
  libpg-query-dev
  libpq-dev
  libsqlite3-dev
  libssl-dev
  libutf8proc-dev
  libyaml-cpp-dev
  "nlohmann-json3-dev (>= 3.11)"
  postgresql)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, cmake (>= 3.25), g++ | clang, make")
include(CPack)
