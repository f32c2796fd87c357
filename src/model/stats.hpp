// The numbers that tune a controller, and what there is to know about each.
#pragma once

#include <array>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/intervals.hpp"
#include "base/lanes.hpp"
#include "locosim/frame.hpp"

namespace locosim {

class Controller;
struct Description;

enum class StatKind {
  amount,
  whole,
  flag,    ///< Held as 0 or 1.
  choice,  ///< Held as an index into `choices`.
};

/// A set of the bits in `trait`. Searches go by these, and never by a stat's name or unit.
using StatTraits = unsigned;

namespace trait {
inline constexpr StatTraits rule = 1U << 0U;          ///< It is in the game's code, so no asset holds it.
inline constexpr StatTraits timer = 1U << 1U;         ///< It decides when something happens, so it acts in steps.
inline constexpr StatTraits delayed = 1U << 2U;       ///< It shows in the velocity only some frames after it acts.
inline constexpr StatTraits vertical = 1U << 3U;      ///< It acts on the vertical velocity alone.
inline constexpr StatTraits allowsJump = 1U << 4U;    ///< It decides whether a jump happens.
inline constexpr StatTraits steers = 1U << 5U;        ///< It acts in plain walking, together with the others that do.
inline constexpr StatTraits readsStick = 1U << 6U;    ///< Controller::readStick depends on it.
inline constexpr StatTraits threshold = 1U << 7U;     ///< A speed at which the state changes.
inline constexpr StatTraits switchesMove = 1U << 8U;  ///< A flag that allows the move of its group.
inline constexpr StatTraits cap = 1U << 9U;           ///< A limit, which an asset may lift by making it infinite.
/// Only some editions of the game have it, so a search changes it only when asked to, or when a log demands it.
inline constexpr StatTraits optional = 1U << 10U;
inline constexpr StatTraits onSlopes = 1U << 11U;  ///< It does nothing on a level floor.
}  // namespace trait

/// The value of a stat that may be left unset, and is.
inline constexpr float kUnset = -1;

struct StatInfo {
  std::string_view name;
  std::string_view group;
  StatKind kind = StatKind::amount;
  float defaultValue = 0;
  std::string_view unit = {};
  std::string_view meaning = {};
  StatTraits traits = 0;
  std::string_view assetSpellings = {};  ///< Other names met in Unity assets, between commas.
  std::span<const std::string_view> choices = {};
  Bounds bounds = kNotNegative;                            ///< What it accepts, once rounded to a float.
  float mostSearched = std::numeric_limits<float>::max();  ///< Higher values are legal, but no search offers one.
  std::span<const float> usualValues = {};                 ///< Those that games often have, which are tried first.
  std::string_view above = {};                             ///< A stat that it must exceed if the stick is raw.
  std::string_view inCode = {};                            ///< Of a rule: how to tell its value from the game's code.
  float whenSet = 0;              ///< Above 0, it may be kUnset, and this is a usual value for it otherwise.
  std::string_view whyIdle = {};  ///< Why it may move no metric, if no flag or choice is the cause.
  std::string_view setIn = {};    ///< The place in a game's project that gives the default, if it is known.
  std::size_t index = 0;          ///< In its controller's table.

  [[nodiscard]] LOCOSIM_INLINE constexpr bool is(StatTraits any) const { return (traits & any) != 0; }
};

/// The row as it stands at `index` in a table, with the bounds that follow from its kind.
constexpr StatInfo placedAt(std::size_t index, StatInfo stat) {
  stat.index = index;
  stat.bounds.whole = stat.kind != StatKind::amount;
  if (stat.kind == StatKind::flag) stat.bounds.high = 1;
  if (stat.kind == StatKind::choice) stat.bounds.high = static_cast<double>(stat.choices.size()) - 1;
  return stat;
}

/// A row of some controller's table of stats.
class StatId {
 public:
  constexpr explicit StatId(const StatInfo& info) : info_(&info) {}
  constexpr bool operator==(const StatId&) const = default;
  [[nodiscard]] LOCOSIM_INLINE constexpr std::size_t index() const { return info_->index; }
  constexpr const StatInfo* operator->() const { return info_; }

 private:
  const StatInfo* info_;
};

inline bool isContinuous(StatId stat) { return stat->kind == StatKind::amount; }
inline bool isUnset(StatId stat, float value) { return stat->whenSet > 0 && value < 0; }
inline bool isNumeric(StatId stat) { return stat->kind == StatKind::amount || stat->kind == StatKind::whole; }

inline constexpr std::size_t kMostOwnStats = 160;
/// A controller's own, and after the room for those, surfaceStats() and slopeStat().
inline constexpr std::size_t kMostStats = kMostOwnStats + 6;
inline constexpr std::size_t kSlopeIndex = kMostStats - 1;

/// `surface.acceleration` and the other multipliers of the ground, which every controller has besides its own stats.
/// They act in every run and manoeuvre, on top of what a trace sets.
const std::vector<StatId>& surfaceStats();
/// `surface.slope`: the floor is an endless plane that rises along the character's forward by so many degrees.
StatId slopeStat();

/// A controller, and a value for each of its stats. Flags and choices are floats too, so that any of them can differ
/// between the lanes of a batch.
class Stats {
 public:
  /// The defaults of the default controller.
  Stats();
  /// The defaults of this one.
  explicit Stats(const Controller& controller);

  [[nodiscard]] const Controller& controller() const { return *controller_; }
  [[nodiscard]] const Description& description() const;
  [[nodiscard]] const std::vector<StatId>& ids() const;
  /// Case and word separators do not matter. It finds those of the surface too, which are not among ids().
  [[nodiscard]] std::optional<StatId> find(std::string_view name) const;
  /// ids(), then surfaceStats() and slopeStat().
  [[nodiscard]] std::vector<StatId> idsWithSurface() const;
  /// `ground` multiplied by surfaceStats().
  [[nodiscard]] Surface surfaceOver(const Surface& ground) const;
  [[nodiscard]] bool hasSurface() const {
    constexpr Surface kPlain;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): 1 has one form
    return std::memcmp(values() + kMostOwnStats, &kPlain, sizeof kPlain) != 0;
  }

  [[nodiscard]] float slope() const { return values_[kSlopeIndex]; }
  [[nodiscard]] Stats onSlope(float degrees) const;

  float& operator[](StatId stat) { return values_[stat.index()]; }
  float operator[](StatId stat) const { return values_[stat.index()]; }
  /// In the order of the table.
  [[nodiscard]] LOCOSIM_INLINE const float* values() const { return values_.data(); }
  bool operator==(const Stats&) const = default;
  /// To the bit, since a script can tell -0 from 0. It is quicker too.
  [[nodiscard]] bool isSameAs(const Stats& other) const {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    return std::memcmp(&values_, &other.values_, sizeof values_) == 0 && controller_ == other.controller_ &&
           fixedFps == other.fixedFps && tileSize == other.tileSize;
  }

  /// The rate of a command that is given none, and has no trace.
  [[nodiscard]] double usualFps() const;

  // A preset holds these too, though they are not tuned.
  std::optional<double> fixedFps;  ///< The game moves at this rate, whatever it draws.
  std::optional<float> tileSize;   ///< The controller works in pixels, and so many take the place of a metre.

 private:
  const Controller* controller_;
  std::array<float, kMostStats> values_{};
};

/// None if their controllers differ.
std::vector<StatId> statsThatDiffer(const Stats& a, const Stats& b);

/// `value`, unless that is 0; then the default, or else a value of size 1. Searches take their steps from it.
float nonZeroValue(StatId stat, float value);
/// The lowest and the highest value for a search to try: legal, and up to `reach` times the size of the present value
/// or the default. The present value is always within them.
std::array<float, 2> searchRange(StatId stat, const Stats& stats, float reach);
/// Every value of a flag or a choice, and the first few of a whole number, but for `value` itself.
std::vector<float> otherValuesOf(StatId stat, float value);

bool canReadRawStick(const Stats& stats);
/// Throws Error unless they can.
void requireRawStickRange(const Stats& stats);

}  // namespace locosim
