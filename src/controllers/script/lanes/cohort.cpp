// A trace is played for all the lanes at once. Feel metrics and probes are written for one character, and what they
// press depends on what they see. But similar presets mostly press alike, and a frame of all the lanes costs about what
// one costs in Lua. So the first character to make a frame has it played for all, and it is kept in a trie of inputs,
// where the others find theirs.
#include "controllers/script/lanes/cohort.hpp"

#include <algorithm>
#include <atomic>
#include <memory_resource>

#include "controllers/script/lanes/machine.hpp"
#include "controllers/script/own_units.hpp"

namespace locosim::script::lanes {
namespace {

static_assert(kLanes == kLargestCohort);

/// Beyond this, characters go on in Lua.
constexpr std::size_t kMostBytesOfTrie = std::size_t{24} << 20U;

constexpr float kNeverLocked = -std::numeric_limits<float>::infinity();

/// The lanes after some inputs.
struct Node {
  std::optional<Input> input;  ///< The last. Without one, positions count from here.
  Bits live;
  float unlockAt;
  const View* slots;  ///< Those of the body.
  Node* firstChild = nullptr;
  Node* sibling = nullptr;
};

class ScriptCohort;
thread_local ScriptCohort* threadsCohort = nullptr;

class ScriptCohort final : public Cohort {
 public:
  ScriptCohort(const Declarations& script, std::span<const Stats> presets, InstructionSet set, ProgramFor programFor)
      : declared(script),
        presets_(presets),
        set_(set),
        programFor_(std::move(programFor)),
        outer_(std::exchange(threadsCohort, this)) {}
  ScriptCohort(const ScriptCohort&) = delete;
  ScriptCohort& operator=(const ScriptCohort&) = delete;
  ~ScriptCohort() override { threadsCohort = outer_; }

  Played playTrace(const BatchJob& job) override {
    Played played{std::vector<bool>(presets_.size())};
    const Start& start = job.trace->facts().start;
    std::vector<Stats> tilted;
    for (const Stats& preset : start.slope != 0 ? presets_ : presets_.first(0))
      tilted.push_back(preset.onSlope(start.slope));
    const std::span<const Stats> presets = tilted.empty() ? presets_ : tilted;
    const Program* program = start.course ? nullptr : programFor_(purposeOf(presets, job.needs));
    if (program == nullptr) return played;

    played.movesByItsVelocity = program->movesByItsVelocity;
    Machine machine(*program, declared, presets, set_);
    std::vector<Body> bodies = spawn(machine, start);
    static const Totals<float> kNone;
    machine.load(Slot::Home::totals, [&](std::size_t /*lane*/) { return &kNone; });
    double seconds = 0;
    float unlockAt = kNeverLocked;
    InputCacheReader reader(*job.trace);
    for (InputCacheReader::Block block = reader.next(); block.first != block.end; block = reader.next()) {
      for (const CachedInput& frame : std::span(block.first, block.end)) {
        machine.step(frame, unlockAt);
        seconds += static_cast<double>(frame.input.dt);
        if (std::ranges::count(machine.live().words, 0) == std::ssize(machine.live().words)) return played;
      }
    }
    for (std::size_t lane = 0; lane < presets.size(); ++lane) {
      played.presets[lane] = hasLane(machine.live(), lane);
      Totals<float>& totals = job.totals[lane];
      for (const Slot& slot : program->slots) {
        const float value = machine.view(slot).at(lane);
        if (slot.isWanted)
          writeSlot(slot, slot.home == Slot::Home::body ? static_cast<void*>(&bodies[lane]) : &totals, value);
      }
      totals.finalPosition = bodies[lane].position / presets[lane].tileSize.value_or(1);
      totals.seconds = seconds;
    }
    return played;
  }

  /// They are mostly asked for in order.
  std::optional<std::size_t> laneFor(const Stats& stats) {
    for (std::size_t tried = 0; tried < presets_.size(); ++tried, lastLane_ = (lastLane_ + 1) % presets_.size()) {
      if (stats.isSameAs(presets_[lastLane_])) return lastLane_;
    }
    return std::nullopt;
  }

  /// Null if there is no program. Only characters at rest share a start.
  Node* rootFor(bool judged) {
    if (isSpawning_) return nullptr;
    if (!machine_) {
      const Program* program = programFor_(purposeOf(presets_, std::nullopt));
      if (program == nullptr) return nullptr;
      machine_.emplace(*program, declared, presets_, set_);
      std::ranges::copy_if(program->slots, std::back_inserter(slots_),
                           [](const Slot& slot) { return slot.home == Slot::Home::body; });
    }
    Node*& root = roots_.at(judged ? 1 : 0);
    if (root == nullptr) {
      spawn(*machine_, {.velocity = {}, .judged = judged});
      root = keep(nullptr, std::nullopt, kNeverLocked);
    }
    return root;
  }

  /// After a frame; or with no input, after countFromHere. Null if there is no more room.
  Node* next(Node& from, const PreparedInput* prepared) {
    for (Node* child = from.firstChild; child != nullptr; child = child->sibling) {
      if (prepared != nullptr ? child->input && areAlikeFrom(offsetof(Input, clock), *child->input, prepared->input)
                              : !child->input)
        return child;
    }
    if (bytes_ > kMostBytesOfTrie) return nullptr;
    machine_->live() = from.live;
    if (prepared == nullptr) {
      countFromHere(from);
      return keep(&from, std::nullopt, from.unlockAt);
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) machine_->view(slots_[i]) = from.slots[i];
    float unlockAt = from.unlockAt;
    machine_->step(*prepared, unlockAt);
    return keep(&from, prepared->input, unlockAt);
  }

  /// In the script's own units.
  void read(const Node& node, std::size_t lane, Body& body) const {
    for (std::size_t i = 0; i < slots_.size(); ++i) writeSlot(slots_[i], &body, node.slots[i].at(lane));
  }

  const Declarations& declared;
  const std::uint64_t serial = ++lastSerial;

 private:
  static Purpose purposeOf(std::span<const Stats> presets, std::optional<TotalsNeeded> totals) {
    return {presets.front().tileSize,
            std::ranges::any_of(presets, [](const Stats& stats) { return stats.slope() != 0; }), totals};
  }

  /// Gives each lane its first body, and returns them. One that Lua would refuse is not live.
  std::vector<Body> spawn(Machine& machine, const Start& start) {
    isSpawning_ = true;
    std::optional<Stats> tilted;
    std::vector<Body> bodies(presets_.size());
    machine.live() = {};
    for (std::size_t lane = 0; lane < presets_.size(); ++lane) try {
        const bool isLevel = start.isLevel() && presets_[lane].slope() == 0;
        const Stats& stats = isLevel ? presets_[lane] : tilted.emplace(onGroundOf(start, presets_[lane]));
        Body body = rulesOf(stats).spawn(stats, start);
        inOwnUnits(stats, body, [&] { bodies[lane] = body; });
        const auto isChanged = [&](const EarlyRead& read) { return stats[read.stat] != read.stat->defaultValue; };
        if (std::ranges::none_of(declared.earlyReads, isChanged) && beginsPlainly(bodies[lane]))
          addLane(machine.live(), lane);
      } catch (const Error&) {
        // It is thrown again when this preset is played alone.
      }
    isSpawning_ = false;
    machine.load(Slot::Home::body, [&](std::size_t lane) { return &bodies[lane]; });
    return bodies;
  }

  /// A program takes it that the body is sane, and that no vec holds -0.
  [[nodiscard]] bool beginsPlainly(const Body& body) const {
    const auto isNegativeZero = [](float value) { return value == 0 && std::signbit(value); };
    return !isNegativeZero(body.velocity.x) && !isNegativeZero(body.velocity.z) &&
           length(body.velocity) < kLargestSane &&
           std::all_of(body.memory.begin(), body.memory.begin() + static_cast<std::ptrdiff_t>(declared.unlockSlot),
                       [](float value) { return std::fabs(value) < kLargestSane; });
  }

  void countFromHere(const Node& from) {
    std::vector<Body> bodies(presets_.size());
    for (std::size_t lane = 0; lane < bodies.size(); ++lane) {
      if (!hasLane(from.live, lane)) continue;
      Body body;
      inOwnUnits(presets_[lane], body, [&] { read(from, lane, body); });
      body.countFromHere(presets_[lane].slope() != 0);
      inOwnUnits(presets_[lane], body, [&] { bodies[lane] = body; });
    }
    machine_->load(Slot::Home::body, [&](std::size_t lane) { return &bodies[lane]; });
  }

  template <class Item>
  Item* allocate(std::size_t count) {
    bytes_ += count * sizeof(Item);
    return static_cast<Item*>(arena_.allocate(count * sizeof(Item), alignof(Item)));
  }

  /// The machine as it is now. What a frame left alone is shared with the parent.
  Node* keep(Node* parent, const std::optional<Input>& input, float unlockAt) {
    View* views = allocate<View>(slots_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      views[i] = machine_->view(slots_[i]);
      if (parent != nullptr && views[i].bits == parent->slots[i].bits) continue;
      const std::size_t count = views[i].varies() ? machine_->chunkCount() : 1;
      void* copy = std::memcpy(allocate<Chunk<float>>(count), views[i].chunks(), count * sizeof(Chunk<float>));
      views[i] = View::of(copy, views[i].varies());
    }
    Node* node = std::construct_at(allocate<Node>(1), Node{input, machine_->live(), unlockAt, views});
    if (parent != nullptr) node->sibling = std::exchange(parent->firstChild, node);
    return node;
  }

  static inline std::atomic<std::uint64_t> lastSerial = 0;

  std::span<const Stats> presets_;
  InstructionSet set_;
  ProgramFor programFor_;
  ScriptCohort* outer_;
  std::size_t lastLane_ = 0;
  bool isSpawning_ = false;  ///< On a slope, that begins other characters, to find which way is ahead.
  std::optional<Machine> machine_;
  std::vector<Slot> slots_;
  std::array<Node*, 2> roots_{};
  std::pmr::monotonic_buffer_resource arena_;
  std::size_t bytes_ = 0;
};

/// It keeps its own body, so it can go on in Lua at any frame: when its lane fails, or its cohort is gone.
class Member final : public Stepper {
 public:
  Member(const Stats& stats, const Start& start, double fps, Node& root, std::size_t lane)
      : Stepper(stats, start, fps), serial_(threadsCohort->serial), node_(&root), lane_(lane) {}

  [[nodiscard]] std::unique_ptr<Character> fork() const override { return std::make_unique<Member>(*this); }

  void countFromHere() override {
    follow(nullptr);
    Stepper::countFromHere();
  }

 private:
  StepResult advance(const Stats& stats, const PreparedInput& prepared, Body& body) override {
    // A program multiplies the surface for itself.
    const PreparedInput plain{frame_.input, prepared.camera, prepared.intent};
    if (!follow(&plain)) return Stepper::advance(stats, prepared, body);
    const Declarations& script = threadsCohort->declared;
    return playedInOwnUnits(script, stats, body, [&] {
      threadsCohort->read(*node_, lane_, body);
      return resultOf(script, {&prepared, &stats}, body);
    });
  }

  /// Whether it is still in the trie.
  bool follow(const PreparedInput* prepared) {
    const bool isInCohort = node_ != nullptr && threadsCohort != nullptr && threadsCohort->serial == serial_;
    node_ = isInCohort && hasLane(node_->live, lane_) ? threadsCohort->next(*node_, prepared) : nullptr;
    return node_ != nullptr && hasLane(node_->live, lane_);
  }

  std::uint64_t serial_;
  Node* node_;
  std::size_t lane_;
};

}  // namespace

std::unique_ptr<Cohort> cohortOf(const Declarations& script, std::span<const Stats> presets, InstructionSet set,
                                 ProgramFor programFor) {
  const auto hasSameTiles = [&](const Stats& stats) { return stats.tileSize == presets.front().tileSize; };
  if (set == InstructionSet::scalar || !std::ranges::all_of(presets, hasSameTiles)) return nullptr;
  return std::make_unique<ScriptCohort>(script, presets, set, std::move(programFor));
}

std::unique_ptr<Character> beginInCohort(const Stats& stats, const Start& start, double fps) {
  const bool isAtRest =
      std::bit_cast<std::uint64_t>(start.velocity) == 0 && std::bit_cast<std::uint32_t>(start.facing) == 0;
  if (threadsCohort == nullptr || !isAtRest || start.course) return nullptr;
  const std::optional<std::size_t> lane = threadsCohort->laneFor(stats);
  Node* root = lane ? threadsCohort->rootFor(start.judged) : nullptr;
  return root != nullptr ? std::make_unique<Member>(stats, start, fps, *root, *lane) : nullptr;
}

}  // namespace locosim::script::lanes
