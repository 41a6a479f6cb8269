#include "gtest_ctx/main.h"

int main(int argc, char** argv) { return gtest_ctx::Main(argc, argv); }
