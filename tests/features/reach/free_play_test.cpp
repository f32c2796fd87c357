// The search that assumes nothing, in `reach` and in gates.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/words.hpp"
#include "sim/reach/logbook.hpp"
#include "support/odd_characters.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

/// The rows of the sheet.
std::vector<ChainReach> sheetOf(const ReachQuestion& question) {
  const FoundChains found = chainsOf(question);
  std::vector<ChainReach> chains;
  chains.reserve(found.chains.size());
  for (const Chain& chain : found.chains)
    chains.push_back(reachOf(question, chain, ReachEffort::sheet, found.seedsOf(chain)));
  const ChainReach free = freeReachOf(question, chains);
  if (beatsChains(free, chains, question)) chains.push_back(free);
  return chains;
}

/// Hands that change at random, and share nothing with the search. Some change often, and some seldom.
class RandomHands {
 public:
  RandomHands(Random& random, double fps) : random_(random) {
    for (double& chance : chances_) chance = std::array{0.0, 0.5, 1.5, 4.0}.at(random.below(4)) / fps;
    chances_[1] = random.between(0.5, 5) / fps;  // jump
    hands_.held = static_cast<Buttons>(random.below(256));
    stickChance_ = random.chance(0.7) ? 0 : 1 / fps;
  }

  Hands next(bool floor) {
    for (std::size_t bit = 0; bit < chances_.size(); ++bit) {
      if (random_.chance(chances_.at(bit))) hands_.held ^= 1U << bit;
    }
    if (random_.chance(stickChance_)) hands_.y = std::array{1.0F, 1.0F, 0.0F, -1.0F}.at(random_.below(4));
    hands_.floor = floor;
    return hands_;
  }

 private:
  Random& random_;
  std::array<double, kButtonNames.size()> chances_{};
  double stickChance_;
  Hands hands_{0, 1};
};

/// The furthest at each rise, and then the highest, of random plays.
std::vector<float> bestOfRandomPlays(const ReachQuestion& question, Random& random, int plays) {
  std::vector<float> best(question.rises.size() + 1, -1);
  for (int play = 0; play < plays; ++play) {
    Player player(question.stats, question.fps);
    RandomHands hands(random, question.fps);
    float edge = 0;
    for (int left = player.framesIn(random.between(0.2, 3)); left > 0; --left) {
      player.step(hands.next(true));
      edge = std::max(edge, player.now().posZ);
    }
    for (; player.now().posY > -4; player.step(hands.next(false))) {
      const Frame& now = player.now();
      if (now.posZ >= edge) best.back() = std::max(best.back(), now.posY);
      for (std::size_t i = 0; i < question.rises.size(); ++i) {
        if (now.posY >= question.rises[i] && now.posZ >= edge) best[i] = std::max(best[i], now.posZ - edge);
      }
    }
  }
  return best;
}

int numberInEnvironment(const char* name, int otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread
  return text != nullptr ? std::stoi(text) : otherwise;
}

// The variables try it on other characters, and harder.
TEST(FreePlay, NoRandomPlayBeatsWhatReachSaysIsTheMost) {
  const double fps = numberInEnvironment("LOCOSIM_FPS", 20);
  const int first = numberInEnvironment("LOCOSIM_FIRST_SEED", 0);
  for (int seed = first; seed < first + numberInEnvironment("LOCOSIM_SEEDS", 6); ++seed) {
    const OddCharacter odd = oddCharacter(static_cast<std::uint64_t>(seed));
    const ReachQuestion question{Stats(loadScript("odd.lua", odd.script)), fps, true, {-2, 0, 1, 2}};
    Envelope rows(question, 1);
    for (const ChainReach& row : sheetOf(question)) rows.take(row);
    const ChainReach most = rows.reachOf({});
    Random random(static_cast<std::uint64_t>(seed));
    const std::vector<float> best = bestOfRandomPlays(question, random, numberInEnvironment("LOCOSIM_PLAYS", 1500));
    SCOPED_TRACE(fmt::format("seed {}, {}", seed, odd.name));
    EXPECT_GT(best.back(), 0.7 * most.highest()) << "the random plays are too poor to show anything";
    EXPECT_LE(best.back(), most.highest() * 1.03);
    const float frameOfTravel = question.stats[question.stats.find("speed").value()] / static_cast<float>(fps);
    for (std::size_t i = 0; i < question.rises.size(); ++i) {
      const ReachPoint* point = most.at(question.rises[i]);
      const float said = point != nullptr ? point->distance : -1;
      EXPECT_LE(best[i], std::max(said * 1.03F, said + frameOfTravel + 1e-3F)) << "at a rise of " << question.rises[i];
    }
  }
}

class Gates : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/faults/{*.lua,gates/*} .");
  }

  /// plain.lua, with these lines before its `move`.
  void writeHero(const std::string& lines) {
    std::string script = read("plain.lua");
    script.insert(script.find("  move(body)"), lines + '\n');
    script.replace(script.find("memory = {}"), 11, "memory = {n = 0}");
    write("hero.lua", script);
  }

  Result gate(const std::string& preset, double gap, double rise, const std::string& options = "") {
    write(
        "gate.json",
        fmt::format(
            R"({{"cases": [{{"name": "gate", "preset": "{}", "fps": 30, "reach": {{"gap": {}, "rise": {}, "clears": false}}}}]}})",
            preset, gap, rise));
    return locosim("check gate.json " + options);
  }

  /// Where the trace is on its last frame.
  Place endOf(const std::string& preset, const std::string& trace) {
    const std::vector<CsvRow> frames =
        rowsOf(outputOf(fmt::format("locosim --preset {} --trace {} --columns floor,pos_y,pos_z", preset, trace)));
    float edge = 0;
    for (const CsvRow& frame : frames)
      edge = frame.at("floor") == "1" ? std::max(edge, std::stof(frame.at("pos_z"))) : edge;
    return {std::stof(frames.back().at("pos_z")) - edge, std::stof(frames.back().at("pos_y"))};
  }

  void expectTraceThatClears(const std::string& preset, const nlohmann::json& reach) {
    ASSERT_TRUE(reach.contains("trace")) << preset << ": " << reach.dump();
    write("trace.json", reach.at("trace").dump());
    const Place end = endOf(preset, "trace.json");
    EXPECT_GE(end.distance, reach.at("gap").get<float>() - 1e-4F) << preset;
    EXPECT_GE(end.height, reach.at("rise").get<float>()) << preset;
  }
};

TEST_F(Gates, EachThatSomeMoveOpensFailsWithATraceThatClears) {
  const Result result = locosim("check gates.json --format json");
  EXPECT_EQ(result.status, 1);
  const nlohmann::json cases = nlohmann::json::parse(result.out).at("cases");
  const nlohmann::json asked = nlohmann::json::parse(read("gates.json")).at("cases");
  ASSERT_EQ(cases.size(), 6U);
  for (std::size_t i = 0; i < cases.size(); ++i) expectTraceThatClears(asked[i].at("preset"), cases[i].at("reach"));
}

TEST_F(Gates, OtherMovesOpenThemToo) {
  struct Trick {
    const char* lines;
    double gap;
    double rise;
  };
  for (const Trick& trick : std::vector<Trick>{
           // Jumps without end, and a jump from a standstill.
           {"if input.pressed.jump then body.vel_y = 6 end", 2, 25},
           {"if input.pressed.jump and body.grounded and length(body.velocity) < 0.1 then body.vel_y = 15 end", 1, 4},
           // A side flip, and a third jump in a row.
           {"if input.pressed.jump and body.grounded and dot(body.velocity, input.direction) < 0 then body.vel_y = 15 "
            "end",
            1, 4},
           {"if input.pressed.jump and body.grounded then body.n = body.n + 1; body.vel_y = body.n == 3 and 15 or 9 "
            "end",
            3, 4},
           // Two buttons together with jump, and a crouch that is held for two seconds first.
           {"if input.pressed.jump and body.grounded and input.held.dash and input.held.spin then body.vel_y = 15 end",
            3, 4},
           {"if input.pressed.jump and body.grounded and body.n > 2 then body.vel_y = 15 end\n"
            "body.n = input.held.crouch and body.n + input.dt or 0",
            3, 4},
           // A launch when a long hold is let go, and a jump after a long rest.
           {"if input.released.dash and body.grounded and body.n > 4 then body.vel_y = 15 end\n"
            "body.n = input.held.dash and body.n + input.dt or 0",
            3, 4},
           {"if input.pressed.jump and body.grounded and body.n > 3 then body.vel_y = 15 end\n"
            "body.n = input.tilt == 0 and body.n + input.dt or 0",
            1, 4},
           // A float with the stick let go, and diagonals that are faster.
           {"if input.tilt == 0 and not body.grounded then body.vel_y = body.vel_y + 15 * input.dt end", 0.5, 3},
           {"body.velocity = input.direction * length(input.stick) * stats.speed", 6, 0}}) {
    SCOPED_TRACE(trick.lines);
    writeHero(trick.lines);
    const Result result = gate("hero.lua", trick.gap, trick.rise, "--format json");
    ASSERT_EQ(result.status, 1) << result.out << result.err;
    expectTraceThatClears("hero.lua", nlohmann::json::parse(result.out).at("cases")[0].at("reach"));
  }
}

TEST_F(Gates, FreePlayCopesWithAnyRateAndWithNoButtons) {
  for (const char* fps : {"1", "7.5"})
    EXPECT_TRUE(ended(locosim(fmt::format("reach --preset charge.lua --fps {}", fps)), 0, "highest"));
  write("walker.lua", "function step(body, input) body.velocity = input.direction; body.vel_y = -9; move(body) end");
  EXPECT_TRUE(ended(locosim("reach --preset walker.lua --fps 5"), 0, "never leaves the ground"));
}

TEST_F(Gates, ATrickThatComesNearIsSearchedFurther) {
  EXPECT_TRUE(ended(locosim("reach --gap 1 --rise 12.3"), 0, "Yes, free play"));
}

TEST_F(Gates, ACharacterSeenFromAboveHasNone) {
  write("above.lua", "function step(body, input) body.velocity = input.direction; move(body) end");
  for (const char* question : {"", "--gap 5", "--moves jump"})
    EXPECT_TRUE(refused(locosim(fmt::format("reach --preset above.lua {}", question)), {"neither jumps nor falls"}));
}

TEST_F(Gates, OneThatHoldsSaysHowNearAndOfHowMany) {
  const Result result = gate("plain.lua", 1, 3);
  EXPECT_TRUE(ended(result, 0, " plays, climbs 1.84 m, which is 1.16 m too low"));
  EXPECT_TRUE(has(result.out, "jump, the best of "));
  EXPECT_TRUE(ended(gate("charge.lua", 9, 0), 0, "free play, the best of "));
}

TEST_F(Gates, TheSheetHasARowWithTracesOnlyWhereFreePlayDoesBetter) {
  const std::string sheet = outputOf("locosim reach --preset crouchjump.lua --fps 30 --rise 0,3 --traces out");
  EXPECT_TRUE(has(sheet, "The highest is 4.94 m"));
  EXPECT_TRUE(has(sheet, "free play *"));
  EXPECT_NEAR(endOf("crouchjump.lua", "out/crouchjump-30fps-free-play-highest.json").height, 4.94, 1e-3);
  EXPECT_TRUE(ended(locosim("reach --preset plain.lua --fps 30"), 0, "did better"));
  EXPECT_TRUE(ended(locosim("reach --preset charge.lua --fps 30 --gap 4 --rise 2"), 0, "Yes, free play (jump) clears"));
  EXPECT_TRUE(ended(locosim("reach --preset charge.lua --gap 4 --rise 2 --moves jump"), 1, "No, nothing clears"));
}

TEST_F(Gates, TheDefaultSheetHasTheBackflipAndItsWidestChains) {
  const std::string sheet = outputOf("locosim reach");
  EXPECT_GE(std::stod(sheet.substr(sheet.find("The highest") + 14)), 7.75);
  EXPECT_TRUE(has(sheet, "jump,spin,glide *                  31.38"));
}

TEST_F(Gates, AChainRunsNoLongerThanASprintLastsAndWaitsForAWindUp) {
  EXPECT_TRUE(ended(locosim("reach --preset stamina.lua --moves jump --rise 0"), 0, "jump crosses 7.5 m"));
  const auto level = [&](const std::string& rises) {
    return rowsOf(outputOf("locosim reach --preset windup.lua --moves jump --format csv --rise " + rises))
        .at(0)
        .at("reach");
  };
  EXPECT_EQ(level("0"), level("0,-5"));
}

TEST_F(Gates, AnErrorOfTheScriptIsNeverPassedOver) {
  EXPECT_TRUE(ended(locosim("check typo-gate.json"), 2, "typo.lua:8"));
  EXPECT_TRUE(refused(locosim("reach --preset typo.lua --gap 9"), {"typo.lua:8"}));
  writeHero("if input.held.dash and input.tilt == 0 and not body.grounded then body.vel_y = 1 / body.n end");
  EXPECT_TRUE(refused(locosim("reach --preset hero.lua --gap 9"), {"hero.lua", "dash"}));
}

TEST_F(Gates, AFloorOfTheScriptsOwnIsRefused) {
  EXPECT_TRUE(refused(locosim("reach --preset ownfloor.lua --gap 50 --rise 1"), {"where there is no floor"}));
  EXPECT_TRUE(ended(gate("ownfloor.lua", 1, 9), 2, "where there is no floor"));
  writeHero("if body.pos_y + body.vel_y * input.dt < 0 then body.pos_y, body.vel_y = 0, 0 end");
  EXPECT_TRUE(refused(locosim("reach --preset hero.lua --moves jump"), {"where there is no floor"}));
}

TEST_F(Gates, AFlightThatIsCutOffIsNoGroundForANo) {
  writeHero("if input.held.jump then body.vel_y = 2 end");
  EXPECT_TRUE(refused(locosim("reach --preset hero.lua --fps 10 --gap 900"), {"no telling"}));
  EXPECT_TRUE(ended(gate("hero.lua", 1, 900), 1, "still on its way"));
}

}  // namespace
}  // namespace locosim::test
