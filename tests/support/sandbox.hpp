// Runs the real program in a folder of its own, as a user would.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

namespace locosim::test {

struct Result {
  int status;
  std::string out;
  std::string err;
};

/// A path from the project's root.
std::string projectPath(const std::string& relative);
std::string programPath();
std::string contentsOf(const std::string& path);
std::vector<std::string> linesOf(const std::string& text);

/// Each row of plain CSV, by column name.
using CsvRow = std::map<std::string, std::string>;
std::vector<CsvRow> rowsOf(const std::string& csv);

testing::AssertionResult has(const std::string& text, const std::string& part);
/// This exit status, and these words on standard output.
testing::AssertionResult ended(const Result& result, int status, const std::string& words);
/// Exit status 2, nothing on standard output, and each part on standard error.
testing::AssertionResult refused(const Result& result, const std::vector<std::string>& parts);

class Sandbox : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// A bash command line, with `locosim` on the PATH and $PROJECT set to the project's root.
  [[nodiscard]] Result shell(const std::string& command) const;
  [[nodiscard]] Result locosim(const std::string& arguments) const { return shell("locosim " + arguments); }
  /// The standard output of a command line that must succeed.
  std::string outputOf(const std::string& command) const;  // NOLINT(modernize-use-nodiscard)

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/work/" + name; }
  /// Makes its folder too.
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const { return contentsOf(path(name)); }
  /// Sorted, hidden ones included.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  std::string folder_;
};

}  // namespace locosim::test
