#include "sim/measure/world_trials.hpp"

#include "base/bisection.hpp"
#include "model/course.hpp"
#include "sim/play/climber.hpp"

namespace locosim::trials {
namespace {

constexpr Hands kAhead{0, 1};

/// Off a ledge and across a shaft, until the character falls along the far wall. The shaft is wide enough that a wall
/// jump does not reach its other side. Nothing if it never gets there.
std::optional<Player> fallingAlongWall(const Stats& stats, double fps) {
  constexpr double kDepth = 300;
  constexpr double kSecondsAcross = 0.75;
  const double body = bodyWidthOf(stats);
  const double width = 2 * body + std::max(3.0, kSecondsAcross * topSpeedOf(stats, false, fps));
  Player player(stats, fps,
                startOn({Piece::floorOf(1), Piece::riseOf(-kDepth), Piece::floorOf(width), Piece::riseOf(2 * kDepth)}));
  float before = 0;
  const int frames = player.until(kAhead, [&] {
    const bool isStopped = player.now().posZ - std::exchange(before, player.now().posZ) < kTouching / 100;
    return (isStopped && player.now().posZ > 1 + width - 2 * body - kTouching) || player.now().posY < 1 - kDepth;
  });
  return frames > 0 && !player.now().grounded ? std::optional(player) : std::nullopt;
}

/// Those that a character has left when it has fallen for a while.
int jumpsInTheOpen(const Stats& stats, double fps) {
  constexpr int kMostJumps = 8;
  Player player(stats, fps, startOn({Piece::floorOf(1), Piece::gapOf(kLongestCourse)}));
  player.until(kAhead, [&] { return !player.now().grounded; });
  player.hold(kAhead, player.framesIn(0.5));
  Climber falling(player, 0, 0, 0);
  int jumps = 0;
  while (jumps < kMostJumps && falling.jumpFromWall()) ++jumps;
  return jumps;
}

/// The first few that are not jumps in the air too.
std::vector<Climber::Jump> wallJumps(const Stats& stats, double fps, std::size_t most) {
  const std::optional<Player> atWall =
      isJudgedOn(World::course, stats) && respondsTo(stats, button::jump) ? fallingAlongWall(stats, fps) : std::nullopt;
  if (!atWall) return {};
  Climber climber(*atWall, atWall->now().posZ, 0, 0);
  for (int frame = atWall->framesIn(kLeadIn); frame > 0; --frame) climber.step(kAhead);
  for (int others = jumpsInTheOpen(stats, fps); others > 0; --others) climber.jumpFromWall();
  std::vector<Climber::Jump> jumps;
  for (std::optional<Climber::Jump> next; jumps.size() < most && (next = climber.jumpFromWall());)
    jumps.push_back(*next);
  return jumps;
}

}  // namespace

double maxSlope(const Feel& feel) {
  if (!isJudgedOn(World::slope, feel.stats)) return kDoesNotApply;
  const float limit = std::min(feel.stats.description().steepestSlope, static_cast<float>(kSteepestSlope));
  const auto walksUp = [&](double degrees) {
    constexpr float kLeastGain = 0.02F;  // in the last second
    Player player(feel.stats.onSlope(0), feel.fps,
                  {.velocity = {}, .slope = std::min(static_cast<float>(degrees), limit - 0.01F)});
    player.hold(kAhead, player.framesIn(2));
    const float before = player.now().posZ;
    player.hold(kAhead, player.framesIn(1));
    return player.now().posZ > before + kLeastGain;
  };
  const int steepest = bisect(0, static_cast<int>(limit) + 1, 1, walksUp);
  // A gentler one may still stop it: the platformer pushes hardest just past the angle at which it begins to.
  constexpr double kJustPast = 0.01;
  const int stride = feel.stats.description().cost.replaysForks ? 5 : 1;
  for (int gentler = stride; gentler < steepest; gentler += stride) {
    if (!walksUp(gentler + kJustPast)) return bisect(gentler - stride, gentler + 1, 1, walksUp);
  }
  return steepest;
}

double maxStep(const Feel& feel) {
  if (!isJudgedOn(World::course, feel.stats)) return kDoesNotApply;
  constexpr int kParts = 200;  // of a metre or a tile
  constexpr int kTallest = 10 * kParts;
  const Stats level = feel.stats.onSlope(0);
  const double face = bodyWidthOf(level) + topSpeedOf(level, false, feel.fps) / 2;
  const auto walksOver = [&](int parts) {
    Player player(level, feel.fps, startOn({Piece::floorOf(face), Piece::riseOf(1.0 * parts / kParts)}));
    for (int left = player.framesIn(runUpSeconds(level, false, feel.fps) + 2); left > 0 && player.now().posZ <= face;
         --left)
      player.step(kAhead);
    return player.now().posZ > face;
  };
  const int parts = bisect(0, kTallest + 1, 1, walksOver);
  return parts == kTallest ? kUnlimited : static_cast<float>(parts) / kParts;
}

double wallSlideSpeed(const Feel& feel) {
  constexpr float kNoSlower = 0.95F;
  const Stats level = feel.stats.onSlope(0);
  std::optional<Player> player = isJudgedOn(World::course, level) ? fallingAlongWall(level, feel.fps) : std::nullopt;
  if (!player) return kDoesNotApply;
  // It may come to the wall faster than it slides.
  player->hold(kAhead, player->framesIn(0.5));
  float fastest = 0;
  for (int left = player->framesIn(1); left > 0 && !player->now().grounded; --left) {
    fastest = std::max(fastest, -player->now().velY);
    player->step(kAhead);
  }
  Player open(level, feel.fps, startOn({Piece::floorOf(1), Piece::gapOf(kLongestCourse)}));
  open.hold(kAhead, static_cast<int>(player->now().number) - 1);
  return fastest >= kNoSlower * -open.now().velY ? kDoesNotApply : fastest;
}

double wallJumpHeight(const Feel& feel) {
  const Stats level = feel.stats.onSlope(0);
  const std::vector<Climber::Jump> jumps = wallJumps(level, feel.fps, 1);
  return jumps.empty() ? kDoesNotApply : jumps.front().gain;
}

double wallClimb(const Feel& feel) {
  // The first comes from a slide, and the later ones from the speed that a jump leaves.
  constexpr std::size_t kJumps = 3;
  const Stats level = feel.stats.onSlope(0);
  const std::vector<Climber::Jump> jumps = wallJumps(level, feel.fps, kJumps);
  if (jumps.empty()) return kDoesNotApply;
  return jumps.size() == kJumps ? jumps[2].from - jumps[1].from : kNever;
}

}  // namespace locosim::trials
