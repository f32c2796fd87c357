// Whatever compiled this build, it writes the bytes that every other build writes.
#include "io/references.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using Determinism = Sandbox;

TEST_F(Determinism, OutputHasTheFixedHashes) {
  for (const auto& [list, hashes] : {std::pair{"frozen", "hashes"}, {"scripts", "script-hashes"}}) {
    EXPECT_EQ(outputOf("list=" + std::string(list) + R"(; export LC_ALL=C
                  "$PROJECT/tests/determinism/play.sh" $list "$PROJECT/tests/determinism/$list.txt" -- locosim
                  cd $list && sha256sum -- *)"),
              contentsOf(projectPath("tests/determinism/" + std::string(hashes) + ".txt")));
  }
}

TEST_F(Determinism, TheBuiltInsPassTheirSuite) {
  const Result result = locosim(R"(check "$PROJECT/tests/regression/suite.json")");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Determinism, TheSuiteHasAGoldenOfEveryBuiltIn) {
  const std::string names = outputOf(R"(locosim check "$PROJECT/tests/regression/suite.json" --filter " on ")");
  for (const std::string_view name : builtInNames(Shelf::presets)) {
    EXPECT_TRUE(has(names, " " + std::string(name) + " on "));
  }
  for (const std::string_view name : builtInNames(Shelf::traces)) {
    EXPECT_TRUE(has(names, " on " + std::string(name) + "\n"));
  }
}

}  // namespace
}  // namespace locosim::test
