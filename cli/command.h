// A subcommand of gtest-ctx, described as data so that only tool.cc compiles CLI11.
#ifndef GTEST_CTX_CLI_COMMAND_H_
#define GTEST_CTX_CLI_COMMAND_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::cli {

struct Parameter {
  enum class Kind {
    kPositional,          // "SUITE": required.
    kOptionalPositional,  // "CASE"
    kPositionals,         // "DIR": one or more.
    kOption,              // "--out": takes a value.
    kFlag,                // "--static"
  };

  std::string name;
  Kind kind = Kind::kOption;
  std::string help;
  std::string value_name = "TEXT";  // For an option: "DIR", "N".
};

inline constexpr std::string_view kGoogleTestFlags = "--gtest_*";

// What was typed, by Parameter::name.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;

  bool Has(const std::string& name) const { return values.contains(name); }
  std::string Get(const std::string& name) const { return Has(name) ? values.at(name).back() : ""; }
  std::vector<std::string> All(const std::string& name) const {
    return Has(name) ? values.at(name) : std::vector<std::string>{};
  }
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Parameter> parameters;
  // Returns the exit code. BadInput and Outage are printed and become theirs.
  std::function<int(const Arguments&)> run;
  bool takes_gtest_flags = false;  // They then come under kGoogleTestFlags.
  // Called in place of `run`, with the arguments that could be read.
  void (*after_bad_usage)(const Arguments&) = nullptr;
};

}  // namespace gtest_ctx::cli

#endif  // GTEST_CTX_CLI_COMMAND_H_
