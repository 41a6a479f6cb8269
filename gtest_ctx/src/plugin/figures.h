// A case's figures in GoogleTest's XML and JSON.
#ifndef GTEST_CTX_PLUGIN_FIGURES_H_
#define GTEST_CTX_PLUGIN_FIGURES_H_

#include "gtest_ctx/result.h"

namespace gtest_ctx::plugin {

// Records totals over the case's turns as properties of the current test. What is unknown is left
// out, never written as zero.
void RecordFigures(const Result& result);

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_FIGURES_H_
