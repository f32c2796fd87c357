// The seam between the rules of movement and every command. A controller is a description, and a way to begin
// a Character.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/vector.hpp"
#include "locosim/error.hpp"
#include "locosim/frame.hpp"
#include "model/character.hpp"
#include "model/cost.hpp"
#include "model/names.hpp"
#include "model/stats.hpp"

namespace locosim {

inline constexpr std::size_t kMostMemory = 64;

/// What the player asks for with the stick.
template <class Real>
struct Intent {
  Vec<Real> direction;    ///< Of length 1, or zero.
  Mask<Real> pushed{};    ///< The stick is outside the dead zone.
  Mask<Real> steering{};  ///< `direction` is not zero. A push can be too slight to give one.
  Real tilt = 0.0F;       ///< The length that `direction` had before it was made 1.
};

enum class MemoryKind {
  number,  ///< Of which nothing more is known.
  flag,
  counter,   ///< Of moves since the last landing.
  timer,     ///< Seconds so far.
  moment,    ///< The clock when something happened.
  deadline,  ///< The clock when something will end.
  residue,   ///< What rounding dropped from another value.
};

struct MemoryInfo {
  std::string_view name;
  MemoryKind kind = MemoryKind::number;
  float start = 0;
  std::optional<float> startInAir = {};  ///< For a log that begins above the ground.
  bool isColumn = false;                 ///< --columns may name it.
};

/// A value in memory that could be anything from 0 to `limit` plus `seconds` plus `frames` when a log begins: the
/// count, or the time since or until.
struct Unknown {
  std::size_t slot;
  std::optional<State> state;  ///< The one in which it matters, if not all.
  std::optional<StatId> limit;
  float seconds = 0;
  float frames = 0;
  std::optional<std::pair<std::size_t, float>> given = {};  ///< Another slot, and the value that it must then have.
};

/// A stat that may remove a fault that `audit` finds.
struct Lever {
  enum class Way { either, up, down, toValue };
  std::string_view fault;
  StatId stat;
  Way way = Way::either;
  float value = 0;
};

/// How to tell the controller's stats in a Unity asset from other fields. All are names of fields.
struct AssetProfile {
  using Names = std::span<const std::string_view>;
  Names core;         ///< Nearly every copy has these.
  Names telltales;    ///< Another controller is unlikely to have these by chance.
  Names shared;       ///< The telltales that an enemy has too.
  Names enemies;      ///< An enemy alone has these.
  Names unsimulated;  ///< Unless they are 0, they change movement on flat ground in a way that the rules lack.
  Names harmless;     ///< Known, and of no effect on it.
  Names otherTopics;  ///< Parts of names, such as "swim", that put a field out of scope.

  /// An asset with any stat in `has`, and none in `lacks`.
  struct Edition {
    Names has;
    Names lacks;
    std::string_view remark;
    std::vector<std::pair<StatId, float>> rules = {};
  };
  std::vector<Edition> editions = {};
};

/// Which ways the stick moves a character.
enum class Axes {
  plane,   ///< Forward is +z, as in a game in 3D or seen from above.
  sideOn,  ///< Forward does nothing, and right is the way ahead.
  none,    ///< No input moves it.
};

/// The most that a controller models. Each takes in those before it.
enum class World { level, slope, course };

class Rules;

struct Description {
  std::string name;  ///< A built-in's, or that of a script's file without its folder.
  std::vector<StatId> stats;
  std::vector<State> states;
  std::vector<MemoryInfo> memory = {};
  /// In the order in which they are tried, which decides ties.
  std::vector<Unknown> unknowns = {};

  /// Where stats state the top speeds. Otherwise they are found by a run-up.
  std::optional<StatId> topSpeed = {};
  std::optional<StatId> runTopSpeed = {};
  std::optional<StatId> brakeThreshold = {};  ///< The speed along the stick below which a turn is a brake.
  float restSpeed = 0.01F;                    ///< What counts as stopped, since an eased speed never reaches 0.
  bool followsIntent = false;                 ///< The character heads just where readStick says.
  bool readsSurface = true;
  std::vector<StatId> unreadSurface = {};  ///< Those of surfaceStats() that a script never reads.
  bool readsTilt = true;                   ///< Or else the stick is four keys.
  Buttons buttons = ~Buttons{0};           ///< It never reads the others.
  bool forgetsToMove = false;              ///< A script that sets a velocity, and has no way to change the position.
  std::vector<State> launchStates = {};    ///< Entering one sends the character along its facing.
  Buttons launchButtons = 0;               ///< The presses that can do so.

  std::vector<Lever> levers = {};  ///< For a fault with none, any amount is tried.
  std::vector<std::pair<std::string_view, std::string_view>> presetSpellings = {};  ///< Slips, and the stats meant.
  std::optional<AssetProfile> assets = {};

  std::optional<Axes> axes = {};  ///< Where they are known without playing.
  World world = World::level;
  float steepestSlope = 90;       ///< Degrees from which its rules are not known.
  bool isJudgedOnGround = false;  ///< It meets that world as its game does, so metrics and checks may judge it there.
  // A preset's defaults, as in Stats.
  std::optional<double> fixedFps = {};
  std::optional<float> tileSize = {};
  bool takesTileSize = false;
  float pixelsInMetre = 0;  ///< Of a 2D game, where the preset has no tiles.
  float width = 0;          ///< Of the body along its way, in the controller's own units. A point has none.
  float height = 0;

  Cost cost = {};
  std::string summary = {};
  std::string path = {};         ///< Of a user's script or scene.
  std::string_view source = {};  ///< Of any script.
  /// Of a game's own project: what was found in it, by topic, and the actions that its preset names for the inputs.
  std::vector<std::pair<std::string, std::string>> found = {};
  std::vector<std::pair<std::string, std::string>> actions = {};
  const Rules* parent = nullptr;  ///< One whose stats come first in its own, in the same order.

  /// A script that `move` slides along the ground.
  [[nodiscard]] bool slides() const { return world == World::course && !source.empty(); }
  [[nodiscard]] bool has(State state) const { return std::count(states.begin(), states.end(), state) > 0; }
};

/// A controller could not play a frame with these stats, as when a script divides by zero. A search passes over such a
/// candidate; anywhere else it is an Error like any other.
class StepFailure : public Error {
 public:
  using Error::Error;
  const Stats* preset = nullptr;  ///< In a batch, the one that failed.
};

/// The motion grows without bound, as when a lerp's weight passes 2. To `audit` that is a finding.
class Divergence : public StepFailure {
 public:
  using StepFailure::StepFailure;
};

struct BatchJob;
enum class InstructionSet;

inline constexpr std::size_t kLargestCohort = 512;

/// Presets that are measured together. While it lives, the characters that its thread begins for them may share their
/// work. No result depends on it.
class Cohort {
 public:
  virtual ~Cohort() = default;
  struct Played {
    std::vector<bool> presets;
    bool movesByItsVelocity = false;  ///< With any stats, so that none need be probed for it.
  };
  /// Fills in the totals of the job's trace, as a character's own velocities give them.
  virtual Played playTrace(const BatchJob& job) = 0;
};

/// Whether a script is played for many presets at once.
struct LanesReport {
  bool runsOnLanes;
  std::string remark;                    ///< The lines that are left to Lua.
  std::function<std::string()> listing;  ///< Of the lowered program, if there is one.
};

/// It lives as long as the process, and any number of threads may use it at once.
class Controller {
 public:
  virtual ~Controller() = default;

  [[nodiscard]] virtual const Description& description() const = 0;
  /// Grounded at the origin. `fps` is the rate of the frames that it is given as Hands. Throws StepFailure.
  [[nodiscard]] virtual std::unique_ptr<Character> begin(const Stats& stats, const Start& start, double fps) const = 0;

  // The rest have defaults, which a controller may improve on.

  /// Null unless it can step from any state.
  [[nodiscard]] virtual const Rules* rules() const { return nullptr; }
  /// The stick turned by the camera, with no dead zone.
  [[nodiscard]] virtual Intent<float> readStick(const Stats& stats, const Input& input,
                                                const Rotation<float>& camera) const;
  /// Plays a whole batch at once; or returns false, and its presets are stepped one by one.
  [[nodiscard]] virtual bool playBatch(const BatchJob& /*job*/) const { return false; }
  /// Of up to kLargestCohort presets, which must outlive it. It may be null.
  [[nodiscard]] virtual std::unique_ptr<Cohort> gather(std::span<const Stats> /*presets*/,
                                                       InstructionSet /*set*/) const {
    return nullptr;
  }
  /// Nothing unless it is a script.
  [[nodiscard]] virtual std::optional<LanesReport> lanes() const { return std::nullopt; }
  /// False if other stats make the character walk or run at another speed than Description::topSpeed and runTopSpeed
  /// say.
  [[nodiscard]] virtual bool keepsStatedSpeeds(const Stats& /*stats*/) const { return true; }
  /// Those that can do something with these stats; or nothing, and each of Description::buttons is tried.
  [[nodiscard]] virtual std::optional<Buttons> buttonsRead(const Stats& /*stats*/) const { return std::nullopt; }
};

/// How many of the controller's own lengths make a metre or a tile.
inline float scaleOf(const Stats& stats) {
  return stats.tileSize.value_or(stats.description().pixelsInMetre > 0 ? stats.description().pixelsInMetre : 1);
}

/// Whether the metrics and checks that need such a world apply.
inline bool isJudgedOn(World world, const Stats& stats) {
  return stats.description().isJudgedOnGround && stats.description().world >= world;
}

// Of the body, in metres or tiles.
inline float bodyWidthOf(const Stats& stats) { return stats.description().width / scaleOf(stats); }
inline float bodyHeightOf(const Stats& stats) { return stats.description().height / scaleOf(stats); }

/// In the game's own axes, as a trace plays it. What is measured begins by beginAhead instead.
std::unique_ptr<Character> beginCharacter(const Stats& stats, double fps = kDefaultFps, const Start& start = {});
/// Throws Error if the controller does not model so much.
void requireWorld(const Description& controller, World world);
/// The stats with any slope that the start has. Throws Error if the controller does not model that ground.
Stats onGroundOf(const Start& start, const Stats& stats);

// These are defined by controllers/list.cpp, which alone knows what controllers there are.

const Controller& defaultController();
/// The default first.
std::vector<std::string_view> builtInControllers();
/// A built-in, or else a script of that name that has been loaded; null if there is neither.
const Controller* findController(std::string_view name);
/// The same path and text give the same controller. Throws Error, naming the line.
const Controller& loadScript(const std::string& path, std::string text);
/// Keeps one that was made elsewhere. It then hides any earlier one of its name, or of its path and source.
const Controller& keepController(std::unique_ptr<Controller> controller);
/// Where `print` in a script goes, which at first is nowhere. Call it before any script is loaded.
void sendScriptOutputTo(std::function<void(const std::string&)> sink);

}  // namespace locosim
