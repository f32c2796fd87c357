#include "controllers/godot/survey.hpp"

#include <algorithm>

#include "base/bisection.hpp"
#include "base/format.hpp"
#include "base/words.hpp"
#include "controllers/godot/actions.hpp"

namespace locosim::godot {
namespace {

/// Ticks for which a fresh character is left alone, each tried in turn. Most need only to find the floor; some play an
/// animation first.
constexpr std::array<int, 4> kSettleTicks{6, 45, 200, 800};
/// Ticks of a press that should show.
constexpr int kPressTicks = 15;
/// Ticks after which a character that turns to go has turned.
constexpr int kTurnTicks = 45;
constexpr std::array<Vec<float>, 4> kPushes{{{-1, 0}, {1, 0}, {0, 1}, {0, -1}}};

double distanceBetween(const Point& a, const Point& b) {
  return std::abs(a.x - b.x) + std::abs(a.y - b.y) + std::abs(a.z - b.z);
}

class Surveyor {
 public:
  Surveyor(Host& host, Project& project, const GameCharacter& character, const NamedActions& named)
      : host_(host), project_(project), character_(character), named_(named), is2D_(character.is2D()) {
    setup_ = {.scene = character.scene,
              .node = character.body.path,
              .actions = std::vector<std::string>(inputNames().size())};
  }

  std::optional<Findings> run(const std::string& leanScene) {
    found_.look = host_.look(setup_);
    setup_.depth = found_.look.depth;
    read_ = actionsRead(project_, character_, found_.look);
    requireNamedActions();
    if (!wake({input::right, input::forward}) && !wake({input::jump})) return std::nullopt;
    findView();
    findActions();
    findReadiness();
    findAxes();
    findUnbound();
    if (!leanScene.empty()) preferLean(leanScene);
    requireRepeats();
    return found_;
  }

 private:
  /// Less than this is the noise of contacts, in pixels or metres.
  [[nodiscard]] double slack() const { return is2D_ ? 0.1 : 0.002; }

  Sample play(const Setup& setup, const std::vector<Order>& orders) {
    host_.start(setup);
    return host_.play(orders);
  }

  [[nodiscard]] std::optional<std::string> namedFor(std::size_t input) const {
    const auto named = std::ranges::find(named_, inputNames()[input], &NamedActions::value_type::first);
    return named == named_.end() ? std::nullopt : std::optional(named->second);
  }

  [[nodiscard]] std::vector<std::string> candidates(std::size_t input) const {
    if (const std::optional<std::string> named = namedFor(input))
      return named->empty() ? std::vector<std::string>() : std::vector{*named};
    std::vector<std::string> some = candidatesFor(input, read_, found_.look);
    std::erase_if(some, [&](const std::string& action) {
      return std::ranges::count(setup_.actions, action) +
                 std::ranges::count(named_, action, &NamedActions::value_type::second) >
             0;
    });
    return some;
  }

  void requireNamedActions() const {
    std::vector<std::string_view> known;
    for (const auto& [action, bindings] : found_.look.actions) {
      if (!action.starts_with("ui_")) known.emplace_back(action);
    }
    for (const auto& [input, action] : named_) {
      if (!action.empty() && !action.starts_with("KEY_") && !found_.look.actions.contains(action))
        fail("\"actions\", for {}: {}", input, unknownName("action", action, known));
    }
  }

  /// Where holding this action alone takes the character, from where it would be without.
  Point effectOf(const std::string& action, int ticks = kPressTicks) {
    Setup trial = setup_;
    std::ranges::fill(trial.actions, "");
    const auto key = std::tuple(trial.settle, trial.name, trial.isTopDown, ticks);
    if (!idle_.contains(key)) idle_[key] = play(trial, {{.ticks = ticks}}).place;
    trial.actions[input::jump] = action;
    const Point place = play(trial, {{.ticks = ticks, .held = button::jump}}).place;
    return {place.x - idle_[key].x, place.y - idle_[key].y, place.z - idle_[key].z};
  }

  bool movesAlongFloor(const std::string& action) {
    return length(onFloor(effectOf(action), setup_.isTopDown)) > slack();
  }

  /// Finds some wait and name with which it answers to one of these inputs.
  bool wake(std::initializer_list<std::size_t> inputs) {
    const bool isNetworked = character_.says("multiplayer");
    for (const int settle : kSettleTicks) {
      // A game for several players moves only the character that is named after its peer, which is 1.
      for (const char* name : {"", "1"}) {
        std::tie(setup_.settle, setup_.name) = std::pair(settle, name);
        for (const std::size_t input : inputs) {
          for (const std::string& action :
               isNetworked || setup_.name.empty() ? candidates(input) : std::vector<std::string>()) {
            if (distanceBetween(effectOf(action), {}) > slack()) return true;
          }
        }
      }
    }
    return false;
  }

  void findView() {
    constexpr int kFallTicks = 30;
    const bool falls = play(setup_, {{.ticks = kFallTicks, .floor = false}}).place.y < -slack();
    setup_.isTopDown = is2D_ && !falls;
    if (falls && !found_.look.hasShape) throw StepFailure("it has no collision shape, so it cannot stand on a floor");
  }

  void findActions() {
    const auto choose = [&](std::size_t input, auto works, bool needsProof) {
      const std::vector<std::string> some = candidates(input);
      const auto proved =
          some.size() == 1 && (!needsProof || namedFor(input)) ? some.begin() : std::ranges::find_if(some, works);
      if (proved != some.end() || (!some.empty() && !needsProof))
        setup_.actions[input] = proved != some.end() ? *proved : some.front();
    };
    const auto lifts = [&](const std::string& action) { return effectOf(action).y > slack(); };
    if (!setup_.isTopDown || namedFor(input::jump)) choose(input::jump, lifts, true);
    // A jump that is charged, or that winds up, does not show so soon.
    const std::vector<std::string> jumps = candidates(input::jump);
    if (setup_.actions[input::jump].empty() && !jumps.empty() && !setup_.isTopDown &&
        lowercase(jumps[0]).find("jump") != kNotFound)
      setup_.actions[input::jump] = jumps[0];
    for (std::size_t input = 0; input < setup_.actions.size(); ++input) {
      // Seen from the side, up and down move nothing along the floor, and up may share its key with jump.
      const bool isUnused = input == input::forward && is2D_ && !setup_.isTopDown && !namedFor(input);
      if (input == input::jump || isUnused) continue;
      choose(
          input, [&](const std::string& action) { return input >= input::run || movesAlongFloor(action); }, false);
    }
    const auto right = found_.look.actions.find(setup_.actions[input::right]);
    found_.readsTilt =
        right != found_.look.actions.end() &&
        std::ranges::any_of(right->second, [](const std::string& one) { return one.starts_with("axis"); });
  }

  /// Sets off, jumps and drops, and ends in the air.
  static std::vector<Order> shortPlay() {
    return {
        {.ticks = 8, .x = 1, .y = 1}, {.ticks = 8, .x = 1, .y = 1, .held = button::jump}, {.ticks = 4, .floor = false}};
  }

  /// Everything, one after another.
  static std::vector<Order> longPlay() {
    std::vector<Order> orders{
        {.ticks = 20, .x = 1, .y = 1}, {.ticks = 10}, {.ticks = 20, .x = 1, .y = 1, .held = button::run}};
    for (Buttons held = button::stomp; held > button::run; held /= 2)
      orders.push_back({.ticks = 6, .x = -1, .y = 1, .held = held});
    orders.push_back({.ticks = 10, .x = 1, .floor = false});
    return orders;
  }

  /// The first wait after which a longer one makes no difference.
  void findReadiness() {
    const auto endAfter = [&](int settle) {
      Setup trial = setup_;
      trial.settle = settle;
      return play(trial, shortPlay()).place;
    };
    int tooShort = setup_.settle - 1;
    Point end = endAfter(setup_.settle);
    for (int settle = setup_.settle; const int longer : kSettleTicks) {
      if (longer <= settle) continue;
      const Point later = endAfter(longer);
      if (distanceBetween(end, later) <= slack()) {
        if (tooShort == settle - 1 && settle > kSettleTicks[0]) tooShort = kSettleTicks[0];
        setup_.settle =
            bisect(settle, tooShort, 4, [&](int ticks) { return distanceBetween(endAfter(ticks), end) <= slack(); });
        break;
      }
      std::tie(tooShort, settle, end) = std::tuple(settle, longer, later);
    }
    if (!play(setup_, {{.ticks = 1}}).grounded)
      throw StepFailure(
          "it does not come to stand on a floor; see that its collision_mask has the layer of the ground");
  }

  void findAxes() {
    const auto wayOf = [&](std::size_t input) {
      const Order push{.ticks = kTurnTicks, .x = kPushes.at(input).x, .y = kPushes.at(input).z};
      const Vec<float> from = onFloor(play(setup_, {push}).place, setup_.isTopDown);
      const Order more{.ticks = kPressTicks, .x = push.x, .y = push.y};
      const Vec<float> way = onFloor(host_.play({&more, 1}).place, setup_.isTopDown) - from;
      return length(way) > slack() ? std::optional(way / length(way)) : std::nullopt;
    };
    const bool isFlat = is2D_ && !setup_.isTopDown;
    if (const auto forward = isFlat || setup_.actions[input::forward].empty() ? std::nullopt : wayOf(input::forward)) {
      found_.ahead = *forward;
      return;
    }
    found_.axes = Axes::sideOn;
    if (const auto right = is2D_ ? std::nullopt : wayOf(input::right)) found_.ahead = {-right->z, right->x};
  }

  /// Each is held in a run and on into a jump.
  void findUnbound() {
    constexpr std::size_t kMostTried = 8;
    std::vector<std::string> others = read_;
    std::erase_if(others, [&](const std::string& action) {
      const auto isDirection = [&](std::size_t input) {
        return std::ranges::count(candidatesFor(input, read_, found_.look), action) > 0;
      };
      return std::ranges::count(setup_.actions, action) > 0 || !found_.look.actions.contains(action) ||
             std::ranges::any_of(std::array{input::left, input::right, input::forward, input::back}, isDirection);
    });
    others.resize(std::min(others.size(), kMostTried));
    const auto distanceWith = [&](const std::string& action) {
      Setup trial = setup_;
      trial.actions.back() = action;
      const Order run{.ticks = 10, .x = is2D_ ? 1.0F : 0.0F, .y = is2D_ ? 0.0F : 1.0F};
      const Order leap{.ticks = 5, .x = run.x, .y = run.y, .held = button::jump};
      const Point end =
          play(trial, {run, leap, {.ticks = 12, .x = run.x, .y = run.y, .held = button::jump | button::stomp}}).place;
      return std::pair(length(onFloor(end, setup_.isTopDown)), end.y);
    };
    const auto plain = others.empty() ? std::pair(0.0F, 0.0) : distanceWith("");
    for (const std::string& action : others) {
      try {
        const auto [far, high] = distanceWith(action);
        if (far > plain.first + slack() || high > plain.second + slack()) found_.unbound.push_back(action);
      } catch (const StepFailure&) {
        continue;  // such as an action that restarts the level
      }
    }
  }

  void preferLean(const std::string& leanScene) {
    const Sample whole = play(setup_, longPlay());
    Setup lean = setup_;
    lean.scene = leanScene;
    try {
      if (play(lean, longPlay()) == whole) setup_ = lean;
    } catch (const StepFailure&) {
      return;  // it needs more of the level than its properties show
    }
  }

  void requireRepeats() {
    if (play(setup_, longPlay()) == play(setup_, longPlay())) return;
    const char* cause = character_.says("_from_system") ? "it reads the real date or time"
                        : character_.says("Thread")
                            ? "it uses a thread"
                            : "something outlives the scene, such as a "
                              "property of an autoload's node, a timer there, or a project setting";
    fail("{}: the same input gives another run the second time, so no figure could be trusted; most likely {}",
         printable(project_.fileAt(character_.scene)), cause);
  }

  Host& host_;
  Project& project_;
  const GameCharacter& character_;
  const NamedActions& named_;
  bool is2D_;
  Findings found_;
  Setup& setup_ = found_.setup;
  std::vector<std::string> read_;
  std::map<std::tuple<int, std::string, bool, int>, Point> idle_;  ///< By what of the setup varies, and the ticks.
};

}  // namespace

std::optional<Findings> survey(Host& host, Project& project, const GameCharacter& character, const NamedActions& named,
                               const std::string& leanScene) {
  return Surveyor(host, project, character, named).run(leanScene);
}

}  // namespace locosim::godot
