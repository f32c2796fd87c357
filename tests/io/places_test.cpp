#include "io/files/places.hpp"

#include "io/files/output.hpp"
#include "io/frames/cells.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using Places = Sandbox;

TEST_F(Places, SpellingsAgreeBeforeAndAfterTheFileExists) {
  outputOf("mkdir g && ln -s g h && ln -s g/x.csv link");
  for (int pass = 0; pass < 2; ++pass) {
    for (const char* other : {"./g//x.csv", "g/../g/x.csv", "h/x.csv", "link", "none/../h/x.csv"}) {
      EXPECT_TRUE(isSamePlace(path("g/x.csv"), path(other))) << other;
      OutputClaims claims;
      claims.claim(path("g/x.csv"), "one");
      claims.claim(path("g/y.csv"), "another");
      EXPECT_THROW(claims.claim(path(other), "a third"), Error) << other;
    }
    write("g/x.csv", "");
  }
}

TEST_F(Places, ManyInputsAreReadThoughFewStayOpen) {
  std::vector<Source> sources;
  for (int i = 0; i < 100; ++i) {
    write(std::to_string(i), std::to_string(i));
    sources.push_back(Source::open(path(std::to_string(i))));
  }
  for (std::size_t i = 0; i < sources.size(); ++i) EXPECT_EQ(sources[i].whole(), std::to_string(i));
  outputOf("mv 98 99");
  EXPECT_THROW(static_cast<void>(sources[99].whole()), Error);
}

TEST_F(Places, AnEditThatRestsOnAStaleReadingIsRefused) {
  write("a", "old");
  Source::open(path("a"));
  outputOf("echo newer > b && mv b a");
  EXPECT_THROW(editFile(path("a"), Replace::inputs, [](const Source&) { return "mine"; }), Error);
  EXPECT_EQ(read("a"), "newer\n");
}

TEST_F(Places, PatchesAtOnceAllLand) {
  outputOf(
      "cp $PROJECT/docs/walkthrough/PlayerStats.asset a.asset; for s in topSpeed friction gravity acceleration; do "
      "locosim convert --set $s=7.25 --patch a.asset & done; wait");
  EXPECT_EQ(outputOf("grep -c ': 7.25' a.asset"), "4\n");
}

TEST_F(Places, OwnerAndModeAreKept) {
  const std::string before = outputOf("echo > a.csv; chmod 640 a.csv; chown 1234:4321 a.csv; stat -c '%u %g %a' a.csv");
  EXPECT_EQ(outputOf("locosim --trace jump -o a.csv && stat -c '%u %g %a' a.csv"), before);
}

TEST(StateCell, ReadsGamesSpellings) {
  for (const char* walk :
       {"Walking", "WALK", "walk.", "Game.WalkPlayerState", "PlayerWalkingState", "STATE_WALK", "State::Walk"}) {
    EXPECT_EQ(stateIn(walk), State::walk) << walk;
  }
  EXPECT_EQ(stateIn("Braking"), State::brake);
  EXPECT_EQ(stateIn("air_diving"), State::dive);
  EXPECT_GT(stateIn("WallWalking"), State::stomp);
}

}  // namespace
}  // namespace locosim::test
