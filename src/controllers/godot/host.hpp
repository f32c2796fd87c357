// One running engine, and the orders that host/host.gd takes.
#pragma once

#include "base/vector.hpp"
#include "controllers/godot/copy.hpp"
#include "locosim/frame.hpp"
#include "model/course.hpp"

namespace locosim::godot {

/// A slope or a course, in the game's units.
struct Ground {
  Vec<float> ahead{1, 0};          ///< The way that it runs, along the floor.
  double gradient = 0;             ///< Of an endless plane.
  std::vector<Solid> solids = {};  ///< In the plane's place, if there are any. Each has ends.
  double stance = 0;               ///< The height on which the character starts.
};

/// How a fresh character is made.
struct Setup {
  std::string scene;
  std::string node;
  std::string name = {};                  ///< Another for the node.
  std::vector<std::string> actions = {};  ///< In the order of inputNames; empty for none.
  int settle = 1;                         ///< Ticks until it is ready.
  bool isTopDown = false;
  std::optional<double> depth = {};  ///< From its origin to its feet, once that is known.
  std::vector<std::pair<const GameStat*, float>> changes = {};
  Ground ground = {};
};

/// Some ticks of the same input.
struct Order {
  int ticks = 1;
  float x = 0;
  float y = 0;
  Buttons held = 0;
  Buttons tapped = 0;  ///< Pressed and let go again, or the reverse, before the first tick.
  bool floor = true;

  bool operator==(const Order&) const = default;
};

/// In the game's units, with y up and z away from the viewer. In 2D, z is 0.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Point&) const = default;
};

/// The character at the end of a tick.
struct Sample {
  Point place;     ///< From where it was when it was ready.
  Point step;      ///< In that tick.
  Point velocity;  ///< As the body has it.
  bool grounded = true;
  double coordinates = 0;  ///< Their size in the engine, which decides their rounding.

  bool operator==(const Sample&) const = default;
};

/// What only the running game can say.
struct Look {
  double depth = 0;
  double width = 0;
  double height = 0;
  bool hasShape = false;
  double tileSize = 0;
  std::vector<std::string> variables;
  std::map<std::string, std::vector<std::string>> actions;  ///< With such as "Space", "axis 0+" and "button 0".
};

struct ScriptError {
  std::string message;
  std::string path = {};  ///< From "res://".
  std::size_t line = 0;
};

/// Each function throws Error if the engine hangs or ends, and StepFailure if the character is gone.
class Host {
 public:
  /// `hear` is told of each error in a script, and may throw StepFailure.
  Host(const ProjectCopy& copy, double fps, std::vector<std::string> scriptsWithStatics,
       std::function<void(const ScriptError&)> hear);

  void start(const Setup& setup);
  Look look(const Setup& setup);
  Sample play(std::span<const Order> orders);
  std::vector<double> variables();

  [[nodiscard]] const std::string& version() const { return version_; }

 private:
  void sendSetup(const Setup& setup, bool looks);
  std::string answer(int ticks);

  std::unique_ptr<ChildProcess> process_;
  std::string engine_;
  double fps_;
  std::vector<std::string> statics_;
  std::function<void(const ScriptError&)> hear_;
  std::string version_;
  std::string firstComplaint_;  ///< Of the engine itself, since the last look.
  int answersDue_ = 0;          ///< A start is not waited for, so that its orders go out together.
};

}  // namespace locosim::godot
