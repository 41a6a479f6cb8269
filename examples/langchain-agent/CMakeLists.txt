cmake_minimum_required(VERSION 3.25)
project(langchain_agent_example LANGUAGES CXX)
enable_testing()

find_package(gtest_ctx CONFIG REQUIRED)
gtest_ctx_add_suite(helpdesk SUITE suite.yaml)
