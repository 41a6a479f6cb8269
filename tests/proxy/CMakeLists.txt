gtest_ctx_test(proxy SOURCES recorder_test.cc watched_login_test.cc USES db)
gtest_ctx_test(proxy_clients SOURCES agents_test.cc drivers_test.cc servers_test.cc USES base)
set_tests_properties(proxy_clients PROPERTIES LABELS python)
add_dependencies(proxy_clients_test gtest-ctx)
