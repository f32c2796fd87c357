// How far and how high chains of moves carry a character from an edge, and how exact their timing must be.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "sim/reach/runway.hpp"

namespace locosim {

/// From such as "jump,jump,dash". Throws Error.
Chain chainNamed(std::string_view text);
/// The empty chain stands for free play.
std::string chainText(const Chain& chain);
/// Such as "3 frames before the edge".
std::string pressWords(int frame);
/// Such as "jump 9 frames after the edge, dash 27 frames later".
std::string timingWords(const Timing& timing);

/// Those that the controller may read, from `first` on in the order of their bits.
std::vector<Buttons> buttonsToTry(const Stats& stats, Buttons first);

struct ReachQuestion {
  Stats stats;
  double fps = kDefaultFps;
  bool running = true;
  std::vector<double> rises;  ///< Metres above the floor; at least one.
  std::optional<double> gap = {};

  [[nodiscard]] Buttons gait() const { return running ? button::run : 0; }
  [[nodiscard]] Runway runwayFor(const Chain& buttons) const { return {stats, fps, gait(), buttons}; }
  /// With a gap, there is one at each rise.
  [[nodiscard]] std::size_t ledgeCount() const { return gap ? rises.size() : 0; }
  /// The corner at the rise of this index. There must be a gap.
  [[nodiscard]] Place ledge(std::size_t rise) const {
    return {static_cast<float>(gap.value()), static_cast<float>(rises[rise])};
  }
};

/// A play on a real course, which gets onto the ledge over its corner, or by jumps from its face.
struct Climb {
  StepTrace trace;
  std::vector<Place> path;  ///< From the edge on.
  int wallJumps = 0;
};

/// The end of a frame that was played.
struct ReachPoint {
  float distance = 0;  ///< Past the edge.
  float height = 0;
  int frame = 0;
  Timing timing = {};
  std::shared_ptr<const FreePlay> play = {};  ///< If it is no timing of a chain.
  std::shared_ptr<const Climb> climb = {};    ///< If it was played on a course. The play is then empty.

  /// Ends on that frame. Forward is the way ahead.
  [[nodiscard]] StepTrace traceOn(const Runway& runway) const {
    return climb ? climb->trace : play ? runway.traceOf(*play, frame) : runway.traceOf(timing, frame);
  }
};

/// The frames on which the first press can come, so that some timing of the others clears a gap. Where the
/// others clear it by themselves, a wasted first press does not count, and the window is at least theirs. Of a free
/// play, only the frames are known: those by which the whole of it may be moved.
struct Window {
  int frames = 0;
  int first = 0;
  int last = 0;
  bool open = false;       ///< The earliest frame of the approach is one, so there may be no end to them.
  ReachPoint crossing;     ///< Of a timing from the middle.
  std::size_t unused = 0;  ///< The chain's first presses that do not help. The rest is then of the chain without them.
};

struct ChainReach {
  Chain chain;
  /// From the highest point down to the lowest rise, each further than the last. It has the best for each rise.
  std::vector<ReachPoint> envelope = {};
  std::vector<Window> windows = {};  ///< One for each ledge.
  bool searchedWhole = false;        ///< Or else each figure is a lower bound.
  /// If some flight was still going after kPatience: the height that it had then, or infinity if it was climbing.
  std::optional<float> staysUp = {};
  std::size_t plays = 0;

  /// The furthest point at that height or above; null for never.
  [[nodiscard]] const ReachPoint* at(double rise) const;
  /// Of that point. Never is less than any distance.
  [[nodiscard]] std::optional<float> distanceAt(double rise) const;
  /// The ledge of this index.
  [[nodiscard]] bool clears(std::size_t rise) const { return windows[rise].frames > 0; }
  /// Whether a flight that was cut off might have gone on to any gap at that rise.
  [[nodiscard]] bool mayGoOnAt(double rise) const { return staysUp >= static_cast<float>(rise); }
  [[nodiscard]] float highest() const { return envelope.empty() ? 0 : envelope.front().height; }
};

/// The name of its chain, and for a free play what that takes.
std::string movesWords(const ChainReach& reach, const ReachPoint* point);

/// A sheet has many chains, so each gets less of a search than one that was asked for by name.
enum class ReachEffort { scouting, sheet, named };

/// The search begins from `seeds`, which are timings of the chain at the preset's usual rate, or else finds its own.
ChainReach reachOf(const ReachQuestion& question, const Chain& chain, ReachEffort effort,
                   std::vector<Timing> seeds = {});

struct FoundChains {
  std::vector<Chain> chains;  ///< The shortest first, beginning with a plain jump.
  /// The best timings so far of those, and of others that work but add too little to be shown.
  std::map<Chain, std::vector<Timing>> seeds = {};

  [[nodiscard]] std::vector<Timing> seedsOf(const Chain& chain) const {
    return seeds.contains(chain) ? seeds.at(chain) : std::vector<Timing>();
  }
};

/// Tries the buttons, at the preset's usual rate, and keeps each chain that goes further or higher than all that need
/// no other moves than its own and a jump. One of more than three presses must beat all the rest.
FoundChains chainsOf(const ReachQuestion& question);

enum class FreeAim { best, anyCrossing };

/// The search that assumes nothing: any run-up, any buttons held for any time, the stick anywhere and the camera
/// turned. `chains` are those found for the same question. Each of their timings is a play too, so the result is never
/// worse.
ChainReach freeReachOf(const ReachQuestion& question, std::span<const ChainReach> chains, FreeAim aim = FreeAim::best);
/// As a free play, with a window of one frame at each rise that no chain clears and a Climb does. Each climb begins as
/// one of the chains does.
ChainReach climbsOf(const ReachQuestion& question, std::span<const ChainReach> chains);
/// Whether it answers the question better than all of them, by enough to show.
bool beatsChains(const ChainReach& free, std::span<const ChainReach> chains, const ReachQuestion& question);

}  // namespace locosim
