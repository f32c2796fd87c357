// What the search for a remedy finds.
#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Remedies : public Sandbox {
 protected:
  nlohmann::json remedyFrom(const std::string& command) {
    const Result result = shell(command + " --format json");
    EXPECT_EQ(result.status, 1) << result.err;
    return nlohmann::json::parse(result.out)["findings"].at(0)["remedy"];
  }
};

TEST_F(Remedies, AnEngineGetsTheRemedyThatItsScriptDoes) {
  outputOf("cp $PROJECT/docs/walkthrough/hero.lua .");
  for (const std::string program : {"locosim", "locosim_stand_in"}) {
    EXPECT_EQ(remedyFrom(program + " audit --preset hero.lua --only speed-exploit")["set"],
              nlohmann::json({{"dash_speed", 5}}))
        << program;
  }
}

TEST_F(Remedies, AChangeThatALaterOneMakesNeedlessIsDropped) {
  // The search raises runningTurningDrag first.
  EXPECT_EQ(
      remedyFrom("locosim audit --preset $PROJECT/docs/walkthrough/PlayerStats.asset --only speed-exploit")["set"],
      nlohmann::json({{"runningAcceleration", 12}}));
}

TEST_F(Remedies, TwoCausesAreRemovedTogetherWhereNeitherAloneHelps) {
  EXPECT_EQ(remedyFrom("locosim audit --only stuck --set acceleration=0 --set topSpeed=0")["set"],
            nlohmann::json({{"acceleration", 13}, {"topSpeed", 6}}));
}

}  // namespace
}  // namespace locosim::test
