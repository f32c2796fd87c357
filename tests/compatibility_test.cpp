// Files of each released format version, which every later release must read whole.
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using Compatibility = Sandbox;

TEST_F(Compatibility, VersionOneFilesGiveTheirGoldens) {
  EXPECT_TRUE(has(outputOf("locosim check $PROJECT/tests/data/version-1/suite.json"), "5 passed."));
}

TEST_F(Compatibility, VersionOneRunsAreWrittenByteForByte) {
  for (const std::string format : {"csv", "json"}) {
    EXPECT_EQ(outputOf("cd $PROJECT/tests/data/version-1; locosim --preset hero.preset.json --trace "
                       "every-key.trace.json --format " +
                       format),
              contentsOf(projectPath("tests/data/version-1/run." + format)));
  }
}

}  // namespace
}  // namespace locosim::test
