#include "sim/reach/search.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "sim/measure/manoeuvre.hpp"

namespace locosim {
namespace {

/// Levels of the envelope beside the rises, which give a picture its curve.
constexpr int kEnvelopeLevels = 160;
/// A flight of more frames than this takes the place of several.
constexpr double kOrdinaryFlight = 1000;

/// Equal for bodies that will move alike, wherever they are. Timers that are kept as moments or as plain numbers are
/// left out, since they would tell nearly all apart.
std::uint64_t motionKey(const Player& player, const Description& description) {
  const Frame& body = player.now();
  auto key = static_cast<std::uint64_t>(body.state);
  const auto mix = [&](float value) {
    key = key * 0x100000001B3U +
          static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(value, -1e9F, 1e9F) * 256));
  };
  for (const float value : {body.velZ, body.velY, body.grounded ? 1.0F : 0.0F}) mix(value);
  for (std::size_t i = 0; i < description.memory.size(); ++i) {
    const MemoryKind kind = description.memory[i].kind;
    if (kind == MemoryKind::flag || kind == MemoryKind::counter || kind == MemoryKind::timer) mix(player.memory()[i]);
  }
  return key;
}

/// Evenly spaced, from the last back to the first.
template <class Item>
void takeSample(const std::vector<Item>& pool, std::size_t most, std::vector<Item>& taken) {
  const std::size_t count = std::min(most, pool.size());
  for (std::size_t i = 0; i < count; ++i) {
    taken.push_back(pool[pool.size() - 1 - i * (pool.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
  }
}

}  // namespace

/// A press, and the character at the end of its frame.
struct TimingSearch::Fork {
  std::uint64_t motion;
  float distance;
  float height;
  int frame;
  std::uint32_t flight;
};

TimingSearch::TimingSearch(const ReachQuestion& question, const Chain& buttons, std::size_t presses)
    : runway_(question.stats, question.fps, question.running),
      lead_(runway_.framesIn(0.5)),
      lastFrame_(runway_.framesIn(kPatience)) {
  for (const Buttons button : buttons) measureLift(button);
  for (const double rise : question.rises) levels_.push_back(static_cast<float>(rise));
  lowest_ = *std::min_element(levels_.begin(), levels_.end());
  const float bottom = std::min(lowest_, 0.0F);
  const float span = lift_ * static_cast<float>(presses) - bottom;
  for (int i = 0; i < kEnvelopeLevels; ++i) levels_.push_back(bottom + span * static_cast<float>(i) / kEnvelopeLevels);
  std::sort(levels_.begin(), levels_.end());
  furthest_.resize(levels_.size());
  lowest_ = bottom;
}

void TimingSearch::measureLift(Buttons button) {
  for (const int frame : {0, 2}) {  // on the ground, and in the air
    try {
      Flight flight = runway_.runTo(frame - 1);
      const float before = flight.player.now().posY;
      flight.timing.add({frame, button});
      for (const int last = runway_.framesIn(Runway::kApproach); flight.frame < last;) {
        runway_.step(flight);
        lift_ = std::max(lift_, flight.player.now().posY - before);
        if (button == button::jump && flight.player.now().posY > 0) lead_ = std::max(lead_, flight.frame + 1);
      }
    } catch (const StepFailure&) {  // NOLINT(bugprone-empty-catch): the search meets it again, and reports it
    }
  }
}

void TimingSearch::record(const Flight& flight) {
  const float height = flight.player.now().posY;
  const auto point = [&] { return ReachPoint{flight.distance(), height, flight.frame, flight.timing}; };
  if (gap_) {
    if (flight.distance() >= *gap_ && height >= lowest_) crossing_ = point();
    return;
  }
  if (height < levels_.front() || flight.distance() < 0) return;
  while (level_ + 1 < levels_.size() && height >= levels_[level_ + 1]) ++level_;
  while (height < levels_[level_]) --level_;
  if (!furthest_[level_] || flight.distance() > furthest_[level_]->distance) furthest_[level_] = point();
  if (!highest_ || height > highest_->height) highest_ = point();
  staysUp_ = staysUp_ || flight.frame >= lastFrame_;
}

bool TimingSearch::advance(Flight& flight, std::size_t later) {
  if (crossing_) return false;
  try {
    runway_.step(flight);
  } catch (const StepFailure& problem) {
    if (failures_++ == 0) failure_ = problem.what();
    return false;
  }
  ++steps_;
  if (flight.frame > lastOnFloor_ && flight.frame <= 0 && flight.player.now().grounded) return false;
  if (flight.frame < 0) return true;
  record(flight);
  if (flight.frame >= lastFrame_ || (gap_ && flight.distance() >= *gap_)) return false;
  const Timing& timing = flight.timing;
  if (timing.count > 0 && timing.presses.at(timing.count - 1).frame > flight.frame) ++later;
  // A move may hang or sink a little before it lifts, so nothing above the floor is given up.
  const float hopeless = std::min(lowest_, 0.0F) - lift_ * static_cast<float>(later);
  return flight.player.now().posY >= hopeless || flight.player.now().velY > 0;
}

int TimingSearch::finish(Flight flight, std::size_t later) {
  while (advance(flight, later)) {
  }
  return flight.frame;
}

/// `visit` gets each flight with the press added, and the one without it on the same frame.
template <class Visit>
void TimingSearch::forEachPress(Flight line, Buttons button, std::size_t later, Visit visit) {
  for (bool going = true; going;) {
    const int frame = line.frame + 2;
    const Timing& timing = line.timing;
    const bool tooSoon = timing.count > 0 && timing.presses.at(timing.count - 1).button == button &&
                         timing.presses.at(timing.count - 1).frame == frame - 1;
    const bool letsGo = (timing.heldOn(frame - 1) & button) != 0;
    if (!letsGo && !advance(line, later + 1)) return;
    Flight pressing = line;
    pressing.timing.add({frame, button});
    if (letsGo) going = advance(line, later + 1);
    if (tooSoon || (letsGo && !advance(pressing, later))) continue;
    ++presses_;
    visit(pressing, line);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the chain is long
void TimingSearch::tryAll(const Flight& flight, std::span<const Buttons> rest) {
  if (rest.empty()) {
    finish(flight);
    return;
  }
  forEachPress(flight, rest.front(), rest.size() - 1,
               [&](const Flight& pressing, const Flight& /*line*/) { tryAll(pressing, rest.subspan(1)); });
}

/// A press that changes nothing only holds up the next, so of a stretch of them the first is as good as any.
std::vector<TimingSearch::Fork> TimingSearch::forksOf(const std::vector<Flight>& flights, Buttons button,
                                                      std::size_t later, bool keepsIdle) {
  const Description& description = runway_.stats().description();
  std::vector<Fork> forks;
  for (std::uint32_t i = 0; i < flights.size(); ++i) {
    std::optional<Player> pressed;  // by the last fork, on the frame that the line comes to next
    bool wasIdle = false;
    forEachPress(flights[i], button, later, [&](Flight& pressing, const Flight& line) {
      if (pressed) {
        const auto same = [&](std::size_t slot) {
          return description.memory[slot].kind == MemoryKind::moment ||
                 pressed->memory()[slot] == line.player.memory()[slot];
        };
        bool idle = pressed->now().state == line.player.now().state && pressed->now().posY == line.player.now().posY &&
                    pressed->now().velY == line.player.now().velY && pressed->now().velZ == line.player.now().velZ;
        for (std::size_t slot = 0; idle && slot < description.memory.size(); ++slot) idle = same(slot);
        if (idle && (wasIdle || !keepsIdle)) forks.pop_back();
        wasIdle = idle;
        pressed.reset();
      }
      if (!advance(pressing, later)) return;
      pressed = pressing.player;
      forks.push_back({motionKey(pressing.player, description), pressing.distance(), pressing.player.now().posY,
                       pressing.frame, i});
    });
    if (pressed && wasIdle) forks.pop_back();
  }
  return forks;
}

/// Past the edge there is nothing to meet, so of two flights that move alike, one that is both further and higher is
/// better. Some of the others are kept too, since a ledge can be too near, and memory can hide a difference.
std::vector<Flight> TimingSearch::extend(const std::vector<Flight>& flights, Buttons button, std::size_t later,
                                         std::size_t width, bool keepsIdlePresses) {
  const double stepsBefore = steps_;
  std::vector<Fork> forks = forksOf(flights, button, later, keepsIdlePresses);
  const double length = (steps_ - stepsBefore) / static_cast<double>(2 * flights.size() + 1);
  width = std::max<std::size_t>(
      8, static_cast<std::size_t>(static_cast<double>(width) / std::max(1.0, length / kOrdinaryFlight)));

  std::sort(forks.begin(), forks.end(), [](const Fork& a, const Fork& b) {
    return std::tie(a.motion, b.distance, b.height, a.frame, a.flight) <
           std::tie(b.motion, a.distance, a.height, b.frame, b.flight);
  });
  std::vector<Fork> best;
  std::vector<Fork> beaten;
  std::vector<Fork> overFloor;
  for (const Fork& fork : forks) {
    const bool leads = best.empty() || best.back().motion != fork.motion || fork.height > best.back().height;
    (fork.frame <= 0 ? overFloor : leads ? best : beaten).push_back(fork);
  }
  std::stable_sort(overFloor.begin(), overFloor.end(), [](const Fork& a, const Fork& b) { return a.frame < b.frame; });
  forks.clear();
  const auto highest =
      std::max_element(best.begin(), best.end(), [](const Fork& a, const Fork& b) { return a.height < b.height; });
  if (best.size() > width) forks.push_back(*highest);
  takeSample(best, width, forks);
  takeSample(overFloor, gap_ ? width / 2 : width / 8, forks);
  takeSample(beaten, gap_ ? width / 2 : width / 8, forks);

  std::vector<Flight> kept;
  for (const Fork& fork : forks) {
    Flight& flight = kept.emplace_back(flights[fork.flight]);
    flight.timing.add({fork.frame, button});
    while (flight.frame < fork.frame - 1) runway_.step(flight);
  }
  return kept;
}

double TimingSearch::tryBest(const Flight& flight, std::span<const Buttons> rest, std::size_t width) {
  std::vector<Flight> flights{flight};
  double timings = 1;
  for (std::size_t i = 0; i < rest.size() && !flights.empty() && !crossing_; ++i) {
    presses_ = 0;
    const auto before = static_cast<double>(flights.size());
    flights = extend(flights, rest[i], rest.size() - 1 - i, width, true);
    timings *= std::max(1.0, presses_ / before);
  }
  steps_ = 0;
  for (const Flight& last : flights) finish(last);
  return timings * (1 + steps_ / static_cast<double>(std::max<std::size_t>(flights.size(), 1)));
}

ChainReach TimingSearch::takeReach(const Chain& chain) {
  ChainReach reach{.chain = chain, .staysUp = std::exchange(staysUp_, false), .failure = failure_};
  if (highest_) reach.envelope.push_back(*std::exchange(highest_, std::nullopt));
  for (auto level = furthest_.rbegin(); level != furthest_.rend(); ++level) {
    if (*level && (*level)->distance > reach.envelope.back().distance) reach.envelope.push_back(**level);
    level->reset();
  }
  return reach;
}

void TimingSearch::aimAt(double gap, double rise) {
  gap_ = static_cast<float>(gap);
  lowest_ = static_cast<float>(rise);
}

}  // namespace locosim
