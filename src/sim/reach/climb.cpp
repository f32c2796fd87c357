// The far side of a gap as a wall. Chains are flown past an edge with nothing beyond it, so a body with a size is also
// played on a real course: as a chain goes, up to the face, and then over its corner or up it by wall jumps.
#include <algorithm>

#include "model/course.hpp"
#include "sim/measure/world_trials.hpp"
#include "sim/play/climber.hpp"
#include "sim/play/run.hpp"
#include "sim/reach/free_play.hpp"
#include "sim/reach/reach.hpp"

namespace locosim {
namespace {

/// Metres or tiles below the lower edge at which a climb is given up.
constexpr double kDeepestClimb = 50;
constexpr int kMostWallJumps = 1000;
/// Seconds for which the stick is let go after a wall jump, each tried in turn: some games kick less if it is.
constexpr std::array<double, 4> kLettingGo{0, 0.05, 0.12, 0.25};

/// The same steps, with a course in place of the floor that they take away. Returns where that floor ends, which
/// is `overhang` behind the middle of the body on the last frame that it stands there.
double layCourse(StepTrace& trace, const ReachQuestion& question, const Place& ledge, double overhang) {
  float lastOverFloor = 0;
  playWhile(question.stats, trace, [&](const Frame& frame) {
    if (frame.input.floor) lastOverFloor = frame.posZ;
    return frame.input.floor;
  });
  const double edge = std::max<double>(lastOverFloor - overhang + kTouching / 2, kTouching);
  for (Step& step : trace.steps) step.floor.reset();
  const Piece runUp{Piece::Kind::floor, edge, question.stats.slope()};
  trace.start.course = startOn({runUp, Piece::gapOf(ledge.distance), Piece::riseOf(ledge.height)}).course;
  return edge;
}

void append(StepTrace& trace, const std::vector<Hands>& frames) {
  for (auto first = frames.begin(); first != frames.end();) {
    const auto differs = [&](const Hands& hands) { return hands.held != first->held || hands.y != first->y; };
    const auto end = std::find_if(first, frames.end(), differs);
    trace.steps.push_back(Step::hold(static_cast<double>(end - first) / trace.fps, 0, first->y, first->held));
    first = end;
  }
}

/// From the middle of the body to a wall that it touches. A capsule's flank is further out than its feet can stand.
double flankOf(const Stats& level, double fps) {
  constexpr double kSecondsToWall = 2;
  const double width = bodyWidthOf(level);
  const double face = 2 * width + kTouching;
  Player player(level, fps, startOn({Piece::floorOf(face), Piece::riseOf(kDeepestClimb)}));
  double nearest = face;
  for (int left = player.framesIn(kSecondsToWall); left > 0; --left) {
    player.step({0, 1});
    nearest = std::min(nearest, face - player.now().posZ);
  }
  return std::max(nearest, width / 2);
}

/// With the stick held forward from here. A round body may ride over the corner from a little below it.
std::optional<Climber> onLedge(Climber climber, const Solid& top, const ReachQuestion& question) {
  constexpr double kLongestReturn = 5;  // seconds: the last jump may throw it clear of the ledge
  const double lowest = top.intercept - bodyWidthOf(question.stats) / 2 - kTouching;
  for (int left = framesIn(kLongestReturn, question.fps); left > 0 && climber.now().posY >= lowest; --left) {
    if (climber.now().grounded && climber.now().posZ > top.from) return climber;
    climber.step({0, 1, question.gait()});
  }
  return std::nullopt;
}

/// Without a flank, it tries no wall jump.
std::optional<Climb> climbAfter(StepTrace trace, const ReachQuestion& question, const Place& ledge, double overhang,
                                std::optional<double> flank) {
  const Stats level = question.stats.onSlope(0);
  const double edge = layCourse(trace, question, ledge, overhang);
  const Solid& top = trace.start.course->solids().back();
  const auto wall = static_cast<float>(top.from - flank.value_or(0));
  const double deepest = top.intercept - std::max<double>(ledge.height, 0) - kDeepestClimb;
  Player approach(level, question.fps, trace.start);
  Sampler sampler(trace, question.fps);
  for (Input input; sampler.next(input);) approach.play(input);

  for (const double lettingGo : std::span(kLettingGo).first(flank ? kLettingGo.size() : 1)) {
    Climber climber(approach, wall, question.gait(), lettingGo);
    int jumps = 0;
    std::optional<Climber> arrived;
    while (!(arrived = onLedge(climber, top, question)) && flank && jumps < kMostWallJumps &&
           climber.now().posY > deepest && climber.jumpFromWall())
      ++jumps;
    if (!arrived) continue;
    append(trace, arrived->hands);
    Climb climb{trace, {}, jumps};
    playWhile(level, trace, [&](const Frame& frame) {
      const Place front{static_cast<float>(frame.posZ + bodyWidthOf(level) / 2 - edge),
                        static_cast<float>(frame.posY - top.intercept + ledge.height)};
      if (front.distance >= 0) climb.path.push_back(front);
      return true;
    });
    return climb;
  }
  return std::nullopt;
}

/// The highest that gets as far as the face, or else the furthest.
const ReachPoint& bestToward(const ChainReach& reach, float gap) {
  const auto found =
      std::ranges::find_if(reach.envelope, [&](const ReachPoint& point) { return point.distance >= gap; });
  return found != reach.envelope.end() ? *found : reach.envelope.back();
}

}  // namespace

ChainReach climbsOf(const ReachQuestion& question, std::span<const ChainReach> chains) {
  ChainReach climbs{.chain = {}, .windows = std::vector<Window>(question.ledgeCount())};
  if (!question.gap || !isJudgedOn(World::course, question.stats)) return climbs;
  std::optional<double> flank;
  if (!isNever(trials::wallJumpHeight({question.stats, question.fps, {}})))
    flank = flankOf(question.stats.onSlope(0), question.fps);
  const Runway runway = question.runwayFor({});
  for (std::size_t rise = 0; rise < question.rises.size(); ++rise) {
    const Place ledge = question.ledge(rise);
    const auto clears = [&](const ChainReach& reach) { return reach.clears(rise); };
    if (ledge.distance + std::abs(ledge.height) > kLongestCourse / 2 || std::ranges::any_of(chains, clears)) continue;
    for (const ChainReach& reach : chains) {
      if (reach.envelope.empty() || climbs.clears(rise)) continue;
      ++climbs.plays;
      const StepTrace flight = bestToward(reach, ledge.distance).traceOn(runway);
      // A box stands until its heel leaves the edge, but a capsule slips off sooner.
      std::optional<Climb> climb = climbAfter(flight, question, ledge, bodyWidthOf(question.stats) / 2, flank);
      if (!climb) climb = climbAfter(flight, question, ledge, 0, flank);
      if (!climb) continue;
      ReachPoint end{ledge.distance, ledge.height};
      end.play = std::make_shared<FreePlay>();
      end.climb = std::make_shared<Climb>(std::move(*climb));
      climbs.windows[rise] = {.frames = 1, .crossing = end};
      climbs.envelope.push_back(end);
    }
  }
  std::ranges::sort(climbs.envelope, std::greater(), &ReachPoint::height);
  return climbs;
}

}  // namespace locosim
