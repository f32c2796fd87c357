#include "support/sandbox.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim::test {

namespace fs = std::filesystem;

std::string projectPath(const std::string& relative) { return LOCOSIM_ROOT "/" + relative; }

std::string programPath() { return LOCOSIM_PROGRAM; }

std::string contentsOf(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<CsvRow> rowsOf(const std::string& csv) {
  const std::vector<std::string> lines = linesOf(csv);
  const std::vector<std::string> header = split(lines.at(0), ',');
  std::vector<CsvRow> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<std::string> cells = split(lines[row + 1], ',');
    EXPECT_EQ(cells.size(), header.size()) << lines[row + 1];
    for (std::size_t i = 0; i < header.size(); ++i) rows[row][header[i]] = cells.at(i);
  }
  return rows;
}

testing::AssertionResult has(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess() << "found " << part;
  return testing::AssertionFailure() << "no `" << part << "` in:\n" << text.substr(0, 3000);
}

testing::AssertionResult ended(const Result& result, int status, const std::string& words) {
  if (result.status == status) return has(result.out, words);
  return testing::AssertionFailure() << "exit status " << result.status << '\n' << result.out << result.err;
}

testing::AssertionResult refused(const Result& result, const std::vector<std::string>& parts) {
  if (result.status != 2) return testing::AssertionFailure() << "exit status " << result.status << "; " << result.err;
  if (!result.out.empty()) return testing::AssertionFailure() << "it wrote " << result.out.substr(0, 200);
  for (const std::string& part : parts) {
    if (testing::AssertionResult found = has(result.err, part); !found) return found;
  }
  return testing::AssertionSuccess();
}

void Sandbox::SetUp() {
  folder_ = (fs::temp_directory_path() / "locosim-test-XXXXXX").string();
  ASSERT_NE(mkdtemp(folder_.data()), nullptr);
  fs::create_directory(path(""));
}

void Sandbox::TearDown() { fs::remove_all(folder_); }

Result Sandbox::shell(const std::string& command) const {
  std::ofstream(folder_ + "/command") << command << '\n';
  const std::string line = fmt::format(
      R"(cd "{}" && PATH="{}:$PATH" PROJECT="{}" XDG_CACHE_HOME="{}/cache" bash ../command </dev/null >../out 2>../err)",
      path(""), fs::path(programPath()).parent_path().string(), LOCOSIM_ROOT, folder_);
  const int status = std::system(line.c_str());  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
  return {WEXITSTATUS(status), contentsOf(folder_ + "/out"), contentsOf(folder_ + "/err")};
}

std::string Sandbox::outputOf(const std::string& command) const {
  const Result result = shell("set -eo pipefail\n" + command);
  EXPECT_EQ(result.status, 0) << command << '\n' << result.err;
  return result.out;
}

void Sandbox::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::vector<std::string> Sandbox::files() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(path(""))) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace locosim::test
