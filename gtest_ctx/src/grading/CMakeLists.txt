gtest_ctx_module(grading
  SOURCES calibrate.cc grader.cc prompt.cc reviewer.cc verdict_recording.cc
  USES accuracy model store)
