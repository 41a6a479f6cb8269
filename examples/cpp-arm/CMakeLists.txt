cmake_minimum_required(VERSION 3.25)
project(cpp_arm LANGUAGES CXX)
enable_testing()

find_package(gtest_ctx CONFIG REQUIRED)
gtest_ctx_add_suite(orders SOURCES search_arm.cc orders_test.cc)

add_executable(search_arm_test search_arm.cc search_arm_test.cc)
target_link_libraries(search_arm_test PRIVATE gtest_ctx::main)
add_test(NAME search_arm COMMAND search_arm_test WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
