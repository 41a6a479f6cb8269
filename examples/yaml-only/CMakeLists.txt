cmake_minimum_required(VERSION 3.25)
project(yaml_only LANGUAGES CXX)
enable_testing()

find_package(gtest_ctx CONFIG REQUIRED)
gtest_ctx_add_suite(orders SUITE suite.yaml)
