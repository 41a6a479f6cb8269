gtest_ctx_module(harness
  SOURCES
    call_generator.cc
    equipped_arm.cc
    evidence.cc
    harness.cc
    parity.cc
    policy_on_data.cc
    probe.cc
    record_copy.cc
    sample_rows.cc
    shared_prompt.cc
    subject_rows.cc
    tool_runner.cc
    watcher.cc
  USES audit db entities gateway scope sql)
