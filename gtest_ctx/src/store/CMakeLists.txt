gtest_ctx_module(store
  SOURCES
    calibration.cc
    codec.cc
    differences.cc
    earlier_runs.cc
    fingerprint.cc
    journal.cc
    labels.cc
    migrations.cc
    plan_json.cc
    redact.cc
    run_writer.cc
    runs.cc
    saved_run.cc
    turn_index.cc
    turn_json.cc
  USES checks input sql stats)
